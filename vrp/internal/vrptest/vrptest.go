// Package vrptest draws problems for property tests.
package vrptest

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
)

// Dice makes a problem's parts.
type Dice struct{ *rand.Rand }

// NewDice returns dice that a seed repeats.
func NewDice(seed uint64) Dice { return Dice{rand.New(rand.NewPCG(seed, 0))} }

func (d Dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func below[T ~int64](d Dice, bound T) T { return T(d.Int64N(int64(bound))) }

// Numbers returns so many below a bound.
func Numbers[T ~int64](d Dice, n int, bound T) []T {
	values := make([]T, n)
	for k := range values {
		values[k] = below(d, bound)
	}
	return values
}

// table has gaps where like has them, if that is not nil.
func (d Dice) table(points []orb.Point, like *geo.Table) *geo.Table {
	n := len(points)
	lengths := make([]float64, n*n)
	for cell := range lengths {
		lengths[cell] = geo.Plane.Distance(points[cell/n], points[cell%n]) * (1 + d.Float64())
		if like == nil && d.oneIn(15) || like != nil && like.Cells()[cell] == geo.Unreachable {
			lengths[cell] = math.NaN()
		}
	}
	return testkit.Must(geo.NewTable(context.Background(), n, lengths))
}

// Costs returns a problem without rules, and about the cost of a long leg.
func (d Dice) Costs(kind string, n int) (*vrp.Problem, geo.Cost) {
	points, p := make([]orb.Point, n), &vrp.Problem{Fleet: &vrp.Fleet{}}
	for k := range points {
		if points[k] = (orb.Point{60 * d.Float64(), 60 * d.Float64()}); kind == "lattice" {
			points[k] = orb.Point{float64(d.IntN(5)), float64(d.IntN(5))}
		}
	}
	switch kind {
	case "lattice":
		p.Costs = testkit.Must(geo.NewFormula(points, geo.Plane, geo.RoundNearest, nil))
		return p, 4
	case "plane":
		p.Costs = testkit.Must(geo.NewFormula(points, geo.Plane, "", nil))
	case "wgs84":
		p.Costs = testkit.Must(geo.NewFormula(points, geo.WGS84, "", nil))
		return p, 4e9
	default:
		table := d.table(points, nil)
		if p.Costs = table; kind == "three tables" {
			p.Fleet.Times, p.Fleet.Lengths = d.table(points, table), d.table(points, table)
		}
	}
	return p, 40e6
}

func (d Dice) vehicle(f *vrp.Fleet, leg geo.Cost, perRoute, count int) vrp.Vehicle {
	end := func() int { return append(f.Depots, vrp.Nowhere)[d.IntN(len(f.Depots)+1)] }
	v := vrp.Vehicle{Count: 1 + d.IntN(count), Start: end(), End: end(), Shift: vrp.Window{Closes: vrp.Forever}, Pace: 1, Rate: 1}
	drive := vrp.Time(leg)
	for range f.Demand {
		v.Capacity = append(v.Capacity, []vrp.Load{vrp.Ample, 5 * vrp.Load(perRoute), below(d, 8*vrp.Load(perRoute))}[d.IntN(3)])
	}
	if d.oneIn(4) {
		v.MaxStops = perRoute
	}
	if d.oneIn(4) {
		v.MaxLength = leg + below(d, 6*leg)
	}
	if d.oneIn(4) {
		v.MaxDuration = drive + below(d, 6*drive)
	}
	if d.oneIn(4) {
		v.Shift = vrp.Window{Opens: below(d, 2*drive), Closes: 2*drive + below(d, 8*drive)}
	}
	if d.oneIn(3) {
		v.Pace, v.Rate, v.FixedCost = 0.5+d.Float64(), d.Float64(), below(d, 2*leg)
	}
	return v
}

func (d Dice) addSkills(f *vrp.Fleet, places int) {
	some := func(oneIn int) (set vrp.SkillSet) {
		for _, skill := range []int{0, 5, 70} {
			if d.oneIn(oneIn) {
				set = set.With(skill)
			}
		}
		return set
	}
	for range places {
		f.Skills = append(f.Skills, some(8))
	}
	for k := range f.Vehicles {
		f.Vehicles[k].Skills = some(2)
	}
}

// Problem returns a problem with any mix of the basic rules.
func Problem(t *rapid.T, sizes ...int) *vrp.Problem { return draw(t, 0, sizes) }

// RichProblem is Problem with up to three more rules.
func RichProblem(t *rapid.T, sizes ...int) *vrp.Problem { return draw(t, 3, sizes) }

func draw(t *rapid.T, mostRules int, sizes []int) *vrp.Problem {
	d, stops := NewDice(rapid.Uint64().Draw(t, "seed")), rapid.SampledFrom(sizes).Draw(t, "stops")
	n := stops + d.IntN(4)
	p, leg := d.Costs(rapid.SampledFrom([]string{"plane", "wgs84", "lattice", "table", "three tables"}).Draw(t, "costs"), max(n, 1))
	n = p.Costs.Len()
	f, perRoute := p.Fleet, max(min([]int{3, 10, 60, 400}[d.IntN(4)], stops/2), 1)
	f.Depots, f.Balance = d.Perm(n)[stops:], d.oneIn(4)
	f.Depots = f.Depots[:len(f.Depots):len(f.Depots)]
	for range d.IntN(3) {
		f.Demand = append(f.Demand, Numbers[vrp.Load](d, n, 10))
	}
	if d.oneIn(2) {
		f.Service = Numbers(d, n, vrp.Time(leg)/vrp.Time(perRoute)+1)
	}
	if d.oneIn(3) {
		f.Priority = Numbers[int64](d, n, 4)
	}
	if widest := vrp.Time(leg) << d.IntN(6); d.oneIn(2) {
		for _, opens := range Numbers(d, n, 5*vrp.Time(leg)) {
			f.Windows = append(f.Windows, vrp.Window{Opens: opens, Closes: opens + below(d, widest)})
		}
	}
	for range 1 + d.IntN(3) {
		f.Vehicles = append(f.Vehicles, d.vehicle(f, leg, perRoute, stops/perRoute+1))
	}
	if d.oneIn(4) {
		d.addSkills(f, n)
	}
	names := rapid.SliceOfNDistinct(rapid.SampledFrom(slices.Sorted(maps.Keys(rules))), 0, mostRules, rapid.ID).Draw(t, "rules")
	for _, name := range slices.Sorted(slices.Values(names)) {
		rules[name](maker{Dice: d, Fleet: f, costs: p.Costs, places: n, stops: p.StopsOutside(nil), leg: vrp.Time(leg)})
	}
	return p
}
