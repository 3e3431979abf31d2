package lk

import (
	"time"

	"geotour/geo"
	"geotour/internal/integers"
	"geotour/vrp/internal/mst"
	"geotour/vrp/internal/work"
)

// The streams of random numbers that belong to no round.
const (
	greedyStream  = -1
	pairingStream = -2
)

const (
	// A descent ends once fewer than one in so many nodes wait. Kicks and crossovers see to those.
	nodesPerStraggler = 64

	// The kicks are aimed anew after one for so many nodes of the population.
	cellsPerAimedKick = 8
	// kicksPerCore is the most that a round under a deadline gives a core, which keeps the round short.
	kicksPerCore = 48
	// The first kicks take kicksShare + fewShare / members of the time to a deadline: a small population needs them
	// more.
	kicksShare, fewShare = 0.03, 3.0
	// spareKicksShare is what kicks take of the time that a crossover leaves.
	spareKicksShare = 0.33

	// A generation counts as idle if it gains less than one part in so many on the shortest tour.
	idleParts = 50_000
	// The cooling goes twice as fast while fewer than one in so many members have a child.
	membersPerChild = 4
	// coolingEnd is the share of the time to a deadline by which the population is cold.
	coolingEnd = 0.8

	// Without a deadline, these stand for the progress after the descents and after the kicks of a population.
	descentsEnd, kicksEnd = 0.3, 0.55
)

// search breeds a population of tours: each descends from a start of its own and is kicked, and then they are crossed.
type search struct {
	*guide
	effort
	run       clock
	seed      uint64
	rounds    rounds
	standings []standing
	began     time.Time
	took      [crossovers + 1]time.Duration // by kind, the last round
	progress  float64
	played    int64    // rounds
	kicked    int64    // kicks made
	shortest  geo.Cost // of all tours so far, the given one included
}

// newSearch takes the length of the graph's first tour.
func newSearch(run clock, u *guide, rounds rounds, e effort, seed uint64, length geo.Cost) *search {
	return &search{
		guide: u, effort: e, run: run, seed: seed, rounds: rounds, began: time.Now(), shortest: length * u.fineness,
	}
}

// breed returns the nodes of the shortest tour, or nil if the run stops before there is one.
func (s *search) breed() []int32 {
	s.populate()
	switch members := len(s.standings); members {
	case 0:
		return nil
	case 1:
		s.kickUntil(1)
	default:
		s.kickUntil(s.spent() + kicksShare + fewShare/float64(members))
		s.crossover()
		// With time to spare, kicks bring new legs to cross.
		for s.kicked < s.kicks && s.goesOn(kicks) {
			s.kickUntil(s.spent() + spareKicksShare*(1-s.spent()))
			s.crossover()
		}
	}
	return s.rounds.order(s.best())
}

// spent returns the share of the time to the deadline that has passed, or 0 without one.
func (s *search) spent() float64 { return s.run.SpentSince(s.began) }

func (s *search) report(fraction float64) {
	if !s.run.Deadline.IsZero() {
		fraction = s.spent()
	}
	s.progress = max(s.progress, fraction)
	s.run.Report(s.progress)
}

// goesOn reports whether there is time for another round of a kind, as a card cannot cut one short.
func (s *search) goesOn(k kind) bool { return !s.run.Sooner(s.took[k]).Stopped() }

func (s *search) best() (best int) {
	for member, st := range s.standings {
		if st.length < s.standings[best].length {
			best = member
		}
	}
	return best
}

// play returns the number of proposals that were taken.
func (s *search) play(r *round) (taken int) {
	r.seed, r.number = s.seed, s.played
	s.played++
	began := time.Now()
	s.kicked += int64(s.rounds.play(r, s.standings))
	s.took[r.kind] = time.Since(began)
	before := s.shortest
	for _, st := range s.standings[r.first:][:r.members] {
		s.shortest = min(s.shortest, st.length)
		taken += int(st.taken)
	}
	if s.shortest < before {
		s.run.Reached(s.shortest / s.fineness)
	}
	return taken
}

// descend starts chains from every node of the members from first on, and again from the ends of each new leg.
func (s *search) descend(first int) {
	s.run.Stage("first descents", s.rounds.backend())
	r := s.descentRound(s.nodes, len(s.standings))
	r.first, r.members = first, len(s.standings)-first
	all := r.members * s.nodes
	for waiting := all; waiting > all/nodesPerStraggler && s.goesOn(descents); {
		s.report(descentsEnd * float64(all-waiting) / float64(all))
		s.play(r)
		waiting = 0
		for _, st := range s.standings[first:] {
			waiting += int(st.waiting)
		}
	}
}

// kickBatch returns the kicks of a round.
func (s *search) kickBatch() int {
	members := max(len(s.standings), 1)
	if s.batch > 0 {
		return min(s.batch, members*mostSlots)
	}
	batch := min(members*work.KickSlots(s.nodes), work.MaxBatch)
	if !s.run.Deadline.IsZero() {
		batch = min(batch, max(root(s.nodes), kicksPerCore*s.rounds.width()))
	}
	return batch
}

// kickUntil makes the kicks that are left, or ends at a share of the time to the deadline. The members take turns if a
// round has too few kicks for all.
func (s *search) kickUntil(end float64) {
	s.run.Stage("kicks", s.rounds.backend())
	members, batch := len(s.standings), s.kickBatch()
	progress := kicksEnd
	if members == 1 {
		progress = 1
	}
	first, aimAfter := 0, s.kicked
	for s.kicked < s.kicks && s.spent() < end && s.goesOn(kicks) {
		if s.kicked >= aimAfter {
			s.rounds.takeAim(s.aimAt(s.run, s.rounds.order(s.best())))
			aimAfter = s.kicked + int64(members*s.nodes/cellsPerAimedKick)
		}
		s.report(descentsEnd + (progress-descentsEnd)*float64(s.kicked)/float64(s.kicks))
		r := &round{kind: kicks, kicks: int(min(int64(batch), s.kicks-s.kicked))}
		r.members = min(integers.CeilDiv(r.kicks, work.KickSlots(s.nodes)), members)
		r.first, r.slots = min(first, members-r.members), integers.CeilDiv(r.kicks, r.members)
		s.play(r)
		first = (r.first + r.members) % members
	}
}

// crossover gives each member a partner in every generation, until the population has cooled and no longer gains.
func (s *search) crossover() {
	s.run.Stage("crossing", s.rounds.backend())
	members, spentBefore := len(s.standings), s.spent()
	r, cooling := s.crossoverRound(s.nodes, members), s.coolingFor(members)
	for generation, idle := 0, 0; idle < cooling.patience && s.goesOn(crossovers); generation++ {
		over := float64(generation) / float64(cooling.generations)
		s.report(kicksEnd + (1-kicksEnd)*over/(over+1))
		if spentBefore < coolingEnd {
			r.heat = cooling.heat(max(over, (s.spent()-spentBefore)/(coolingEnd-spentBefore)))
		}
		pair(r.partners, work.Stream(s.seed, pairingStream, s.played))
		before := s.shortest
		if s.play(r)*membersPerChild < members {
			generation++
		}
		idle++
		if before-s.shortest > before/idleParts || r.heat > 0 {
			idle = 0
		}
	}
}

// pair puts the members into one random ring, by Sattolo's shuffle.
func pair(partners []int32, random work.Random) {
	partners[0] = 0
	for member := int32(1); int(member) < len(partners); member++ {
		other := random.Below(member)
		partners[member], partners[other] = partners[other], member
	}
}

// clock is that of a search, which may keep its progress to itself.
type clock struct {
	mst.Clock
	quiet bool
	price func(length geo.Cost) geo.Cost // or nil
}

// Reached tells the run the price of a length, unless the search is quiet.
func (c clock) Reached(length geo.Cost) {
	switch {
	case c.quiet:
	case c.price != nil:
		c.Run.Reached(c.price(length))
	default:
		c.Run.Reached(length)
	}
}

// Report is the run's. A quiet search only shows that time passes.
func (c clock) Report(fraction float64) {
	if c.quiet {
		c.ReportAgain()
		return
	}
	c.Run.Report(fraction)
}

// nodeGrain suits loops that spend tens of nanoseconds on an item.
const nodeGrain = 1024
