package airspace

import (
	"math"
	"sync/atomic"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/splitmix"
	"geotour/internal/waves"
)

// strategy says how the ways are found. It changes a cost by rounding at most, or closes a gap that is too narrow for
// the corners beside it.
type strategy int

const (
	cheaper strategy = iota // of the others, by counted work, so that the choice is the same everywhere
	wholeGraph
	pairByPair
)

// Work is counted in tests of a ray against the walls.
const (
	// A test takes as long as a search of the whole graph does for so many corners, or for so many links.
	cornersToTest, linksToTest = 8, 400
	// smallGraph is so little work that nothing else is tried.
	smallGraph = 100_000
	// samples of corners, and of pairs, tell the work of all.
	samples = 64
	// mostPaired places have their table within 32 MB.
	mostPaired = 2000
)

// findWays leaves the space with links, or with the costs of all pairs.
func (s *Space) findWays(run *backend.Run, f *fence, how strategy) error {
	run.Stage("lines of sight", run.Host())
	s.cornerTree = newTree(s.corners, 16, func(c *corner) ball { return ball{centre: c.at} })
	s.cornerSites = s.sitesOf(s.corners)
	budget := int64(0)
	switch {
	case how == pairByPair:
		budget = math.MaxInt32
	case how == cheaper && len(s.places) <= mostPaired:
		budget = s.workOfGraph(run)
	}
	if budget > smallGraph {
		s.fence, s.fenceSites = f, s.sitesOf(f.corners)
		if s.pairsSeemWithin(run, budget) {
			if err := s.findPairs(run, 2*budget); err != nil || s.pairs != nil {
				return err
			}
		}
		s.fence, s.fenceSites = nil, nil
	}
	return s.connect(run)
}

// workOfGraph estimates the work of linking all corners, and of a search from each place.
func (s *Space) workOfGraph(run *backend.Run) int64 {
	if len(s.corners) == 0 {
		return 0
	}
	corners, l, random := int64(len(s.corners)), s.newLinker(), splitmix.Stream(0, 0, 0)
	var looked, links int64
	for looked < samples && (looked == 0 || l.sight.tests < smallGraph && !run.Cancelled()) {
		links += 2 * int64(len(l.fromCorner(random.Below(int32(corners)))))
		looked++
	}
	return l.sight.tests*corners/looked + int64(len(s.places))*(corners/cornersToTest+links*corners/looked/linksToTest)
}

// pairsSeemWithin reports whether some pairs keep to their share of a budget.
func (s *Space) pairsSeemWithin(run *backend.Run, budget int64) bool {
	n := int32(len(s.places))
	pairs := int64(n) * int64(n-1) / 2
	if pairs <= samples {
		return true
	}
	f, random, left := s.newFeeler(run.Cancelled), splitmix.Stream(0, 0, 0), budget*samples/pairs
	for range samples {
		from := random.Below(n)
		if _, found := f.cost(int(from), int((from+1+random.Below(n-1))%n), left); !found {
			return false
		}
		left -= f.work()
	}
	return true
}

// findPairs sets the costs of all pairs, unless that takes more work than the budget.
func (s *Space) findPairs(run *backend.Run, budget int64) error {
	run.Stage("detours", run.Host())
	n := len(s.places)
	if err := run.ClaimMemory("the detours round the areas to avoid", 8*uint64(n*n)); err != nil {
		return err
	}
	pairs, feelers := make([]geo.Cost, n*n), make([]*feeler, run.Threads())
	for worker := range feelers {
		feelers[worker] = s.newFeeler(run.Cancelled)
	}
	var spent atomic.Int64
	err := waves.Each(run, n*n, func(worker, cell int) {
		from, to, f := cell/n, cell%n, feelers[worker]
		if from >= to || spent.Load() > budget {
			return
		}
		cost, found := f.cost(from, to, budget)
		pairs[from*n+to], pairs[to*n+from] = cost, cost
		if !found {
			spent.Add(budget + 1)
		}
		spent.Add(f.work())
	})
	if err == nil && spent.Load() <= budget {
		s.pairs = pairs
	}
	return err
}
