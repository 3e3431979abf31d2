package osm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/geo/roads"
)

// turnRelation is a turn restriction that binds the vehicle.
type turnRelation struct {
	from, via, to   []int64
	viaNodes        []int64
	isOnly, isUTurn bool
}

func (o *osmRoads) addRelation(relation *osmObject) error {
	if strings.HasPrefix(relation.tags.Find("type"), "restriction") {
		o.allRelations++
	}
	value := o.driver.Restriction(relation.tags)
	if value == "" {
		return nil
	}
	r := turnRelation{isOnly: strings.HasPrefix(value, "only_"), isUTurn: strings.HasSuffix(value, "u_turn")}
	for _, m := range relation.members {
		switch {
		case m.kind == osm.TypeNode && m.role == "via":
			r.viaNodes = append(r.viaNodes, m.id)
		case m.kind != osm.TypeWay:
		case m.role == "from":
			r.from = append(r.from, m.id)
		case m.role == "via":
			r.via = append(r.via, m.id)
		case m.role == "to":
			r.to = append(r.to, m.id)
		}
	}
	o.relations = append(o.relations, r)
	o.memory.Used += uint64(bytesForObject + bytesForID*len(relation.members))
	return o.memory.Check()
}

// turnFinder follows the members of restrictions.
type turnFinder struct {
	*osmRoads
	// courses has the joints of each way that a restriction names and the file has; none if it is closed.
	courses map[int64][]int32
	found   []roads.Restriction
}

// addRestrictions skips those whose members are missing or do not meet, and counts them.
func (o *osmRoads) addRestrictions(layer *roads.Layer) {
	f := &turnFinder{osmRoads: o, courses: o.namedCourses()}
	var lacking, apart int
	for k := range o.relations {
		switch r := &o.relations[k]; {
		case f.lacksMembers(r):
			lacking++
		case f.isDriven(r) && !f.add(r):
			apart++
		}
	}
	layer.Restrictions = f.found
	note := func(count int, why string) {
		if count > 0 {
			layer.Notes = append(layer.Notes,
				fmt.Sprintf("%d of the %d turn restrictions %s, and are skipped", count, o.allRelations, why))
		}
	}
	note(lacking, "have members missing")
	note(apart, "have members that do not meet")
}

func (o *osmRoads) namedCourses() map[int64][]int32 {
	isNamed, courses := map[int64]bool{}, map[int64][]int32{}
	for _, r := range o.relations {
		for _, id := range slices.Concat(r.from, r.via, r.to) {
			isNamed[id] = true
		}
	}
	for _, id := range o.closedWays {
		if isNamed[id] {
			courses[id] = nil
		}
	}
	start := 0
	for _, way := range o.ways {
		if isNamed[way.Feature] {
			courses[way.Feature] = slices.Compact(slices.Clone(o.joints[start:way.end]))
		}
		start = way.end
	}
	return courses
}

func (f *turnFinder) lacksMembers(r *turnRelation) bool {
	lacksWay := func(id int64) bool {
		_, isThere := f.courses[id]
		return !isThere
	}
	lacksNode := func(id int64) bool {
		joint, isUsed := f.byID[id]
		return isUsed && !f.places[joint].known
	}
	return r.from == nil || r.to == nil || r.via == nil && r.viaNodes == nil ||
		slices.ContainsFunc(slices.Concat(r.from, r.via, r.to), lacksWay) || slices.ContainsFunc(r.viaNodes, lacksNode)
}

// isDriven reports whether the vehicle can come to a restriction's turn. If the only way on is closed to it, it
// still may take no other.
func (f *turnFinder) isDriven(r *turnRelation) bool {
	isOpen := func(id int64) bool { return len(f.courses[id]) > 1 }
	return slices.ContainsFunc(r.from, isOpen) && (r.isOnly || slices.ContainsFunc(r.to, isOpen)) &&
		!slices.ContainsFunc(r.via, func(id int64) bool { return !isOpen(id) })
}

// add reports whether the members meet. A way that passes the junction, as it should not, counts on both sides.
func (f *turnFinder) add(r *turnRelation) (meet bool) {
	for _, via := range f.passages(r) {
		for _, from := range r.from {
			for _, before := range f.beside(from, via[0]) {
				turn, fits := f.turn(r, from, before, via)
				if meet = meet || fits; fits && turn.Joint >= 0 {
					f.found = append(f.found, turn)
				}
			}
		}
	}
	return meet
}

func (f *turnFinder) turn(r *turnRelation, from int64, before int32, via []int32) (turn roads.Restriction, fits bool) {
	turn = roads.Restriction{
		Joint: f.places[via[0]].number - 1, From: f.places[before].at, Via: f.pointsOf(via[1:]), Only: r.isOnly,
	}
	for _, to := range r.to {
		beyond := f.beside(to, via[len(via)-1])
		if to == from && len(via) == 1 && len(beyond) > 1 {
			beyond = slices.DeleteFunc(beyond, func(joint int32) bool { return (joint == before) != r.isUTurn })
		}
		turn.To = append(turn.To, f.pointsOf(beyond)...)
		fits = fits || len(beyond) > 0 || f.courses[to] == nil
	}
	return turn, fits
}

// passages returns the joints from a restriction's first junction to its last, for each way to read its members.
func (f *turnFinder) passages(r *turnRelation) (all [][]int32) {
	if r.via == nil {
		if joint, isUsed := f.byID[r.viaNodes[0]]; isUsed && len(r.viaNodes) == 1 {
			all = append(all, []int32{joint})
		}
		return all
	}
	chain, left := f.courses[r.via[0]], slices.Clone(r.via[1:])
	for turns := 0; len(left) > 0; {
		last := chain[len(chain)-1]
		at := slices.IndexFunc(left, func(id int64) bool {
			return f.courses[id][0] == last || f.courses[id][len(f.courses[id])-1] == last
		})
		if at < 0 { // go on from the other end, once
			if turns++; turns > 1 {
				return nil
			}
			chain = reversed(chain)
			continue
		}
		next := f.courses[left[at]]
		if next[0] != last {
			next = reversed(next)
		}
		chain, left = slices.Concat(chain, next[1:]), slices.Delete(left, at, at+1)
	}
	return [][]int32{chain, reversed(chain)}
}

func reversed(joints []int32) []int32 {
	joints = slices.Clone(joints)
	slices.Reverse(joints)
	return joints
}

// beside returns the joints of a way that are next to one.
func (f *turnFinder) beside(way int64, joint int32) (neighbours []int32) {
	course := f.courses[way]
	for k := 1; k < len(course); k++ {
		if course[k] == joint {
			neighbours = append(neighbours, course[k-1])
		} else if course[k-1] == joint {
			neighbours = append(neighbours, course[k])
		}
	}
	return neighbours
}

func (f *turnFinder) pointsOf(joints []int32) (points []orb.Point) {
	for _, joint := range joints {
		points = append(points, f.places[joint].at)
	}
	return points
}
