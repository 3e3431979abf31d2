// Package anneal plays the rounds of a simulated annealing, cooling as its budget is used up. In a round,
// proposals are made against one frozen plan; those accepted claim what they change, and the winners are applied.
//
// Several chains may anneal side by side, and routes may be overloaded at a fine. Both are steered from here, between
// rounds and by their numbers alone, so that they too are the same on every back end.
package anneal

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/work"
)

// Chain is one plan that is annealed, on the host or on the card. Its routes lie in slots, some of them empty.
type Chain interface {
	// Begin starts again from routes by slot. If it is lenient, they may come to be overloaded.
	Begin(routes []vrp.Route, lenient bool)
	// Scores returns that of the plan, and that of the best one without overloads since Begin.
	Scores() (now, best vrp.Score)
	// Routes and BestRoutes return those plans, by slot.
	Routes() []vrp.Route
	BestRoutes() []vrp.Route
	// Overloads returns each slot's, in average stops, or Idle. It may reuse a list.
	Overloads(list []float64) []float64
	// Fine sets what a load of one average stop too many costs in each slot. It follows Overloads.
	Fine(rates []float64)
}

// Engine is some chains, and the way to play rounds in all of them.
type Engine struct {
	Chains []Chain
	Batch  int // of all chains together
	// Play plays so many rounds from one on.
	Play func(first Round, rounds int64)
}

// Annealer anneals an engine's chains, and keeps the best plan that any of them has had.
type Annealer struct {
	Engine
	run   *backend.Run
	pace  pace
	shift geo.Cost // the prizes outside the chains' model, whose estimates are never too low

	best      []vrp.Route
	bestScore vrp.Score
	isBegun   bool
	fines     []*fines // by chain; nil unless they are lenient
	stopCost  float64  // what a stop of the first plan costs on average
}

// NewAnnealer takes a plan through so many stops as the best so far. It truly costs so much.
func NewAnnealer(run *backend.Run, engine Engine, routes []vrp.Route, score vrp.Score, cost geo.Cost,
	stops int32) *Annealer {
	return &Annealer{
		Engine: engine, run: run, shift: max(cost-score.Cost, 0), best: routes, bestScore: score,
		pace:     newPace(engine.Batch, len(engine.Chains), run.Card() != nil),
		stopCost: float64(score.Cost)/float64(stops) + 1,
	}
}

// Begin starts every chain from some routes.
func (a *Annealer) Begin(routes []vrp.Route, lenient bool) {
	a.keepBest()
	a.isBegun, a.fines = true, nil
	for _, chain := range a.Chains {
		chain.Begin(routes, lenient)
		if lenient {
			a.fines = append(a.fines, newFines(chain, a.stopCost))
		}
	}
}

// Lowest returns the score of the best plan.
func (a *Annealer) Lowest() vrp.Score {
	lowest := a.bestScore
	for k := 0; a.isBegun && k < len(a.Chains); k++ {
		if _, best := a.Chains[k].Scores(); best.Beats(lowest) {
			lowest = best
		}
	}
	return lowest
}

// Best returns the routes of the best plan, without the empty ones, and its score.
func (a *Annealer) Best() ([]vrp.Route, vrp.Score) {
	a.keepBest()
	return slices.DeleteFunc(slices.Clone(a.best), func(r vrp.Route) bool { return len(r.Stops) == 0 }), a.bestScore
}

func (a *Annealer) keepBest() {
	for k := 0; a.isBegun && k < len(a.Chains); k++ {
		a.keepBestOf(a.Chains[k])
	}
}

func (a *Annealer) keepBestOf(chain Chain) {
	if _, best := chain.Scores(); best.Beats(a.bestScore) {
		a.best, a.bestScore = chain.BestRoutes(), best
	}
}

// Anneal plays rounds from some routes until the budget is used up or the run ends.
func (a *Annealer) Anneal(routes []vrp.Route, s *Schedule) work.Done {
	a.run.Stage("search", a.On())
	a.Begin(routes, s.Lenient)
	pace, rivals, lastShare := &a.pace, newSelection(len(a.Chains)), 0.0
	s.begin()
	for r := (Round{Seed: s.Seed}); s.share() < 1; {
		if r.Number%pace.stint == 0 {
			r.Temperature = s.temperature()
		}
		s.done += a.step(&r, s.left())
		if r.Number%pace.look == 0 {
			share := s.share()
			if a.fines != nil {
				a.steerFines(s, share, share-lastShare)
			}
			if len(a.Chains) > 1 {
				a.selectChains(rivals, share)
			}
			lastShare = share
		}
		if pace.isDue() {
			cost := a.Lowest().Cost
			pace.note()
			s.readClock()
			if a.run.Err() != nil {
				break
			}
			a.run.Reached(cost + a.shift)
			a.run.Report(s.progress())
		}
	}
	return s.Done()
}

// On returns the back end that plays the rounds.
func (a *Annealer) On() backend.Kind {
	if a.run.Card() != nil {
		return backend.GPU
	}
	return a.run.Host()
}

// step plays the next rounds, with no more proposals than are left, and returns how many it has made.
func (a *Annealer) step(r *Round, left int64) int64 {
	chains, p := int64(len(a.Chains)), &a.pace
	r.Batch = min(p.batch, (left-1)/chains+1)
	rounds := p.atOnce(r.Number, max(left/(p.batch*chains), 1))
	a.Play(*r, rounds)
	r.Number += rounds
	return min(rounds*r.Batch*chains, left)
}

// Press plays a few rounds at the temperature that they have, and presses overloads out. It makes so many proposals at
// most, ends at a deadline unless that is zero, and returns how many it has made.
func (a *Annealer) Press(r *Round, most int64, deadline time.Time) (done int64) {
	for end := r.Number + a.pace.look; r.Number < end && done < most; {
		done += a.step(r, most-done)
		if a.pace.isDue() {
			a.Chains[0].Scores() // waits for a card
			a.pace.note()
			if a.run.Err() != nil || !deadline.IsZero() && time.Now().After(deadline) {
				return done
			}
		}
	}
	for _, f := range a.fines {
		f.adapt(pressureAfter(r.Number / a.pace.look))
	}
	return done
}
