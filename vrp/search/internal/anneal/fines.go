package anneal

import (
	"slices"

	"geotour/vrp"
)

// Idle is the overload of a slot without a route.
const Idle = -1

// TollShare makes any overload count as one in so much of an average stop more, so that the least is worth removing.
const TollShare = 32

const (
	// Rates are in the cost of an average stop, for a load of one average stop.
	firstRate, highestRate = 3, 1e4
	// The lowest rate is at first mild, and up to stern with fewer than mildFromVisits proposals for a stop.
	mildRate, sternRate, mildFromVisits = 0.5, 2, 2400
	// Between these shares of the time for overloads, it rises ever faster to the highest. Overloads are barred then, or from
	// strictFrom on as soon as there are none.
	tightensFrom, strictFrom, strictAtLatest = 0.3, 0.8, 0.9
	// firstTolerance is the share of its time that a route is to be overloaded at first.
	firstTolerance = 0.3
	// A rate would grow by e to the power of agility in that whole time, and grows by largestStep at once at most.
	agility, largestStep = 100, 0.3
)

// fines keeps a rate for each of a chain's routes, which rises while it is overloaded and else falls. So full routes
// can trade stops, and an overload that stays is driven on to other routes.
type fines struct {
	chain            Chain
	stopCost         float64
	rates, overloads []float64 // by slot
	costs            []float64 // the rates, as the chain takes them
}

// pressure is how the rates change.
type pressure struct{ step, tolerance, lowestRate float64 }

// pressureAfter is for finding any plan without overloads, once the rates have been adapted so often. Lengths
// count less each time.
func pressureAfter(adapted int64) pressure {
	const step, tolerance, sternest = 0.2, 0.05, 100
	return pressure{step: step, tolerance: tolerance, lowestRate: min(firstRate+float64(adapted), sternest)}
}

// pressureAt is for a share of the time for overloads, of which some has passed since the last change. With few visits to a
// stop, it could not win back a route that cheap overloads have emptied.
func pressureAt(share, passed, visits float64) pressure {
	lowest := min(max(mildRate*mildFromVisits/visits, mildRate), sternRate)
	tightened := min(max(share-tightensFrom, 0)/(strictAtLatest-tightensFrom), 1)
	return pressure{
		step:       min(agility*passed, largestStep),
		tolerance:  firstTolerance * max(1-share/strictFrom, 0),
		lowestRate: lowest * power(highestRate/lowest, tightened*tightened),
	}
}

func newFines(chain Chain, stopCost float64) *fines {
	f := &fines{chain: chain, stopCost: stopCost, overloads: chain.Overloads(nil)}
	f.rates, f.costs = slices.Repeat([]float64{firstRate}, len(f.overloads)), make([]float64, len(f.overloads))
	f.impose()
	return f
}

func (f *fines) impose() {
	for slot, rate := range f.rates {
		f.costs[slot] = rate * f.stopCost
	}
	f.chain.Fine(f.costs)
}

// adapt lets the rate of an idle slot go as those of the routes do on average.
func (f *fines) adapt(p pressure) {
	f.overloads = f.chain.Overloads(f.overloads)
	overloaded, used := f.count()
	for slot, overload := range f.overloads {
		blame := 0.0
		if overload > 0 {
			blame = 1
		} else if overload == Idle {
			blame = float64(overloaded) / float64(max(used, 1))
		}
		f.rates[slot] *= 1 + float64(p.step*(blame-p.tolerance))
	}
	scale := min(highestRate/slices.Max(f.rates), 1) // a cap would make all equal in the end
	for slot, rate := range f.rates {
		f.rates[slot] = max(rate*scale, p.lowestRate)
	}
	f.impose()
}

// count returns the routes that were overloaded at the last change, and all routes.
func (f *fines) count() (overloaded, used int) {
	for _, overload := range f.overloads {
		if overload > 0 {
			overloaded++
		}
		if overload != Idle {
			used++
		}
	}
	return overloaded, used
}

func (f *fines) isOverloaded() bool { return slices.Max(f.overloads) > 0 }

// total returns what the overloads cost at the last change.
func (f *fines) total() (cost float64) {
	for slot, overload := range f.overloads {
		cost += float64(max(overload, 0) * f.costs[slot])
	}
	return cost
}

// follow takes on the rates of another chain, whose routes this one has been given.
func (f *fines) follow(other *fines) {
	f.overloads = f.chain.Overloads(f.overloads)
	copy(f.rates, other.rates)
	f.impose()
}

// steerFines is for when a share of the annealing is over, of which some has passed since the last time.
func (a *Annealer) steerFines(s *Schedule, share, passed float64) {
	share, passed = s.lenientShare(share), s.lenientShare(passed)
	p := pressureAt(share, passed, s.visits()*(1-s.StrictShare))
	for _, f := range a.fines {
		f.adapt(p)
	}
	if share >= strictFrom && !a.isOverloaded() || share >= strictAtLatest {
		a.turnStrict()
	}
}

func (a *Annealer) isOverloaded() bool { return slices.ContainsFunc(a.fines, (*fines).isOverloaded) }

// turnStrict lets a chain that is still overloaded go on from the best plan.
func (a *Annealer) turnStrict() {
	a.keepBest()
	for k, chain := range a.Chains {
		var routes []vrp.Route
		if a.fines[k].isOverloaded() {
			routes = a.best
		} else {
			routes = chain.Routes()
		}
		chain.Begin(routes, false)
	}
	a.fines = nil
}
