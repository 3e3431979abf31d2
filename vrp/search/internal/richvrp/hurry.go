package richvrp

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/kd"
	"geotour/vrp"
	"geotour/vrp/internal/neighbours"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/sisr"
)

const (
	// The seconds that a pass of savings takes, rounded up: for each end on one thread, and shared by all threads for
	// each end, or for each pair of ends in a table or with windows.
	serialPerEnd, sharedPerEnd, sharedPerPair = 5e-6, 25e-6, 60e-9
	// Otherwise a pass is never hurried below hurriedFrom ends, or one in hurriedShare of the stops. That would gain
	// little, and the last joins decide whether the vehicles are enough.
	hurriedFrom, hurriedShare = 4000, 16
	// In a hurry, lists and pairs are so short.
	listedInHurry, pairedInHurry = 8, 6
	// With windows, a hurried pass compares about so many pairs, in blocks of at least so many ends.
	comparedInHurry, smallestBlock = 1 << 20, 64
	// Past the deadline, it compares so many.
	comparedWhenLate = 1 << 18
	// cutBisections seek the lowest cap for which the vehicles are enough.
	cutBisections = 12
)

// mustHurry reports whether a pass of savings over so many ends of so many stops would end after the deadline. Its
// lists compare all pairs of up to so many ends.
func mustHurry(run *backend.Run, deadline time.Time, ends, stops, mostPaired int) bool {
	count, worthIt := float64(ends), ends >= max(hurriedFrom, stops/hurriedShare)
	shared := count * sharedPerEnd
	if mostPaired > 0 {
		paired := float64(min(ends, mostPaired)) // now or in a later pass
		shared, worthIt = shared+paired*paired*sharedPerPair, ends*ends > comparedInHurry
	}
	seconds := count*serialPerEnd + shared/float64(run.Threads())
	return !deadline.IsZero() && worthIt && time.Until(deadline).Seconds() < seconds
}

// mostPaired returns up to how many ends the lists of a problem compare all pairs.
func mostPaired(p *vrp.Problem) int {
	if _, isTable := p.Costs.(*geo.Table); isTable {
		return geo.MaxPlaces
	}
	if p.Fleet.Windows != nil {
		return pairedUpTo
	}
	return 0
}

// listForStart lists the nearest stops. In a large table it turns to hurrying after a share of the time, as the search
// across gaps may need the rest.
func (m *model) listForStart(run *backend.Run, hurried bool) (err error) {
	late, stops := never, m.AllStops()
	if !hurried && m.Table != nil && len(stops)*len(stops) > comparedInHurry && !m.deadline.IsZero() {
		late = after(time.Now().Add(time.Until(m.deadline) / fillingShare))
	}
	m.Nearest, err = m.listNearest(run, stops, hurried, late)
	if m.Nearest == nil && err == nil {
		m.Nearest, err = m.listNearest(run, stops, true, never)
	}
	return err
}

// sortByPosition brings those numbers together whose sites are near.
func sortByPosition(run *backend.Run, numbers []int32, siteOf func(number int) geodesy.Site) {
	entries := make([]kd.Entry, len(numbers))
	for k, number := range numbers {
		site := siteOf(int(number))
		entries[k] = kd.Entry{At: [3]float64(site[:3]), Place: number}
	}
	kd.New(entries, func(n int, body func(k int)) { run.For(n, 1, func(_, k, _ int) { body(k) }) })
	for k := range numbers {
		numbers[k] = entries[k].Place
	}
}

// nearestInBlocks lists for each of some stops the indices of the least remote among a block of those round it.
func (m *model) nearestInBlocks(run *backend.Run, stops []int32) ([]int32, error) {
	order, flat := numbersUpTo(int32(len(stops))), make([]int32, len(stops)*listedInHurry)
	sortByPosition(run, order, func(k int) geodesy.Site { return m.Estimate.Places[stops[k]] })
	compared := comparedInHurry
	if after(m.deadline)() {
		compared = comparedWhenLate
	}
	for block := range slices.Chunk(order, max(compared/len(stops), smallestBlock)) {
		remoteness := func(i, j int) geo.Cost { return m.remoteness(stops[block[i]], stops[block[j]]) }
		lists, err := neighbours.ByCost(run, len(block), listedInHurry, remoteness, never)
		if err != nil {
			return nil, err
		}
		for at, other := range lists {
			if other != neighbours.None {
				other = block[other]
			}
			flat[int(block[at/listedInHurry])*listedInHurry+at%listedInHurry] = other
		}
	}
	return flat, nil
}

// evenedOut balances a plan in one go, by cutting its routes into pieces for the idle vehicles.
func evenedOut(run *backend.Run, m *model, p *sisr.Plan) *sisr.Plan {
	routes := p.List()
	lo, hi := geo.Cost(0), p.Score.Longest
	for range cutBisections {
		if middle := (lo + hi) / 2; m.cut(routes, p.Idle, middle) == nil {
			lo = middle
		} else {
			hi = middle
		}
	}
	d := sisr.NewFilling(m.Model, nil)
	pieces := slices.DeleteFunc(m.cut(routes, p.Idle, hi), func(r vrp.Route) bool { return !d.Lay(0, r) })
	if even := filled(run, m, pieces, nil); even.Score.Beats(p.Score) {
		return even
	}
	return p
}

// cut returns pieces of the routes that have one stop or cost up to longest, or nil if the idle vehicles are too few.
func (m *model) cut(routes []vrp.Route, idle []int32, longest geo.Cost) (pieces []vrp.Route) {
	idle, firstIdle := slices.Clone(idle), 0
	for _, r := range routes {
		for rest, vehicle := r.Stops, r.Vehicle; ; idle[vehicle]-- {
			count := m.within(&m.Vehicles[vehicle], rest, longest)
			pieces = append(pieces, vrp.Route{Stops: rest[:count], Vehicle: vehicle})
			rest = rest[count:]
			if len(rest) == 0 {
				break
			}
			for firstIdle < len(idle) && idle[firstIdle] == 0 {
				firstIdle++
			}
			if firstIdle == len(idle) {
				return nil
			}
			if idle[vehicle] == 0 {
				vehicle = firstIdle
			}
		}
	}
	return pieces
}

// within returns how many of some stops a vehicle can take in turn at a cost of up to longest, but one at least.
func (m *model) within(v *rule.Vehicle, stops []int32, longest geo.Cost) int {
	cost := m.Leg(v.Start, stops[0])
	for k := 1; k < len(stops); k++ {
		cost += m.Leg(stops[k-1], stops[k])
		if cost+m.Leg(stops[k], v.End) > longest {
			return k
		}
	}
	return len(stops)
}
