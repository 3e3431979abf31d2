package roads

import (
	"fmt"
	"slices"
	"sync/atomic"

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
func (r *Router) Size() (rows, columns int) { return r.origins, len(r.snaps) - r.firstTarget }

// Tables returns the length and the travel time, in seconds, of the chosen way between any two stops.
func (r *Router) Tables(run *backend.Run) (lengths, times *geo.Table, err error) {
	n := len(r.snaps)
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
	mirrored := !slices.ContainsFunc(r.links, func(l link) bool { return l.pace[0] != l.pace[1] }) &&
		(r.isPlain || isMirrored(n, timeCells) && isMirrored(n, lengthCells))
	return geo.FilledTable(n, lengthCells, r.scale, mirrored), geo.FilledTable(n, timeCells, TimeScale, mirrored), nil
}

func isMirrored(n int, cells []geo.Cost) bool {
	for from := range n {
		for to := range from {
			if cells[from*n+to] != cells[to*n+from] {
				return false
			}
		}
	}
	return true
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
	starts := r.endsFrom(first, true)
	err := r.sweep.Run(run, cells/columns, starts, func(worker, row, lanes int, weights []hierarchy.Bundle) {
		for lane := range lanes {
			r.addDirect(weights, first+row+lane, lane)
		}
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

// mooredTarget is a column's place on some arc.
type mooredTarget struct {
	column int32
	port
}

func (r *Router) aimAtTargets(run *backend.Run) error {
	if r.sweep != nil {
		return nil
	}
	_, columns := r.Size()
	sweep, err := r.hierarchy.NewSweep(run, columns, r.endsFrom(r.firstTarget, false))
	if err != nil {
		return err
	}
	r.moored = map[arc][]mooredTarget{}
	inOrder(run, columns, func(column int) {
		r.eachMooring(r.firstTarget+column, false, func(p port) {
			r.moored[p.arc] = append(r.moored[p.arc], mooredTarget{column: int32(column), port: p})
		})
	})
	if run.Err() == nil {
		r.sweep = sweep
	}
	return run.Err()
}

// addDirect lowers an origin's weights by its legs that pass no node.
func (r *Router) addDirect(weights []hierarchy.Bundle, origin, lane int) {
	r.eachMooring(origin, true, func(start port) {
		for _, target := range r.moored[start.arc] {
			weights[target.column].Lower(lane, r.direct(start, target.port))
		}
	})
}

// copyOut writes a sweep's lanes into rows, and returns their greatest cost.
func (r *Router) copyOut(weights []hierarchy.Bundle, row, lanes int, firsts, seconds []geo.Cost) (most geo.Cost) {
	const block = 128 // targets whose bundles stay in the nearest cache for all lanes
	var unwanted [block]geo.Cost
	never, mask := hierarchy.Never.First, r.costMask()
	for lo := 0; lo < len(weights); lo += block {
		targets := weights[lo:min(lo+block, len(weights))]
		into := func(out []geo.Cost, lane int) []geo.Cost {
			if out == nil {
				return unwanted[:len(targets)]
			}
			return out[(row+lane)*len(weights)+lo:][:len(targets)]
		}
		for lane := range min(lanes, hierarchy.Lanes) {
			toFirst, toSecond := into(firsts, lane), into(seconds, lane)
			for k := range targets {
				if first, second := targets[k].First[lane], targets[k].Second[lane]; first < never {
					toFirst[k], toSecond[k] = geo.Cost(first&mask), geo.Cost(second)
					most = max(most, toFirst[k], toSecond[k])
				} else {
					toFirst[k], toSecond[k] = geo.Unreachable, geo.Unreachable
				}
			}
		}
	}
	return most
}
