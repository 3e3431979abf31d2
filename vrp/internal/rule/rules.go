// Package rule is the search's side of each rule of a fleet: what a route has to remember, and whether a stop fits
// into it. The kernels' copy is generated from it by gpu/internal/gen. The checker in vrp shares none of it.
package rule

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// Rules is a problem as the search reads it. Its places are the stops, then the depots.
type Rules struct {
	Costs
	vrp.Features
	Vehicles     []Vehicle
	VehicleCount int32

	Loads
	Times
	skills
}

// Vehicle is a vrp.Vehicle with the search's places and kinds of load, and with every limit set.
type Vehicle struct {
	Number          int32 // among the Vehicles
	Start, End      int32
	Count, MaxStops int32
	MaxLength       geo.Cost
	MaxDuration     vrp.Time
	Pace, Rate      float64
	FixedCost       geo.Cost
	Leaving, Ending DurationSegment
	Capacity        [vrp.MaxKinds]vrp.Load
}

// New numbers some stops of a problem with a fleet from 0.
func New(run *backend.Run, p *vrp.Problem, stops []int32) *Rules {
	f, places := p.Fleet, slices.Clone(stops)
	placeOf := map[int]int32{vrp.Nowhere: vrp.Nowhere}
	for _, depot := range f.Depots {
		placeOf[depot] = int32(len(places))
		places = append(places, int32(depot))
	}
	r := &Rules{Costs: newCosts(run, p, places, int32(len(stops))), Features: p.Features(), VehicleCount: int32(len(f.Vehicles))}
	for k, v := range f.Vehicles {
		r.Vehicles = append(r.Vehicles, Vehicle{
			Number: int32(k), Start: placeOf[v.Start], End: placeOf[v.End], Count: int32(min(v.Count, geo.MaxPlaces)),
			MaxLength: orUnlimited(v.MaxLength), Rate: v.Rate, FixedCost: v.FixedCost,
		})
	}
	r.readLoads(f)
	r.readTimes(f)
	r.readSkills(f)
	return r
}

func orUnlimited[T ~int | ~int64](limit T) T {
	if limit == 0 {
		return vrp.Unlimited
	}
	return limit
}

// Price returns what a route with legs of that cost counts in a vrp.Score.
func (v *Vehicle) Price(cost geo.Cost) geo.Cost { return v.FixedCost + v.Fare(cost) }

// Fare is Price without the fixed cost.
func (v *Vehicle) Fare(cost geo.Cost) geo.Cost { return geo.Cost(float64(cost) * v.Rate) }
