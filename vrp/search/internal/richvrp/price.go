package richvrp

import (
	"geotour/geo"
	"geotour/vrp/internal/tariff"
	"geotour/vrp/search/internal/anneal"
)

// pressure balances routes. The goal of a search has to add up over routes, so in place of the longest route
// it counts the square of what each has beyond a cap. The cap lies just under the best plan's longest route, and
// closer as the search cools. The weight is greatest at first, while whole clusters can still change routes.
// Kernel twin: Pressure.
type pressure struct {
	cap    geo.Cost
	weight float64 // 0 for none
}

func pressureAt(longest geo.Cost, r *anneal.Round) pressure {
	if longest == 0 {
		return pressure{}
	}
	temperature := float64(r.Temperature) / 65536
	slack := geo.Cost(float64(longest)*temperature*0.1) + 1
	return pressure{longest - slack, (1 + 4*temperature) / float64(slack)}
}

// on returns what a route of that cost is charged beyond its price.
func (p *pressure) on(cost geo.Cost) geo.Cost {
	if p.weight == 0 || cost <= p.cap {
		return 0
	}
	excess := float64(cost - p.cap)
	return geo.Cost(min(excess*excess*p.weight, 1<<55))
}

// steer returns the price that the search puts on a route.
func (p *pressure) steer(v *vehicle, cost geo.Cost) geo.Cost {
	return v.price(min(cost, 1<<55)) + p.on(cost)
}

func (d *draft) priceOf(r *route) geo.Cost {
	if r.stops == 0 {
		return 0
	}
	return d.steer(&d.vehicles[r.vehicle], r.cost)
}

// priceOfMore returns what a route's price rises by with so much more cost, but for rounding.
func (d *draft) priceOfMore(r *route, more geo.Cost) geo.Cost {
	return tariff.Price(more, 0, d.vehicles[r.vehicle].rate) + d.on(r.cost+more) - d.on(r.cost)
}

// boundFor returns a cost from which on priceOfMore is so much at least, on any route.
func (m *model) boundFor(price geo.Cost) geo.Cost {
	if price <= 0 {
		return 0
	}
	return geo.Cost(min(float64(price)*m.costPerPrice, noLimit)) + 1
}
