package richvrp

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// paired is how many of its nearest ends an end may be joined to in one pass.
const paired = 24

// joiner builds routes by savings (Clarke and Wright, 1964) among near ends, for one vehicle each.
type joiner struct {
	*model
	longest geo.Cost // no join makes a route cost more
	ends    []end
	links   []int32 // a stop's two neighbours, one xor the other, with -1 for none
	excess  []int32 // by vehicle: its routes, less those that are idle
}

// end is a stop at either end of a route, with the run from there to the other end.
type end struct {
	other   int32 // -1 once the stop is inside
	vehicle int32
	leads   bool // the route is travelled from this end
	broken  bool // the run cannot be travelled in time
	price   geo.Cost
	segment rule.DurationSegment
	rule.Totals
}

type pair struct {
	saving   geo.Cost
	from, to int32
}

func newJoiner(m *model, longest geo.Cost) *joiner {
	return &joiner{
		model: m, longest: longest,
		ends: make([]end, m.Stops), links: make([]int32, m.Stops), excess: make([]int32, len(m.Vehicles)),
	}
}

// routes gives each stop of a pool a trip with the idle vehicle that suits it best, and joins these trips.
// There may be more routes than idle vehicles.
func (j *joiner) routes(run *backend.Run, pool, idle []int32) ([]vrp.Route, error) {
	const triesInTask = 4096
	run.For(len(pool), max(triesInTask/len(j.Vehicles), 1), func(_, lo, hi int) {
		for _, stop := range pool[lo:hi] {
			j.begin(stop, idle)
		}
	})
	for k := range j.excess {
		j.excess[k] = -idle[k]
	}
	isInside := func(stop int32) bool { return j.ends[stop].other < 0 }
	ends := slices.DeleteFunc(slices.Clone(pool), isInside)
	for _, stop := range ends {
		j.excess[j.ends[stop].vehicle]++
	}
	for joined := true; joined && len(ends) > 1; ends = slices.DeleteFunc(ends, isInside) {
		pairs, err := j.pairs(run, ends)
		if err != nil {
			return nil, err
		}
		joined = false
		for k, p := range pairs {
			if k%pairsInRun == 0 && run.Cancelled() {
				return nil, run.Err()
			}
			joined = j.join(p.from, p.to) || joined
		}
	}
	var routes []vrp.Route
	for _, first := range ends {
		if e := &j.ends[first]; e.leads {
			r := vrp.Route{Vehicle: int(e.vehicle), Length: e.price}
			for stop, before := first, int32(-1); stop >= 0; stop, before = j.links[stop]^before, stop {
				r.Stops = append(r.Stops, stop)
			}
			routes = append(routes, r)
		}
	}
	return routes, run.Err()
}

// begin picks the vehicle whose trip is cheapest for what it can carry.
func (j *joiner) begin(stop int32, idle []int32) {
	e, least := &j.ends[stop], 0.0
	*e = end{other: -1, leads: true, segment: j.Visits[stop]}
	j.links[stop] = 0
	j.AddStop(&e.Totals, stop)
	for k := range j.Vehicles {
		if idle[k] == 0 {
			continue
		}
		v := &j.Vehicles[k]
		cost, _, holds := j.Alone(v, stop)
		dearness := float64(v.Price(cost)) / float64(v.Capacity[0]+1)
		if holds && (e.other < 0 || dearness < least) {
			e.other, e.vehicle, e.price = stop, int32(k), v.Price(cost)
			least = dearness
		}
	}
}

// pairs lists the joins of near ends, by falling saving.
func (j *joiner) pairs(run *backend.Run, ends []int32) ([]pair, error) {
	nearest, hurried := j.Nearest, mustHurry(run, j.deadline, len(ends), int(j.Stops), j.mostPaired)
	if len(ends) < int(j.Stops) {
		var err error
		if nearest, err = j.listNearest(run, ends, hurried, never); nearest == nil {
			return nil, cmp.Or(err, run.Err())
		}
		run.Stage("savings", run.Host())
	}
	most := paired
	if hurried {
		most = pairedInHurry
	}
	pairs := make([]pair, 0, len(ends)*most)
	for k, from := range ends {
		if k%(pairsInRun/paired) == 0 && run.Cancelled() {
			return nil, run.Err()
		}
		e, count := &j.ends[from], 0
		v := &j.Vehicles[e.vehicle]
		for _, to := range &nearest[k] {
			if to != from && to != e.other && j.ends[to].vehicle == e.vehicle && count < most {
				saving := j.Leg(from, v.End) + j.Leg(v.Start, to) - j.remoteness(from, to)
				pairs = append(pairs, pair{saving: saving, from: from, to: to})
				count++
			}
		}
	}
	run.Report(0)
	return sortPairs(run, pairs), run.Err()
}

func never() bool { return false }

// join lets one route go on from an end to the end of another, if that keeps the rules and either saves
// something or there are too many routes.
func (j *joiner) join(from, to int32) bool {
	first, last, vehicle := j.ends[from].other, j.ends[to].other, j.ends[from].vehicle
	if first < 0 || last < 0 || first == to {
		return false
	}
	v, joined := &j.Vehicles[vehicle], j.chain(first, to)
	totals := joined.Totals
	out := rule.Edge{From: v.Start, To: first, Before: v.Leaving}
	home := rule.Edge{From: last, To: v.End, After: v.Ending}
	j.AddLeg(&totals, v, &out)
	j.AddLeg(&totals, v, &home)
	out.After = joined.segment.Then(home.Drive, v.Ending)
	home.Before = v.Leaving.Then(out.Drive, joined.segment)
	price := v.Price(min(totals.Cost, geo.Unreachable))
	holds := !joined.broken && out.Passes() && home.Passes() && j.Allows(v, &totals, &out) && totals.Cost <= j.longest
	saves := price < j.ends[from].price+j.ends[to].price
	if !holds || !saves && j.excess[vehicle] <= 0 {
		return false
	}
	reversed := j.chain(last, from)
	joined.leads = true
	joined.price, reversed.price = price, price
	j.ends[from].other, j.ends[to].other = -1, -1
	j.ends[first], j.ends[last] = joined, reversed
	j.links[from], j.links[to] = j.links[from]^-1^to, j.links[to]^-1^from
	j.excess[vehicle]--
	return true
}

// chain returns the run from one route's end through that route, and on through another from its end.
func (j *joiner) chain(first, second int32) end {
	a, b := &j.ends[first], &j.ends[second]
	e := end{other: b.other, vehicle: a.vehicle, Totals: a.Totals, broken: a.broken || b.broken}
	j.AddTotals(&e.Totals, &b.Totals)
	if !e.broken {
		link := rule.Edge{From: a.other, To: second, Before: a.segment, After: b.segment}
		j.AddLeg(&e.Totals, &j.Vehicles[a.vehicle], &link)
		e.segment, e.broken = a.segment.Then(link.Drive, b.segment), !link.Passes()
	}
	return e
}
