// Package rule is the search's side of each rule of a fleet: what a route has to remember, and whether a stop fits
// into it. The kernels' copy is generated from it by gpu/internal/gen. The checker in vrp shares none of it.
package rule

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// Rules is a problem as the search reads it. Its places are the stops, then the depots, then the returns to reload.
type Rules struct {
	Costs
	vrp.Features
	Vehicles     []Vehicle
	VehicleCount int32

	Loads
	Times
	skills
	order
	calendar
	hops
	returns
	Requests []Request // by stop
}

// Vehicle is a vrp.Vehicle with the search's places and kinds of load, and with every limit set.
type Vehicle struct {
	Number             int32 // among the Vehicles
	Start, End         int32
	Count, MaxStops    int32
	MaxLength          geo.Cost
	MaxDuration        vrp.Time
	Pace, Rate         float64
	FixedCost          geo.Cost
	Leaving, Ending    DurationSegment
	Reload, MaxReloads int32 // its place for that, or vrp.Nowhere
	Capacity           [vrp.MaxKinds]vrp.Load
	timeRate           float64
	hours
	own ownLegs
}

// New numbers some stops of a problem with a fleet from 0.
func New(run *backend.Run, p *vrp.Problem, stops []int32) *Rules {
	f, places := p.Fleet, slices.Clone(stops)
	placeOf := map[int]int32{vrp.Nowhere: vrp.Nowhere}
	for _, depot := range f.Depots {
		placeOf[depot] = int32(len(places))
		places = append(places, int32(depot))
	}
	firstReload := int32(len(places))
	r := &Rules{Features: p.Features(), VehicleCount: int32(len(f.Vehicles))}
	type reload struct {
		depot int
		takes vrp.Time
	}
	reloads := map[reload]int32{}
	for k, from := range f.Vehicles {
		v := Vehicle{
			Number: int32(k), Start: placeOf[from.Start], End: placeOf[from.End], Reload: vrp.Nowhere,
			Count: int32(min(from.Count, geo.MaxPlaces)), MaxLength: orUnlimited(from.MaxLength),
			Rate: from.Rate, timeRate: from.TimeRate, FixedCost: from.FixedCost,
		}
		if from.MayReload() {
			at := reload{depot: from.ReloadsAt(), takes: from.ReloadTime}
			if from.LaterShifts != nil {
				at.takes = 0
			}
			if _, isKnown := reloads[at]; !isKnown {
				reloads[at] = int32(len(places))
				places = append(places, int32(at.depot))
			}
			v.Reload = reloads[at]
		}
		r.Vehicles = append(r.Vehicles, v)
	}
	r.Costs = newCosts(run, p, places, int32(len(stops)))
	r.firstReload = firstReload
	r.readLoads(f)
	r.readTimes(f)
	r.readSkills(f)
	r.readOrder(f)
	r.readRequests(f)
	r.readCalendar(f)
	r.readHops(f)
	r.readReturns(run, p)
	return r
}

func orUnlimited[T ~int | ~int64](limit T) T {
	if limit == 0 {
		return vrp.Unlimited
	}
	return limit
}

// byPlace lists a value for each stop, and the zero value for the other places.
func byPlace[T any](r *Rules, valueOf func(place int) T) []T {
	values := make([]T, len(r.Places))
	for stop, place := range r.Places[:r.Stops] {
		values[stop] = valueOf(int(place))
	}
	return values
}

// Price returns what a route with legs of that cost counts in a vrp.Score, but for its time.
func (v *Vehicle) Price(cost geo.Cost) geo.Cost { return v.FixedCost + v.Fare(cost) }

// Fare is Price without the fixed cost.
func (v *Vehicle) Fare(cost geo.Cost) geo.Cost { return geo.Cost(float64(cost) * v.Rate) }

// Wage returns the price of some time on duty.
func (v *Vehicle) Wage(duty vrp.Time) geo.Cost {
	if duty <= 0 {
		return 0
	}
	return geo.Cost(min(float64(duty)*v.timeRate, float64(geo.Unreachable)))
}
