package solve

import (
	"math"
	"slices"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/internal/calendar"
)

// leastRate keeps the routes short even of a vehicle whose distance costs nothing.
const leastRate = 1e-4

// statement is a task in the solvers' steps.
type statement struct {
	*task
	// problem is what the solvers get. Rules is the same with a Fleet even if problem is plain, so that all
	// routes are worked out and worded in one way.
	problem, rules *vrp.Problem
	// perLength and perCost are the steps in one unit of a result's lengths and of its cost. PerWay is
	// those of the problem's costs: perLength, or the steps in a minute where the costs are times.
	perLength, perCost, perWay float64

	certificate  Certificate
	proofWarning string
}

// isPlain reports whether the solvers can do without a fleet. Times that rule no route out need none.
func (t *task) isPlain() bool {
	v := t.vehicles[0]
	if len(t.vehicles) > 1 || len(t.depots) != 1 || v.start != v.end || v.start == vrp.Nowhere || len(t.kinds) > 1 || t.isByTime() && v.maxLength > 0 {
		return false
	}
	if t.counted {
		return v.count == 1 && t.isUnlimited(v) && !t.mayLackLegs() && v.fixedCost == 0 && v.rate > 0
	}
	return t.windows == nil && v.maxDuration == 0 && v.hours.Closes == vrp.Forever && v.fixedCost == 0 && v.rate > 0
}

// isDetailed reports whether the job says more than a depot and limits on capacity, stops and length.
func (t *task) isDetailed() bool {
	return t.UsesFleetOptions() || t.counted || t.clock != nil || len(t.depots) != 1 || t.vehicles[0].start != t.vehicles[0].end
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
	fleet := &vrp.Fleet{Depots: t.depots, Demand: t.demand, Service: t.service, Windows: t.windows, Priority: t.priority, Balance: t.Balance, Halts: t.halts}
	if s.perWay = s.perLength; t.isByTime() {
		costs, fleet.Lengths, s.perWay = t.times, t.table, t.stepsPerTimeUnit()
	} else if t.vehicles[0].speed == 0 {
		fleet.Times = t.times
	}
	s.perCost = s.stepsPerCost()
	for _, g := range t.groups {
		v, err := s.vehicleOf(g)
		if err != nil {
			return nil, err
		}
		fleet.Vehicles = append(fleet.Vehicles, v)
	}
	s.rules = &vrp.Problem{Costs: costs, Fleet: fleet}
	s.pickWindows()
	s.problem = s.rules
	if t.halts != nil && !t.isPlain() {
		s.problem = withHaltsInTimes(s.rules)
	}
	s.freeze()
	if t.isPlain() {
		v := fleet.Vehicles[0]
		s.problem = &vrp.Problem{Costs: costs, Depot: t.depot, Limits: vrp.Limits{MaxStops: t.vehicles[0].maxStops, MaxLength: v.MaxLength}}
		if t.demand != nil {
			s.problem.Demand = t.demand[0]
			if v.Capacity[0] < vrp.Ample {
				s.problem.Limits.Capacity = v.Capacity[0]
			}
		}
	}
	return s, nil
}

// judge returns the problem that has the last word on a plan.
func (s *statement) judge() *vrp.Problem {
	if s.problem.Fleet == nil {
		return s.problem
	}
	return s.rules
}

// stepsPerCost gives the dearest distance a rate of 1, or less where a fixed cost would pass geo.MaxCost.
func (s *statement) stepsPerCost() float64 {
	steps := math.Inf(1)
	for _, g := range s.groups {
		steps = min(steps, s.perWay/g.rate, float64(geo.MaxCost)/g.fixedCost)
	}
	if math.IsInf(steps, 1) {
		return s.perWay
	}
	return steps
}

func (s *statement) vehicleOf(g group) (vrp.Vehicle, error) {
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
	if g.maxLength > 0 && v.MaxLength == 0 {
		where := "option max-length"
		if row := s.vehicles[g.rows[0]].where; row != "" && g.maxLength != s.MaxLength {
			where = "fleet: " + row + ", the longest route"
		}
		return v, fault.Input("%s: %g is finer than the costs, which count in steps of %g", where, g.maxLength, 1/s.perLength)
	}
	return v, nil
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
