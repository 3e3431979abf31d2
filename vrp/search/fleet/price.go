package fleet

import (
	"geotour/geo"
	"geotour/vrp/search/internal/anneal"
)

// pressure balances routes. The goal of a search has to add up over routes, so in place of the longest route
// it counts the square of what each has beyond a cap. The cap lies just under the best plan's longest route, and
// closer as the search cools. Kernel twin: Pressure.
type pressure struct {
	cap    geo.Cost
	weight float64 // 0 for none
}

func pressureAt(longest geo.Cost, r *anneal.Round) pressure {
	if longest == 0 {
		return pressure{}
	}
	slack := geo.Cost(float64(longest)*float64(r.Temperature)*(T[1]/65536)) + 1
	return pressure{longest - slack, T[2] / float64(slack)}
}

// steer returns the price that the search puts on a route.
func (p *pressure) steer(v *vehicle, cost geo.Cost) geo.Cost {
	price := v.price(min(cost, 1<<55))
	if excess := float64(cost - p.cap); p.weight > 0 && excess > 0 {
		price += geo.Cost(min(excess*excess*p.weight, 1<<55))
	}
	return price
}

func (d *draft) priceOf(r *route) geo.Cost {
	if r.stops == 0 {
		return 0
	}
	return d.steer(&d.vehicles[r.vehicle], r.cost)
}

// priceOfMore returns what a route's price rises by with so much more cost.
func (d *draft) priceOfMore(r *route, more geo.Cost) geo.Cost {
	if d.atFaceValue {
		return more
	}
	return d.steer(&d.vehicles[r.vehicle], r.cost+more) - d.priceOf(r)
}

// boundFor returns a cost from which on more of it raises any route's price by so much at least.
func (m *model) boundFor(price geo.Cost) geo.Cost {
	if m.atFaceValue {
		return price
	}
	return noLimit
}
