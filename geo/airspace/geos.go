//go:build cgo

package airspace

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"
	"github.com/twpayne/go-geos"

	"geotour/internal/fault"
)

// go-geos never frees a context, as its error handler refers to it. So they are used again.
var (
	contextsLock sync.Mutex
	idleContexts []*geos.Context
)

func borrowContext() (context *geos.Context) {
	contextsLock.Lock()
	defer contextsLock.Unlock()
	last := len(idleContexts) - 1
	if last < 0 {
		return geos.NewContext()
	}
	context, idleContexts = idleContexts[last], idleContexts[:last]
	return context
}

func returnContext(context *geos.Context) {
	contextsLock.Lock()
	defer contextsLock.Unlock()
	idleContexts = append(idleContexts, context)
}

func (m *merged) fill(areas []orb.MultiPolygon, abandoned *atomic.Bool) (err error) {
	doing := "start"
	defer func() {
		if cause := recover(); cause != nil { // go-geos reports most errors so
			err = fault.Input("GEOS cannot %s: %v", doing, cause)
		}
	}()
	context := borrowContext()
	defer returnContext(context)
	var parts []*geos.Geom
	m.valid = make([]orb.MultiPolygon, len(areas))
	for k, area := range areas {
		doing = fmt.Sprintf("repair area %d", k+1)
		wasValid := true
		for _, polygon := range area {
			if abandoned.Load() {
				return nil
			}
			part, pieces := toGEOS(context, polygon), orb.MultiPolygon{polygon}
			if !part.IsValid() {
				pieces, wasValid = repair(part), false
				part = toGEOS(context, append(orb.MultiPolygon{}, pieces...)) // orb writes nothing for nil
			}
			parts, m.valid[k] = append(parts, part), append(m.valid[k], pieces...)
		}
		if !wasValid {
			m.repaired++
		}
	}
	doing = "join the areas"
	union := context.NewCollection(geos.TypeIDGeometryCollection, parts).UnaryUnion()
	for k := 0; k < union.NumGeometries() && !abandoned.Load(); k++ {
		part := union.Geometry(k)
		if m.tolerance > 0 {
			part = part.TopologyPreserveSimplify(m.tolerance)
		}
		m.union = append(m.union, polygonsOf(part)...)
	}
	return nil
}

// repair keeps what either of GEOS's methods counts as inside: they differ where a ring overlaps itself.
// The polygons may overlap.
func repair(g *geos.Geom) orb.MultiPolygon {
	return append(polygonsOf(g.MakeValid()),
		polygonsOf(g.MakeValidWithParams(geos.MakeValidStructure, geos.MakeValidDiscardCollapsed))...)
}

func toGEOS(context *geos.Context, shape orb.Geometry) *geos.Geom {
	g, err := context.NewGeomFromWKB(wkb.MustMarshal(shape))
	if err != nil {
		panic(err)
	}
	return g
}

// polygonsOf leaves out the lines and points to which parts have collapsed.
func polygonsOf(g *geos.Geom) (polygons orb.MultiPolygon) {
	switch g.TypeID() {
	case geos.TypeIDMultiPolygon, geos.TypeIDGeometryCollection:
		for k := range g.NumGeometries() {
			polygons = append(polygons, polygonsOf(g.Geometry(k))...)
		}
	case geos.TypeIDPolygon:
		if g.IsEmpty() {
			return nil
		}
		shape, err := wkb.Unmarshal(g.ToWKB())
		if err != nil {
			panic(err)
		}
		polygons = append(polygons, shape.(orb.Polygon))
	}
	return polygons
}
