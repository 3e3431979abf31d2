package search

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
)

// tripLengths returns the length of a vehicle's shortest trip through each set of stops (Held and Karp), or
// geo.Unreachable if none keeps its limits. Place 0 is the depot, and bit k of a set is place k + 1.
func tripLengths(p *vrp.Problem) []geo.Cost {
	v, stops := p.Fleet.Vehicles[0], p.Costs.Len()-1
	leg := func(from, to int) geo.Cost {
		if to == vrp.Nowhere {
			return 0
		}
		return p.Costs.Cost(from, to)
	}
	trips, paths := slices.Repeat([]geo.Cost{geo.Unreachable}, 1<<stops), slices.Repeat([]geo.Cost{geo.Unreachable}, stops<<stops)
	for set := 1; set < len(trips); set++ {
		for last := range stops {
			rest, path := set&^(1<<last), &paths[set*stops+last]
			if rest == set {
				continue
			}
			if rest == 0 {
				*path = leg(0, last+1)
			}
			for before := range stops {
				*path = min(*path, paths[rest*stops+before]+leg(before+1, last+1))
			}
			trips[set] = min(trips[set], *path+leg(last+1, v.End))
		}
		if v.MaxStops > 0 && bits.OnesCount(uint(set)) > v.MaxStops || v.MaxLength > 0 && trips[set] > v.MaxLength {
			trips[set] = geo.Unreachable
		}
	}
	return trips
}

// bestByEnumeration returns the best score of a fleet of equal vehicles.
func bestByEnumeration(p *vrp.Problem) vrp.Score {
	trips, stops := tripLengths(p), p.Costs.Len()-1
	plans := slices.Repeat([]geo.Cost{geo.Unreachable}, len(trips))
	plans[0] = 0
	for range min(p.Fleet.Vehicles[0].Count, stops) {
		for set := len(plans) - 1; set > 0; set-- {
			for part := set; part > 0; part = (part - 1) & set {
				plans[set] = min(plans[set], plans[set^part]+trips[part])
			}
		}
	}
	best := vrp.Score{Unserved: int64(stops)}
	for set, cost := range plans {
		if score := (vrp.Score{Unserved: int64(stops - bits.OnesCount(uint(set))), Cost: cost}); cost < geo.Unreachable && score.Beats(best) {
			best = score
		}
	}
	return best
}

// smallWithGaps makes a problem of 4 to 10 stops, each with about 2 to 4 legs.
func smallWithGaps(seed uint64) *vrp.Problem {
	random := rand.New(rand.NewPCG(seed, 0))
	n, isTwoWay := 5+random.IntN(7), random.IntN(2) == 0
	share := (2 + 2*random.Float64()) / float64(n-1)
	lengths := make([]float64, n*n)
	for cell := range lengths {
		switch from, to := cell/n, cell%n; {
		case isTwoWay && to < from:
			lengths[cell] = lengths[to*n+from]
		case random.Float64() < share:
			lengths[cell] = float64(1 + random.IntN(50))
		default:
			lengths[cell] = math.NaN()
		}
	}
	table := tableOf(n, lengths)
	p := &vrp.Problem{Costs: table}
	switch random.IntN(4) {
	case 0:
		p.Limits.MaxStops = 3 + random.IntN(4)
	case 1:
		p.Limits.MaxLength = geo.Cost(table.Scale()) * geo.Cost(80+random.IntN(120))
	}
	if random.IntN(2) == 0 {
		p = p.Full()
		v := &p.Fleet.Vehicles[0]
		v.Count, v.End = 1+random.IntN(3), []int{0, 0, vrp.Nowhere}[random.IntN(3)]
	}
	return p
}

func TestSmallTablesWithGapsServeAsManyAsEnumeration(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 150, func(t *rapid.T) {
		p := smallWithGaps(rapid.Uint64().Draw(t, "seed"))
		plan := planned(t, run, p, 300)
		if got, want := int64(len(plan.Unserved)), bestByEnumeration(p.Full()).Unserved; got != want {
			t.Fatalf("%d stops are unserved, not %d", got, want)
		}
		if p.Fleet == nil && !p.Limits.Any() && len(plan.Routes) > 1 {
			if trips := tripLengths(p.Full()); trips[len(trips)-1] < geo.Unreachable {
				t.Fatalf("there are %d routes, though one tour passes all stops", len(plan.Routes))
			}
		}
	})
}
