package airspace

import (
	"fmt"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/hugepage"
	"geotour/internal/integers"
)

// Table returns the costs between all places. Places that the areas keep apart are geo.Unreachable.
func (s *Space) Table(run *backend.Run) (*geo.Table, error) {
	n := len(s.places)
	what := fmt.Sprintf("the table of detours between %d places", n)
	if err := run.ClaimMemory(what, 8*uint64(n)*uint64(n)); err != nil {
		return nil, err
	}
	places, cells := integers.Below[int32](n), hugepage.Make[geo.Cost](n*n)
	err := s.eachSource(run, n, func(w *search, from int) {
		w.costs(int32(from), places[from+1:], func(k int, cost geo.Cost) {
			to := from + 1 + k
			cells[from*n+to], cells[to*n+from] = cost, cost
		})
	})
	if err != nil {
		return nil, err
	}
	return geo.FilledTable(n, cells, s.scale, true), nil
}

// Rows fills out, row by row, with the costs from some places to some places. They equal those of Table.
func (s *Space) Rows(run *backend.Run, sources, targets []int32, out []geo.Cost) error {
	down, across := len(targets), 1
	if len(targets) < len(sources) {
		sources, targets, down, across = targets, sources, across, down
	}
	return s.eachSource(run, len(sources), func(w *search, row int) {
		w.costs(sources[row], targets, func(k int, cost geo.Cost) { out[row*down+k*across] = cost })
	})
}

func (s *Space) eachSource(run *backend.Run, n int, body func(w *search, source int)) error {
	run.Stage("detours", run.Host())
	searches := make([]*search, run.Threads())
	for worker := range searches {
		searches[worker] = s.newSearch(run.Cancelled)
	}
	if err := run.Each(n, func(worker, source int) { body(searches[worker], source) }); err != nil {
		return err
	}
	if slices.ContainsFunc(searches, func(w *search) bool { return w.tooLong }) {
		return fault.TooLarge("a detour round the areas to avoid is longer than the limit of %g",
			float64(geo.MaxCost)/s.scale)
	}
	return nil
}

func (s *search) costs(from int32, targets []int32, set func(k int, cost geo.Cost)) {
	p, searched := &s.places[from], false
	for k, to := range targets {
		if k%64 == 0 && s.cancelled() {
			return
		}
		cost, q := geo.Unreachable, &s.places[to]
		switch {
		case to == from:
			cost = 0
		case p.area >= 0 || q.area >= 0:
		case s.sees(p, q):
			cost = s.costOf(s.placeSites.Distance(&s.placeSites.All()[from], int(to)))
		default:
			if !searched {
				s.from(p, nil)
				searched = true
			}
			if best := s.arrival(q); best != unreached {
				cost, s.tooLong = best.cost(), s.tooLong || best.cost() > geo.MaxCost
			}
		}
		set(k, cost)
	}
}
