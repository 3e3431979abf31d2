package osm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/paulmach/osm"

	"geotour/geo"
	"geotour/internal/app/source"
)

// maxUnsorted is how many objects are remembered in case their file is not sorted. Larger files come from
// tools that sort.
const maxUnsorted = geo.MaxPlaces

// osmVersion names one state of an object.
type osmVersion struct {
	id      int64
	version int32
	kind    int8 // in the order of a sorted file
	deleted bool
}

func versionOf(o *osmObject) osmVersion {
	v := osmVersion{id: o.id, version: o.version, deleted: o.deleted}
	switch o.kind {
	case osm.TypeWay:
		v.kind = 1
	case osm.TypeRelation:
		v.kind = 2
	}
	return v
}

func compareObjects(a, b osmVersion) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.id, b.id))
}

// differs reports whether two states of an object are not the same one given twice, as Overpass may give it.
func (v osmVersion) differs(other osmVersion) bool {
	return v.deleted != other.deleted || v.version != other.version && min(v.version, other.version) > 0
}

// osmHistory passes on the last version of each object, unless that is deleted. In a history file, and in one
// merged from extracts of different days, the versions of an object stand together.
type osmHistory struct {
	visit func(*osmObject) error

	held      osmObject // until the next object shows that it is the last version
	remembers bool      // for XML, which may be in any order
	passed    []osmVersion
}

// add takes the object's lists, and leaves it others to fill.
func (h *osmHistory) add(object *osmObject) (err error) {
	held, next := versionOf(&h.held), versionOf(object)
	switch {
	case h.held.kind == "":
	case compareObjects(held, next) != 0 || !held.differs(next):
		err = h.pass()
	case next.version > 0 && next.version < held.version:
		return nil
	}
	h.held, *object = *object, h.held
	return err
}

func (h *osmHistory) pass() error {
	if h.remembers && len(h.passed) < maxUnsorted && (h.held.version > 0 || h.held.deleted) {
		h.passed = source.Push(h.passed, versionOf(&h.held))
	}
	if h.held.deleted {
		return nil
	}
	return h.visit(&h.held)
}

// finish passes on the last object, and refuses versions that stood apart.
func (h *osmHistory) finish() error {
	if h.held.kind == "" {
		return nil
	}
	if err := h.pass(); err != nil {
		return err
	}
	slices.SortFunc(h.passed, compareObjects)
	for k := 1; k < len(h.passed); k++ {
		if a, b := h.passed[k-1], h.passed[k]; compareObjects(a, b) == 0 && a.differs(b) {
			return fmt.Errorf("the file has versions of the object %d that do not stand together; "+
				"sort this history with osmium sort", a.id)
		}
	}
	return nil
}
