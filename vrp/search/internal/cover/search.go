package cover

import (
	"math/bits"
	"slices"

	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/work"
)

const (
	// shortestExcursion is in chains. Half of all excursions are twice as long, a quarter four times, and so on.
	shortestExcursion = 8
	// mostRise bounds the cycles that an excursion may add on its way. One in risesOneIn of its chains may add one.
	mostRise, risesOneIn = 4, 8
	// One in so many excursions begins at any node. The others begin in any cycle, which favours the small ones.
	anywhereOneIn = 4
	// keenness multiplies the patience for the goals that drop no stop.
	keenness = 2
	// A cover up to mostLoss strays or stops worse than the best is taken one in so many times.
	mostLoss, splitsOneIn, dropsStopsOneIn = 2, 30, 2
	// fittingLoss replaces mostLoss while routes are fitted, as that takes moves of long subroutes.
	fittingLoss = 4
	// chainsToAsk go by between two looks at the clock.
	chainsToAsk = 256
)

// search is the state between excursions. Its covers are each node's successor.
type search struct {
	walker
	judge judge
	clock clock
	dead  []bool // by node: a dead end
	all   worth  // of the stops that are no dead ends

	rates rates

	current, trial []int32
	misplaced      []int32 // stops of current
	value          worth   // of current
	top            worth   // the greatest value since begin

	// For the goal fewerStrays: those of current, and the cover with the fewest since begin.
	strayCount, fewestStrays int
	fewest                   []int32

	// The best cover that keeps the rules.
	best      []int32
	bestWorth worth
	bestCost  geo.Cost

	// Where the worth is in weights: the cover with the best score that keeps the rules.
	kept      []int32
	keptScore vrp.Score
}

func newSearch(g *graph, first []int32, seed uint64) *search {
	s := &search{
		walker: walker{
			graph: g, cycles: newCycles(g), random: work.Stream(seed, 0, 0), visits: make([]int32, g.nodes()),
		},
		judge: newJudge(g), best: slices.Clone(first), trial: make([]int32, g.nodes()),
	}
	s.dead = make([]bool, g.nodes())
	g.markDeadEnds(s.dead)
	s.all = s.judge.worthBut(s.dead)
	s.bestWorth, _ = s.judge.weigh(first)
	s.bestCost = s.judge.costOf(first)
	s.kept, s.keptScore = first, s.judge.scoreOf(first)
	return s
}

func (s *search) isDone() bool { return !s.all.beats(s.bestWorth) }

func (s *search) stopped() bool { return s.clock.isUp(s.work) }

// patience returns the work without a gain after which a goal is given up. It grows as the table does.
func (s *search) patience() int64 {
	const forNode, forPair, most = 30_000, 100, 500_000_000
	n := int64(s.nodes())
	return min(n*(forNode+forPair*n), most)
}

// joinAll returns a cover with as few strays as it can find. It leaves the graph pruned.
func (s *search) joinAll(mayGiveUp bool) []int32 {
	first, wanted, givenUp := s.best, s.all, slices.Clone(s.dead)
	if s.Has(vrp.Groups) { // of which most stops have to stay strays
		return first
	}
	if tight, matched := s.pruned(givenUp, s.stopped); tight != nil && (mayGiveUp || slices.Equal(givenUp, s.dead)) {
		s.graph, first, wanted = tight, matched, s.judge.worthBut(givenUp)
	}
	s.rates = rates{served: 1}
	s.begin(first)
	s.improve(s.fewerStrays, keenness*s.patience(), func() bool { return s.isDone() || s.value == wanted })
	return s.fewest
}

// fitAll moves stops between the routes of a cover until they keep the rules, and returns the closest that it comes.
func (s *search) fitAll(from []int32) []int32 {
	s.rates = rates{served: 2, excess: 1, loss: fittingLoss}
	if s.problem.Fleet.Windows != nil { // lateness understates the stops that have to go
		s.rates.served = 1
	}
	s.begin(from)
	s.improve(s.moreWorth, keenness*s.patience(), s.isDone)
	return s.current
}

// serveMost goes on from a cover that may break the rules, and then from the best one if that is better.
func (s *search) serveMost(from []int32) {
	s.rates = rates{served: 1, excess: 2, loss: mostLoss}
	s.begin(from)
	s.improve(s.moreWorth, s.patience(), s.isDone)
	if s.value != s.bestWorth {
		s.begin(s.best)
		s.improve(s.moreWorth, s.patience(), s.isDone)
	}
}

// rates weigh the stops that routes serve against those that they have too many.
type rates struct {
	served, excess int64
	loss           int64 // the stops by which a cover may be worse than the best
	heat           int64 // in grains; if it is not 0, it takes the place of the loss
}

func (r rates) value(served, excess worth) worth {
	return worth{}.plus(served, r.served).plus(excess, -r.excess)
}

func (s *search) begin(cover []int32) {
	s.current = slices.Clone(cover)
	s.load(cover)
	s.strayCount, s.value = s.strays(), s.weigh(cover)
	s.top, s.misplaced = s.value, slices.Clone(s.judge.misplaced)
	s.fewestStrays, s.fewest = s.strayCount, slices.Clone(cover)
}

// weigh returns a cover's value, and keeps the cover if it is the best plan so far.
func (s *search) weigh(cover []int32) worth {
	served, excess := s.judge.weigh(cover)
	s.work += weighWork * int64(len(cover))
	if excess == (worth{}) && s.Has(picky) {
		s.keepIfBetter(cover)
	}
	if excess != (worth{}) || s.bestWorth.beats(served) {
		return s.rates.value(served, excess)
	}
	s.work += costWork * int64(len(cover))
	if cost := s.judge.costOf(cover); served != s.bestWorth || cost < s.bestCost {
		s.work += testWork * int64(len(cover))
		if breaches := s.judge.breaches(cover); breaches > 0 && s.Has(vrp.Timetabled) {
			return s.rates.value(served, worth{}.plus(s.all.average(), grain*breaches))
		} else if breaches > 0 {
			return s.rates.value(served, served.plus(s.bestWorth, -1))
		}
		s.bestWorth, s.bestCost = served, cost
		copy(s.best, cover)
	}
	return s.rates.value(served, excess)
}

func (s *search) improve(offer goal, patience int64, isReached func() bool) {
	gainedAt := s.work
	for number := uint(1); !isReached() && s.work-gainedAt < patience && !s.stopped(); number++ {
		doublings := min(bits.TrailingZeros(number), bits.Len(uint(s.nodes())))
		if s.excursion(offer, shortestExcursion<<doublings) {
			gainedAt = s.work
		}
	}
}

// lowered takes so many grains of an average stop off a value.
func (s *search) lowered(value worth, grains int64) worth {
	return value.plus(s.all.average(), -grains)
}

// excursion offers the cover after each of so many chains, and reports whether one was a gain.
func (s *search) excursion(offer goal, chains int) bool {
	s.load(s.current)
	from := s.random.Below(s.nodes())
	if !s.oneIn(anywhereOneIn) {
		list := s.lists[1+s.random.Below(int32(s.count()))]
		from = list[s.random.Below(int32(len(list)))]
	}
	s.open(s.nearMisplaced(from))
	ceiling := s.strays() + bits.TrailingZeros32(s.random.Next()|1<<mostRise)
	for k := 1; k <= chains; k++ {
		allowed := s.strays()
		if allowed < ceiling && s.oneIn(risesOneIn) {
			allowed++
		}
		if k%chainsToAsk == 0 && s.stopped() {
			break
		}
		if s.chain(allowed) && offer(s.closesAt()) {
			return true
		}
	}
	return false
}
