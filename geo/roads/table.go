package roads

import (
	"fmt"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads/internal/hierarchy"
	"geotour/internal/fault"
	"geotour/internal/hugepage"
)

// TimeScale is the steps of a travel time in a second.
const TimeScale = 1000

// Scale returns the steps of a length in a metre, which is 1,000. On the plane it is the steps in a unit: 1,000,
// or a million if the lines span under 1,000 units.
func (r *Router) Scale() float64 { return r.scale }

// Size returns the numbers of origins and targets.
func (r *Router) Size() (rows, columns int) { return r.origins, len(r.nodes) - r.firstTarget }

// Tables returns the length and the travel time, in seconds, of the chosen way between any two stops.
func (r *Router) Tables(run *backend.Run) (lengths, times *geo.Table, err error) {
	n := len(r.nodes)
	if r.firstTarget != 0 {
		return nil, nil, fault.Input("a cost table needs the same origins and targets")
	}
	what := fmt.Sprintf("a table of the roads between %d stops", n)
	if err := run.ClaimMemory(what, 16*uint64(n)*uint64(n)); err != nil {
		return nil, nil, err
	}
	lengthCells, timeCells := hugepage.Make[geo.Cost](n*n), hugepage.Make[geo.Cost](n*n)
	if err := r.Rows(run, 0, lengthCells, timeCells); err != nil {
		return nil, nil, err
	}
	mirrored := !slices.ContainsFunc(r.links, func(l link) bool { return l.pace[0] != l.pace[1] })
	return geo.FilledTable(n, lengthCells, r.scale, mirrored), geo.FilledTable(n, timeCells, TimeScale, mirrored), nil
}

// Rows fills whole rows, from origin first on, with the lengths and the travel times to all targets, or with
// geo.Unreachable. Either slice may be nil. A multiple of 8 rows for each thread is quickest.
func (r *Router) Rows(run *backend.Run, first int, lengths, times []geo.Cost) error {
	rows, columns := r.Size()
	cells := max(len(lengths), len(times))
	if cells%columns != 0 || first < 0 || first+cells/columns > rows ||
		lengths != nil && times != nil && len(lengths) != len(times) {
		return fault.Input("%d lengths and %d times from row %d are not whole rows of a matrix of %d by %d",
			len(lengths), len(times), first, rows, columns)
	}
	run.Stage("road legs", run.Host())
	r.sweeping.Lock()
	defer r.sweeping.Unlock()
	if err := r.aimAtTargets(run); err != nil {
		return err
	}
	firsts, seconds := lengths, times
	if r.fastest {
		firsts, seconds = times, lengths
	}
	var tooLong atomic.Bool
	origins := r.nodes[first : first+cells/columns]
	err := r.sweep.Run(run, origins, func(worker, row, lanes int, weights []hierarchy.Bundle) {
		if r.copyOut(weights, row, lanes, firsts, seconds) > geo.MaxCost {
			tooLong.Store(true)
		}
		if worker == 0 {
			run.Report(float64(first+row+lanes) / float64(rows))
		}
	})
	if err == nil && tooLong.Load() {
		return fault.TooLarge("a leg is longer than %s or takes over 31 years; check the roads' unit and speeds",
			r.spell(float64(geo.MaxCost)/r.scale))
	}
	for _, out := range [][]geo.Cost{lengths, times} {
		for row := 0; row*columns < len(out) && r.firstTarget == 0; row++ {
			out[row*columns+first+row] = 0 // also for a stop off the roads
		}
	}
	return err
}

func (r *Router) aimAtTargets(run *backend.Run) error {
	if r.sweep != nil {
		return nil
	}
	targets := r.nodes[r.firstTarget:]
	sweep, err := r.hierarchy.NewSweep(run, targets)
	if err != nil {
		return err
	}
	r.sweep, r.slots = sweep, make([]int32, len(targets))
	for k, node := range targets {
		r.slots[k] = sweep.Slot(node)
	}
	return nil
}

// copyOut writes a sweep's lanes into rows, and returns their greatest cost.
func (r *Router) copyOut(weights []hierarchy.Bundle, row, lanes int, firsts, seconds []geo.Cost) (most geo.Cost) {
	const block = 128 // targets whose bundles stay in the nearest cache for all lanes
	var unwanted [block]geo.Cost
	never := hierarchy.Never.First
	for lo := 0; lo < len(r.slots); lo += block {
		slots := r.slots[lo:min(lo+block, len(r.slots))]
		into := func(out []geo.Cost, lane int) []geo.Cost {
			if out == nil {
				return unwanted[:len(slots)]
			}
			return out[(row+lane)*len(r.slots)+lo:][:len(slots)]
		}
		for lane := range min(lanes, hierarchy.Lanes) {
			toFirst, toSecond := into(firsts, lane), into(seconds, lane)
			for k, slot := range slots {
				if first, second := weights[slot].First[lane], weights[slot].Second[lane]; first < never {
					toFirst[k], toSecond[k] = geo.Cost(first), geo.Cost(second)
					most = max(most, toFirst[k], toSecond[k])
				} else {
					toFirst[k], toSecond[k] = geo.Unreachable, geo.Unreachable
				}
			}
		}
	}
	return most
}

// Path returns the chosen way between two stops, from the one's Snap to the other's, with the length and the
// time that Rows gives. It has two points or more, for geo.Metric.Line to draw, and none if there is no way or a
// stop is off the roads. Many threads may call it at once.
func (r *Router) Path(from, to int) (points []orb.Point, length, time geo.Cost) {
	if r.nodes[from] < 0 || r.nodes[to] < 0 {
		if from == to {
			return nil, 0, 0
		}
		return nil, geo.Unreachable, geo.Unreachable
	}
	finder := r.finders.Get().(*hierarchy.Finder)
	defer r.finders.Put(finder)
	edges, w := finder.Path(r.hierarchy, r.nodes[from], r.nodes[to])
	if w == hierarchy.Never {
		return nil, geo.Unreachable, geo.Unreachable
	}
	points = append(points, r.snaps[from].Point)
	for k, edge := range edges {
		s := r.stretches[edge]
		points = r.appendWithin(points, s)
		if k < len(edges)-1 {
			points = append(points, r.pointOf(s.node))
		}
	}
	points = append(points, r.snaps[to].Point)
	if r.fastest {
		return points, geo.Cost(w.Second), geo.Cost(w.First)
	}
	return points, geo.Cost(w.First), geo.Cost(w.Second)
}

func (r *Router) pointOf(node int32) orb.Point {
	if added := int(node) - len(r.junctions); added >= 0 {
		return r.snaps[r.addedFor[added]].Point
	}
	return r.points[r.junctions[node]]
}

// appendWithin appends the vertices between the ends of a stretch.
func (r *Router) appendWithin(points []orb.Point, s stretch) []orb.Point {
	l, before := &r.links[s.link], len(points)
	along := r.along[l.first:l.last]
	k := sort.Search(len(along), func(k int) bool { return rounded(along[k]) > min(s.start, s.end) })
	for ; k < len(along) && rounded(along[k]) < max(s.start, s.end); k++ {
		points = append(points, r.points[r.shape[int(l.first)+k]])
	}
	if s.start > s.end {
		slices.Reverse(points[before:])
	}
	return points
}
