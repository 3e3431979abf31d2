package anneal

import (
	"testing"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/work"
)

// stiffChain keeps the cost of the plan that it is given, whose first stop is that cost. Its first slot is overloaded
// for as long as it is lenient, if it is heavy.
type stiffChain struct {
	cost             geo.Cost
	drift            geo.Cost // by which the first round changes the cost
	isHeavy, lenient bool
	spread           float64 // of the first two rates
	proposals        int64
	lenientProposals int64
	seed             uint64
}

func routesOf(cost geo.Cost) []vrp.Route { return []vrp.Route{{Stops: []int32{int32(cost)}}} }

func (c *stiffChain) Begin(routes []vrp.Route, lenient bool) {
	c.cost, c.lenient = geo.Cost(routes[0].Stops[0]), lenient
}

func (c *stiffChain) Play(r *Round) {
	c.cost, c.drift, c.seed = c.cost+c.drift, 0, r.Seed
	c.proposals += r.Batch
	if c.lenient {
		c.lenientProposals += r.Batch
	}
}

func (c *stiffChain) Scores() (now, best vrp.Score) {
	if c.isHeavy && c.lenient {
		best.Unserved = 1
	}
	now.Cost, best.Cost = c.cost, c.cost
	return now, best
}

func (c *stiffChain) Routes() []vrp.Route     { return routesOf(c.cost) }
func (c *stiffChain) BestRoutes() []vrp.Route { return routesOf(c.cost) }
func (c *stiffChain) Fine(rates []float64)    { c.spread = max(c.spread, rates[0]/rates[1]) }

func (c *stiffChain) Overloads([]float64) []float64 {
	if c.isHeavy {
		return []float64{1, 0, Idle}
	}
	return []float64{0, 0, Idle}
}

func annealed(t *testing.T, s Schedule, chains ...*stiffChain) (vrp.Score, work.Done) {
	run, made := testkit.StartFor(t, backend.MCPU), 0
	engine := OnHost(run, len(chains), 6, func(*backend.Run) HostChain {
		made++
		return chains[made-1]
	})
	a := NewAnnealer(run, engine, routesOf(1000), vrp.Score{Cost: 1000}, 1000, 10)
	s.Budget = work.Budget{Iterations: 400_002, Batch: 6}
	s.Stops, s.Hottest, s.Coldest, s.Chains = 10, 1, 1, len(chains)
	done := a.Anneal(routesOf(1000), &s)
	_, score := a.Best()
	return score, done
}

func TestWorseChainsTakeOnTheBestPlan(t *testing.T) {
	chains := []*stiffChain{{drift: 5}, {drift: -7}, {drift: -2}}
	score, done := annealed(t, Schedule{}, chains...)
	for k, c := range chains {
		if c.cost != 993 || c.proposals != 133_334 || c.seed == chains[(k+1)%3].seed {
			t.Errorf("chain %d ends as %+v", k, *c)
		}
	}
	if score.Cost != 993 || done.Iterations != 400_002 {
		t.Errorf("got %v after %+v", score, done)
	}
}

func TestAnOverloadThatStaysGrowsDearAndIsGivenUp(t *testing.T) {
	heavy := &stiffChain{drift: -100, isHeavy: true}
	if score, _ := annealed(t, Schedule{Lenient: true}, heavy); score.Cost != 1000 || heavy.lenient || heavy.cost != 1000 {
		t.Errorf("got %v from %+v", score, *heavy)
	}
	if heavy.spread < 100 {
		t.Errorf("its rate was at most %v times the others", heavy.spread)
	}
}

func TestOverloadsEndBeforeTheStrictShare(t *testing.T) {
	for _, strict := range []float64{0, 0.5, 0.7} {
		heavy := &stiffChain{isHeavy: true}
		annealed(t, Schedule{Lenient: true, StrictShare: strict}, heavy)
		got, want := float64(heavy.lenientProposals)/float64(heavy.proposals), strictAtLatest*(1-strict)
		if got < want || got > want+0.01 {
			t.Errorf("with %v kept strict, it was lenient for %v of its time, not %v", strict, got, want)
		}
	}
}
