package savings

import (
	"cmp"
	"math"
	"slices"

	"geotour/backend"
	"geotour/internal/geodesy"
	"geotour/internal/splitmix"
)

// A crowd of near duplicates is over crowdSize different positions in a cell one step wide. Rounding alone orders their
// savings, so no bound can spare the sweep a look at each pair. From crowdsFrom places on, where that would take long,
// a crowd's stops are joined first.
const (
	crowdSize  = 8
	crowdsFrom = 2000
	// crowdDepth bounds the steps by which a crowd's costs from the depot differ: the cell's diagonal, and twice the
	// slack.
	crowdDepth = 4
	// A stop tries to join so many of its crowd's routes before it begins another. The oldest then takes no further
	// join.
	openInCrowd = 16
	// A cell is halved so often to order its stops.
	cellHalvings = 3
)

// nearDuplicate is a stop in a crowded cell.
type nearDuplicate struct {
	cell      [3]int64
	within    int32 // its part of the cell, along the Z curve
	stop, own int32
}

// mayHaveDuplicates is a quick test, for places that are numbered by falling cost from the depot.
func (r *routes) mayHaveDuplicates() bool {
	for stop := crowdSize; stop < len(r.out); stop++ {
		if r.out[stop-crowdSize]-r.out[stop] <= crowdDepth {
			return true
		}
	}
	return false
}

// joinDuplicates takes the problem's own number of each place, by which it breaks ties.
func (r *routes) joinDuplicates(run *backend.Run, own func(stop int32) int32) {
	costs, isFormula := r.problem.Costs.(*geodesy.Formula)
	if !isFormula || len(r.out) < crowdsFrom {
		return
	}
	stops := r.inCrowdedCells(costs, own)
	slices.SortFunc(stops, func(a, b nearDuplicate) int {
		return cmp.Or(slices.Compare(a.cell[:], b.cell[:]), cmp.Compare(a.within, b.within), cmp.Compare(a.own, b.own))
	})
	for len(stops) > 0 && !run.Cancelled() {
		size := 1
		for size < len(stops) && stops[size].cell == stops[0].cell {
			size++
		}
		if isCrowd(costs, stops[:size]) {
			r.chain(stops[:size])
		}
		stops = stops[size:]
	}
}

// inCrowdedCells returns the stops of all cells with over crowdSize, and of a few others.
func (r *routes) inCrowdedCells(costs *geodesy.Formula, own func(stop int32) int32) (stops []nearDuplicate) {
	steps, _ := costs.Floor()
	locate := func(stop int32) (h nearDuplicate, bucket int) {
		var hash uint64
		site := costs.InSpace(int(stop))
		for axis, x := range site[:3] {
			part := int64(math.Floor(x * steps * (1 << cellHalvings)))
			h.cell[axis] = part >> cellHalvings
			for bit := range cellHalvings {
				h.within |= int32(part>>bit&1) << (3*bit + axis)
			}
			hash = splitmix.Random(hash + uint64(h.cell[axis])).At(1)
		}
		h.stop, h.own = stop, own(stop)
		return h, int(hash % uint64(len(r.roles)))
	}
	counts, buckets := make([]uint8, len(r.roles)), make([]int32, len(r.roles))
	for stop := range int32(len(r.roles)) {
		_, bucket := locate(stop)
		counts[bucket], buckets[stop] = min(counts[bucket], crowdSize)+1, int32(bucket)
	}
	for stop, bucket := range buckets {
		if counts[bucket] > crowdSize && r.roles[stop] != 0 {
			h, _ := locate(int32(stop))
			stops = append(stops, h)
		}
	}
	return stops
}

func isCrowd(costs *geodesy.Formula, stops []nearDuplicate) bool {
	var different []int
	for _, h := range stops {
		if !slices.ContainsFunc(different, func(other int) bool { return costs.Coincide(other, int(h.stop)) }) {
			different = append(different, int(h.stop))
		}
		if len(different) > crowdSize {
			return true
		}
	}
	return false
}

// chain adds each stop to the first open route that has room for it, if that saves enough.
func (r *routes) chain(stops []nearDuplicate) {
	var lasts []int32
	for _, h := range stops {
		pairWith := func(last int32) pair {
			leg := r.problem.Costs.Cost(int(last), int(h.stop))
			return pair{saving: r.out[last] + r.out[h.stop] - leg, i: last, j: h.stop}
		}
		at := slices.IndexFunc(lasts, func(last int32) bool {
			p := pairWith(last)
			return p.saving >= r.floor && r.joinable(p)
		})
		if at >= 0 {
			r.try(pairWith(lasts[at]))
			lasts[at] = h.stop
			continue
		}
		if len(lasts) == openInCrowd {
			r.roles[lasts[0]], r.roles[r.ends[lasts[0]].other] = 0, 0
			lasts = lasts[1:]
		}
		lasts = append(lasts, h.stop)
	}
}
