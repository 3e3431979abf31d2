package solve

import (
	"math"
	"slices"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/result"
)

// leastRate keeps the routes short even of a vehicle whose distance costs nothing.
const leastRate = 1e-4

// statement is a task in the solvers' steps.
type statement struct {
	*task
	// rules is the full problem, which the checker sees. Problem is what the methods get: perhaps its short form.
	problem, rules *vrp.Problem
	// perLength and perCost are the steps in one unit of a result's lengths and of its cost. PerWay is
	// those of the problem's costs: perLength, or the steps in a minute where the costs are times.
	perLength, perCost, perWay float64

	certificate  result.Certificate
	proofWarning string
}

// costs prepares the costs between all places, depots included.
func (t *task) costs(loop geo.Loop) (geo.Costs, error) {
	if t.table != nil {
		return t.table, nil
	}
	return geo.NewFormula(t.points, t.Metric, t.Rounding, loop)
}

// state prepares the costs and states the rules in their steps.
func (t *task) state(loop geo.Loop) (*statement, error) {
	costs, err := t.costs(loop)
	if err != nil {
		return nil, err
	}
	if len(t.recurring) > 0 { // each run picks its own windows
		own := *t
		own.windows, t = slices.Clone(t.windows), &own
	}
	s := &statement{task: t, perLength: t.stepsPerUnit(costs)}
	s.perWay = s.perLength
	if t.isByTime() {
		costs, s.perWay = t.times, t.stepsPerTimeUnit()
	}
	s.perCost = s.stepsPerCost(t.groups)
	s.rules = &vrp.Problem{Costs: costs, Fleet: s.fleet(t.groups, t.table)}
	if err := s.checkMaxLengths(); err != nil {
		return nil, err
	}
	s.pickWindows()
	switch {
	case t.takesShortForm():
		s.problem = s.rules.Short()
		if !t.asNeeded && s.rules.HasGaps() { // the one round trip may have to pass the depot
			s.rules.Fleet.Vehicles[0].Count = t.places()
		}
	case t.halts != nil:
		s.problem = withHaltsInTimes(s.rules)
	default:
		s.problem = s.rules
	}
	return s, nil
}

// fleet states the rules for some groups of vehicles, given the table of lengths.
func (s *statement) fleet(groups []group, lengths *geo.Table) *vrp.Fleet {
	fleet := &vrp.Fleet{
		Depots: s.depots, Demand: s.demand, Service: s.service, Windows: s.windows, Priority: s.priority,
		Balance: s.Balance, Halts: s.halts,
	}
	if s.isByTime() {
		fleet.Lengths = lengths
	} else if s.vehicles[0].speed == 0 {
		fleet.Times = s.times
	}
	for _, g := range groups {
		fleet.Vehicles = append(fleet.Vehicles, s.vehicleOf(g))
	}
	return fleet
}

// stepsPerCost gives the dearest distance a rate of 1, or less where a fixed cost would pass geo.MaxCost.
func (s *statement) stepsPerCost(groups []group) float64 {
	steps := math.Inf(1)
	for _, g := range groups {
		steps = min(steps, s.perWay/g.rate, float64(geo.MaxCost)/g.fixedCost)
	}
	if math.IsInf(steps, 1) {
		return s.perWay
	}
	return steps
}

func (s *statement) vehicleOf(g group) vrp.Vehicle {
	v := vrp.Vehicle{
		Count: max(min(g.count, s.places()-len(s.depots)), 1), Start: g.start, End: g.end, Capacity: g.capacity[:len(s.kinds)],
		MaxStops: min(g.maxStops, geo.MaxPlaces), MaxLength: limitInSteps[geo.Cost](g.maxLength * s.perLength), MaxDuration: g.maxDuration, Shift: g.hours,
		FixedCost: geo.Cost(math.Round(g.fixedCost * s.perCost)), Rate: leastRate,
	}
	if g.rate > 0 {
		v.Rate = min(max(s.perCost/(s.perWay/g.rate), leastRate), 1)
	}
	if g.speed > 0 {
		v.Pace = 60 * calendar.Steps / (g.speed * s.perLength)
	} else if s.times != nil {
		v.Pace = calendar.Steps / s.stepsPerMinute()
	}
	return v
}

func (s *statement) checkMaxLengths() error {
	for k, g := range s.groups {
		if g.maxLength == 0 || s.rules.Fleet.Vehicles[k].MaxLength > 0 {
			continue
		}
		where := "option max-length"
		if row := s.vehicles[g.rows[0]].where; row != "" && g.maxLength != s.MaxLength {
			where = "fleet: " + row + ", the longest route"
		}
		return fault.Input("%s: %g is finer than the costs, which count in steps of %g", where, g.maxLength, 1/s.perLength)
	}
	return nil
}

func (t *task) stepsPerUnit(costs geo.Costs) float64 { return costs.Scale() * t.costsPerUnit() }

// limitInSteps rounds a limit down, but not by what the conversion from decimals has lost.
func limitInSteps[T ~int64](steps float64) T {
	return T(min(math.Floor(steps+min(steps*1e-14, 0.5)), vrp.Unlimited))
}

func (s *statement) inUnit(length geo.Cost) float64 { return float64(length) / s.perLength }

// price returns what a route with legs of so many steps costs, which without prices is its length or its time.
func (s *statement) price(group int, steps geo.Cost) float64 {
	g := &s.groups[group]
	return g.fixedCost + float64(g.rate*(float64(steps)/s.perWay))
}

// total returns what a plan costs.
func (s *statement) total(plan *vrp.Plan) (cost float64) {
	if !s.priced {
		return float64(plan.Cost()) / s.perWay
	}
	for _, route := range plan.Routes {
		cost += s.price(route.Vehicle, route.Length)
	}
	return cost
}
