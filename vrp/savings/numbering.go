package savings

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/hugepage"
	"geotour/vrp"
)

const stopBits = 22 // enough for geo.MaxPlaces

// numbering gives the problem's own number of each place that the sweep has renumbered. The sweep numbers
// from the furthest place inwards, so that all it touches at one time lies close together in memory.
type numbering []int32

// renumber returns the problem in the sweep's numbers, with each place's cost from the depot.
func renumber(run *backend.Run, p *vrp.Problem) (*vrp.Problem, numbering, []geo.Cost) {
	out, _ := depotLegs(run, p)
	run.Stage("order stops", run.Host())
	furthest, keys := slices.Max(out), hugepage.Make[uint64](len(out))
	run.Loop(len(keys), func(lo, hi int) {
		for place := lo; place < hi; place++ {
			keys[place] = uint64(furthest-out[place])<<stopBits | uint64(place)
		}
	})
	keys = sortManyKeys(run, keys, uint64(furthest+1)<<stopBits-1)
	own, renumbered := hugepage.Make[int32](len(keys)), *p
	if p.Demand != nil {
		renumbered.Demand = hugepage.Make[vrp.Load](len(keys))
	}
	run.Loop(len(keys), func(lo, hi int) {
		for k := lo; k < hi; k++ {
			own[k], out[k] = int32(keys[k]%(1<<stopBits)), furthest-geo.Cost(keys[k]>>stopBits)
			if p.Demand != nil {
				renumbered.Demand[k] = p.Demand[own[k]]
			}
		}
	})
	renumbered.Depot, _ = slices.BinarySearch(keys, uint64(furthest)<<stopBits|uint64(p.Depot))
	renumbered.Costs = p.Costs.(*geodesy.Formula).Select(own, run.Loop)
	return &renumbered, own, out
}

// tie orders pairs of equal saving.
func (n numbering) tie(i, j int32) uint64 { return tieOf(n[i], n[j]) }

func tieOf(a, b int32) uint64 { return uint64(min(a, b))<<stopBits | uint64(max(a, b)) }

// before is the order in which pairs are tried.
func (n numbering) before(p, q pair) bool {
	return p.saving > q.saving || p.saving == q.saving && n.tie(p.i, p.j) < n.tie(q.i, q.j)
}

// restore puts a plan into the problem's own numbers, and into the order that routes.plan gives there.
func (n numbering) restore(run *backend.Run, plan *vrp.Plan) {
	for _, route := range plan.Routes {
		run.Loop(len(route.Stops), func(lo, hi int) {
			for k := lo; k < hi; k++ {
				route.Stops[k] = n[route.Stops[k]]
			}
		})
		if route.Stops[0] > route.Stops[len(route.Stops)-1] {
			slices.Reverse(route.Stops)
		}
	}
	slices.SortFunc(plan.Routes, func(a, b vrp.Route) int { return cmp.Compare(a.Stops[0], b.Stops[0]) })
	for k := range plan.Unserved {
		plan.Unserved[k].Stop = n[plan.Unserved[k].Stop]
	}
	sortUnserved(plan)
}
