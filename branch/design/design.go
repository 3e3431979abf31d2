package main

import (
	"math"
	"math/bits"
	"slices"

	"geotour/backend"
	"geotour/branch"
)

// figures are those of an alternative, or their sums. Kernel twin: Figures.
type figures struct{ value, cost, weight int64 }

// system has a list of alternatives for each component, and limits on the sums.
type system struct {
	components           [][]figures
	mostCost, mostWeight int64
}

// allowed is a subset of the designs. It has a bit for each alternative that a component may still take.
type allowed []uint32

// design has the alternative of each component.
type design []int

// price turns cost and weight into value, in units of 1 / priceUnit. Kernel twin: Price.
type price struct{ cost, weight int64 }

const (
	// Kernel twins in upper case.
	priceUnit  = 1024
	priceSteps = 16 // for each of cost and weight
	// These keep all sums within 64 bits.
	mostComponents, mostAlternatives, mostFigure = 200, 32, 100_000
	mostPrice                                    = 1 << 35
)

var percentages = [priceSteps]int64{0, 50, 75, 88, 94, 97, 99, 100, 101, 103, 106, 112, 125, 150, 200, 400}

// quote is the least bound that any price gives, and the first price that gives it. Kernel twin: Quote.
type quote struct{ bound, price int64 }

// problem bounds a subset by Lagrangian relaxation. Charge any price for cost and weight, and grant the limits for
// nothing: each component can then pick its best alternative alone, and no design that keeps the limits is worth more.
type problem struct {
	system
	run    *backend.Run
	prices []price
	card   *quoterOnCard
}

// bestDesigns returns all designs whose value is within a tolerance of the best.
func bestDesigns(run *backend.Run, s system, tolerance int64) (branch.Result[design], error) {
	s.mostCost, s.mostWeight = min(s.mostCost, mostComponents*mostFigure), min(s.mostWeight, mostComponents*mostFigure)
	p, all := &problem{system: s, run: run}, make(allowed, len(s.components))
	for k, alternatives := range s.components {
		all[k] = 1<<len(alternatives) - 1
	}
	defer run.Require("the search", "design")()
	if p.centrePrices(all); run.Card() != nil {
		var err error
		if p.card, err = newQuoterOnCard(run.Card(), p); err != nil {
			return branch.Result[design]{}, err
		}
	}
	return branch.Search(p, all, nil, branch.Options{Maximise: true, List: true, Tolerance: tolerance, Memory: 1e9})
}

// centrePrices lays a grid of prices round those that bound all designs best.
func (p *problem) centrePrices(all allowed) {
	const moves = 6
	var spread figures
	for component, mask := range all {
		least, most := extremes(p.components[component], mask)
		spread = spread.plus(figures{most.value - least.value, most.cost - least.cost, most.weight - least.weight})
	}
	centre := price{priceUnit * spread.value / max(spread.cost, 1), priceUnit * spread.value / max(spread.weight, 1)}
	for range moves {
		p.prices = p.prices[:0]
		for _, ofCost := range percentages {
			for _, ofWeight := range percentages {
				cost, weight := min(centre.cost*ofCost/100, mostPrice), min(centre.weight*ofWeight/100, mostPrice)
				p.prices = append(p.prices, price{cost: cost, weight: weight})
			}
		}
		best := p.prices[p.quote(all).price]
		centre = price{max(best.cost, centre.cost/4), max(best.weight, centre.weight/4)}
	}
}

func (f figures) plus(g figures) figures {
	return figures{f.value + g.value, f.cost + g.cost, f.weight + g.weight}
}

func extremes(alternatives []figures, mask uint32) (least, most figures) {
	least = figures{mostFigure, mostFigure, mostFigure}
	for k, f := range alternatives {
		if mask>>k&1 == 1 {
			least = figures{min(least.value, f.value), min(least.cost, f.cost), min(least.weight, f.weight)}
			most = figures{max(most.value, f.value), max(most.cost, f.cost), max(most.weight, f.weight)}
		}
	}
	return least, most
}

func (s system) allows(sum figures) bool { return sum.cost <= s.mostCost && sum.weight <= s.mostWeight }

func undecided(mask uint32) bool { return bits.OnesCount32(mask) > 1 }

// Split decides the first component that has a choice left.
func (p *problem) Split(subset allowed) (parts []allowed) {
	component := slices.IndexFunc(subset, undecided)
	for mask := subset[component]; mask != 0; mask &= mask - 1 {
		part := slices.Clone(subset)
		part[component], parts = mask&-mask, append(parts, part)
	}
	return parts
}

// Bytes implements branch.Problem.
func (p *problem) Bytes(subset allowed) int { return 4 * len(subset) }

// Bound gives each part its quote from above, and from below the design that is best at the quote's price.
func (p *problem) Bound(parts []branch.Part[allowed, design], _ int64) error {
	quotes := make([]quote, len(parts))
	if p.card != nil {
		p.card.quoteAll(parts, quotes)
	}
	if err := p.run.Err(); err != nil {
		return err
	}
	p.run.For(len(parts), 1, func(_, k, _ int) {
		if p.card == nil {
			quotes[k] = p.quote(parts[k].Subset)
		}
		p.describe(&parts[k], quotes[k])
	})
	return p.run.Err()
}

// quote tries every price. Kernel twin: quote_designs.
func (p *problem) quote(subset allowed) quote {
	least := quote{bound: math.MaxInt64}
	for k, price := range p.prices {
		bound := price.cost*p.mostCost + price.weight*p.mostWeight
		for component, mask := range subset {
			_, profit := price.pick(p.components[component], mask)
			bound += profit
		}
		if bound < least.bound {
			least = quote{bound, int64(k)}
		}
	}
	return least
}

// pick returns the alternative that is worth most after its charges. Kernel twin: Price.profit.
func (p price) pick(alternatives []figures, mask uint32) (best int, most int64) {
	for most = math.MinInt64; mask != 0; mask &= mask - 1 {
		k := bits.TrailingZeros32(mask)
		if f := alternatives[k]; priceUnit*f.value-p.cost*f.cost-p.weight*f.weight > most {
			best, most = k, priceUnit*f.value-p.cost*f.cost-p.weight*f.weight
		}
	}
	return best, most
}

func (p *problem) describe(part *branch.Part[allowed, design], q quote) {
	var picked, lightest figures
	choice := make(design, len(part.Subset))
	for component, mask := range part.Subset {
		alternatives := p.components[component]
		choice[component], _ = p.prices[q.price].pick(alternatives, mask)
		least, _ := extremes(alternatives, mask)
		picked, lightest = picked.plus(alternatives[choice[component]]), lightest.plus(least)
	}
	part.Bound, part.Leaf = q.bound/priceUnit, !p.allows(lightest) || !slices.ContainsFunc(part.Subset, undecided)
	if p.allows(picked) {
		part.Sample = &branch.Solution[design]{Choice: choice, Value: picked.value}
	}
}
