// Package sisr shortens a fleet's plan by ruin and recreate under simulated annealing (after Christiaens and Vanden
// Berghe, "Slack induction by string removals", 2020).
//
// A proposal copies a few routes, or parts of long ones, removes strings of stops from them, perhaps exchanges more
// between two, and puts each stop back at its cheapest place. An accepted proposal claims the routes that it changes.
// It depends on the plan, the seed, the round and its index alone, so a loop, threads and a GPU give one plan.
//
// The kernels are generated from this package: all that deviceState's methods reach is written for package lane.
package sisr

import (
	"cmp"
	"math"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// Listed is the length of a stop's list of nearest stops.
const Listed = 64

// spacingUnit is one step of cost in a stop's spacing.
const spacingUnit = 16

// Nearest lists a stop's nearest, filled up with the stop itself.
type Nearest [Listed]int32

// Model is the rules, and what steers the search.
type Model struct {
	rule.Rules
	Data         []StopData
	Nearest      []Nearest
	costPerPrice float64 // a little over the most, of all vehicles
	params
	leniency
	aim
}

// StopData is what a proposal needs to know of a stop beyond the rules.
type StopData struct {
	// What it costs to leave its request out: as in a vrp.Score, with the prize for the cost.
	Priority      int64
	Prize         geo.Cost
	locked, count int32
	Alone         geo.Cost // the lowest price of a route to it alone, or geo.Unreachable
	spacing       geo.Cost // in spacingUnits: how far apart stops are around here
	ranks         [orders]uint16
	isBarred      bool // while it waits, a lenient search leaves it out
}

// NewModel leaves the lists of nearest stops to the caller.
func NewModel(run *backend.Run, p *vrp.Problem, stops []int32) *Model {
	const triesInTask = 4096
	m := &Model{Rules: *rule.New(run, p, stops), Data: make([]StopData, len(stops))}
	m.symmetric = p.Costs.Symmetric()
	for k := range m.Vehicles {
		m.costPerPrice = max(m.costPerPrice, rule.Margin/m.Vehicles[k].Rate)
	}
	run.For(len(stops), max(triesInTask/len(m.Vehicles), 1), func(_, lo, hi int) {
		for stop := lo; stop < hi; stop++ {
			var loss vrp.Score
			for _, place := range p.Fleet.RequestOf(p.Fleet.GroupOf(int(stops[stop]))).Stops() {
				loss = loss.Plus(p.Fleet.LossOf(int(place)))
			}
			m.Data[stop] = StopData{
				Priority: loss.Priority, Prize: loss.Cost, locked: int32(loss.Locked), count: int32(loss.Unserved),
				Alone: m.cheapestAlone(m.FirstOf(int32(stop))),
			}
		}
	})
	m.FitTo(nil)
	return m
}

// IsOptional reports whether the request is served only if that pays.
func (s *StopData) IsOptional() bool { return s.count == 0 }

// IsLocked reports whether the request is served before any other.
func (s *StopData) IsLocked() bool { return s.locked > 0 }

func (m *Model) cheapestAlone(stop int32) geo.Cost {
	least := geo.Unreachable
	for k := range m.Vehicles {
		if cost, _, holds := m.Alone(&m.Vehicles[k], stop); holds {
			least = min(least, m.Vehicles[k].Price(cost))
		}
	}
	return least
}

// AllStops returns the numbers of the stops, rising.
func (m *Model) AllStops() []int32 {
	stops := make([]int32, m.Stops)
	for stop := range m.Stops {
		stops[stop] = stop
	}
	return stops
}

// measureSpacing gives each stop the scale of its temperature: the geometric mean of the average price of
// the legs to its nearest, and of that average over all stops.
func (m *Model) measureSpacing(rate float64) {
	const (
		nearest = 10
		floor   = 20 // a stop counts this share of the mean on top, as duplicates have no spacing
	)
	var sum, trips float64
	for stop := range m.Stops {
		var total, count geo.Cost
		for _, other := range m.Nearest[stop][:nearest] {
			if cost := min(m.Leg(stop, other), m.Leg(other, stop)); other != stop && cost < geo.Unreachable {
				total += cost
				count++
			}
		}
		m.Data[stop].spacing = total * spacingUnit / max(count, 1)
		sum += float64(m.Data[stop].spacing)
		trips += float64(m.Data[stop].Alone % geo.Unreachable) // nothing, if there is no such route
	}
	mean := cmp.Or(sum, trips) / float64(m.Stops)
	for stop := range m.Data {
		data := &m.Data[stop]
		data.spacing = geo.Cost(rate*math.Sqrt(mean*float64(data.spacing+geo.Cost(mean/floor)))) + 1
	}
	m.absenceWeight = 2*geo.Cost(trips/float64(m.Stops)) + geo.Cost(mean)
}
