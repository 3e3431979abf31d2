package sisr

import (
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/anneal"
)

// dearest bounds a route's cost and its penalty, so that sums of prices cannot wrap.
const dearest = 1 << 55

// balancePenalty balances routes. The goal of a search has to add up over routes, so in place of the longest route
// it counts the square of what each has beyond a cap. The cap lies just under the best plan's longest route, and
// closer as the search cools. The weight is greatest at first, while whole clusters can still change routes.
type balancePenalty struct {
	cap    geo.Cost
	weight float64 // 0 for none
}

func balancePenaltyAt(longest geo.Cost, r *anneal.Round) balancePenalty {
	const slackPerDegree, weightPerDegree = 0.1, 4
	if longest == 0 {
		return balancePenalty{}
	}
	temperature := r.Degrees()
	slack := geo.Cost(float64(longest)*temperature*slackPerDegree) + 1
	return balancePenalty{cap: longest - slack, weight: (1 + weightPerDegree*temperature) / float64(slack)}
}

// imbalance returns what a route of that cost is charged beyond its price.
func (d *Draft) imbalance(cost geo.Cost) geo.Cost {
	if !d.Has(vrp.Balance) || cost <= d.balance.cap {
		return 0
	}
	excess := float64(cost - d.balance.cap)
	return geo.Cost(min(excess*excess*d.balance.weight, dearest))
}

// steer returns the price that the search puts on a route.
func (d *Draft) steer(v *rule.Vehicle, cost geo.Cost) geo.Cost {
	return v.Price(min(cost, dearest)) + d.imbalance(cost)
}

func (d *Draft) priceOf(r *Route) geo.Cost {
	if r.Stops == 0 {
		return 0
	}
	v := &d.Vehicles[r.Vehicle]
	return d.steer(v, r.Cost) + v.Wage(r.Duty) + d.fine(r)
}

// priceOfMore returns what a route's price rises by with a stop and so much more cost, but for rounding.
func (d *Draft) priceOfMore(r *Route, stop int32, more geo.Cost) geo.Cost {
	return d.Vehicles[r.Vehicle].Fare(more) + d.imbalance(r.Cost+more) - d.imbalance(r.Cost) + d.fineWith(r, stop)
}

// boundFor returns a cost from which on priceOfMore is so much at least, on any route.
func (m *Model) boundFor(price geo.Cost) geo.Cost {
	if price <= 0 {
		return 0
	}
	return geo.Cost(min(float64(price)*m.costPerPrice, float64(rule.NoLimit))) + 1
}
