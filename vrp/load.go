package vrp

// Load is a demand or a capacity in whole steps.
type Load int64

const (
	// MaxKinds bounds the kinds of load.
	MaxKinds = 8
	// Ample is the capacity for a kind of load that a vehicle does not limit. All demands together stay below it.
	Ample Load = Unlimited
)

func (e *RouteEval) checkLoad(r walk) {
	for kind, demand := range r.fleet.Demand {
		e.Load[kind] = 0
		for _, stop := range r.stops {
			e.Load[kind] += demand[stop]
		}
		e.violateIf(e.Load[kind] > r.vehicle.Capacity[kind], TooHeavy, kind)
	}
	e.violateIf(r.vehicle.MaxStops > 0 && len(r.stops) > r.vehicle.MaxStops, TooMany, 0)
}
