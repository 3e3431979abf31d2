package travel

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/refuel"
	"geotour/vrp"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/site"
)

// Kind is the vehicles that fly the same hops.
type Kind struct {
	// Calls says by place where they may call, and Lands by field where they may land. Both are nil for anywhere.
	Calls, Lands []bool
	// Reach, if not 0, is the longest leg that their hours allow, in the unit of the results.
	Reach float64
	// Pauses says that they may spend a break or a night at a landing.
	Pauses bool
}

func allows(marks []bool, at int) bool { return marks == nil || marks[at] }

func (k *Kind) mayFly(from, to int) bool { return allows(k.Calls, from) && allows(k.Calls, to) }

func (k *Kind) fliesLike(other Kind) bool {
	return slices.Equal(k.Lands, other.Lands) && k.Reach == other.Reach && k.Pauses == other.Pauses
}

// fillHops works out the hops of each kind of vehicle. The places get the shortest of those, and keep them all unless
// these will do for every kind.
func (l *Legs) fillHops(run *backend.Run) error {
	w, kinds := l.ways, l.fleet.Kinds
	if err := w.measureLegs(run); err != nil {
		return err
	}
	own := make([]*site.Tables, len(kinds))
	w.kinds, w.networks, l.flown = kinds, make([]*refuel.Network, len(kinds)), make([]*refuel.Network, len(kinds))
	for k := range kinds {
		var err error
		if like := slices.IndexFunc(kinds[:k], kinds[k].fliesLike); like >= 0 {
			own[k], w.networks[k], l.flown[k] = own[like], w.networks[like], l.flown[like]
		} else if own[k], err = l.hopsOf(run, k); err != nil {
			return err
		}
	}
	w.network = w.networks[0]
	toOneScale(own)
	shortest, doForAll, err := shortestOf(run, kinds, own)
	if err != nil {
		return err
	}
	l.Places.Table, l.Places.Times, l.Places.Halts = shortest.Table, shortest.Times, shortest.Halts
	if doForAll && !slices.ContainsFunc(own, func(t *site.Tables) bool { return t.LastLandings != nil }) {
		return nil
	}
	l.Places.OfKinds = own
	var bytes uint64
	for k, t := range own {
		if slices.Index(own, t) == k {
			bytes += t.Bytes()
		}
	}
	return run.ClaimMemory("the search's copy of each vehicle's hops", bytes)
}

// hopsOf keeps to legs within a kind's reach. Where it cannot, the hop is one that the rules will refuse for its hours.
func (l *Legs) hopsOf(run *backend.Run, k int) (t *site.Tables, err error) {
	w, kind := l.ways, &l.fleet.Kinds[k]
	if w.networks[k], err = w.link(run, kind.Lands, w.options.LegRange); err != nil {
		return nil, err
	}
	l.flown[k] = w.networks[k]
	if t, err = l.hopsIn(run, w.networks[k]); err != nil {
		return nil, err
	}
	if kind.Reach*w.perUnit() >= 1 {
		if l.flown[k], err = w.link(run, kind.Lands, kind.Reach); err != nil {
			return nil, err
		}
		near, err := l.hopsIn(run, l.flown[k])
		if err != nil {
			return nil, err
		}
		toOneScale([]*site.Tables{t, near})
		for at, cost := range near.Table.Cells() {
			if cost < geo.Unreachable {
				copyLeg(t, near, at)
			}
		}
		t = remade(t, func(cells []geo.Cost) []geo.Cost { return cells })
	}
	if kind.Pauses {
		err = l.listLandings(run, l.flown[k], t)
	}
	return t, err
}

// toOneScale gives all lengths the coarsest steps that any have.
func toOneScale(all []*site.Tables) {
	scale := math.Inf(1)
	for _, t := range all {
		scale = min(scale, t.Table.Scale())
	}
	for _, t := range all {
		divisor, cells := geo.Cost(math.Round(t.Table.Scale()/scale)), t.Table.Cells()
		if divisor == 1 {
			continue
		}
		for at, cost := range cells {
			if cost < geo.Unreachable {
				cells[at] = (cost + divisor/2) / divisor
			}
		}
		for k := range t.Landings {
			t.Landings[k].Length /= divisor
		}
		t.Table = geo.FilledTable(t.Table.Len(), cells, scale, false)
	}
}

func measures(t *site.Tables) [3]*geo.Table { return [...]*geo.Table{t.Table, t.Times, t.Halts} }

func copyLeg(to, from *site.Tables, at int) {
	for k, table := range measures(to) {
		if table != nil {
			table.Cells()[at] = measures(from)[k].Cells()[at]
		}
	}
}

// remade returns new tables, which know whether they are symmetric.
func remade(t *site.Tables, cellsOf func([]geo.Cost) []geo.Cost) *site.Tables {
	all := measures(t)
	for k, table := range all {
		if table != nil {
			all[k] = geo.FilledTable(table.Len(), cellsOf(table.Cells()), table.Scale(), false)
		}
	}
	return &site.Tables{Table: all[0], Times: all[1], Halts: all[2]}
}

// shortestOf takes each measure of each hop from the best of the kinds that may fly it, or of all if none may.
func shortestOf(run *backend.Run, kinds []Kind, own []*site.Tables) (t *site.Tables, doForAll bool, err error) {
	if !slices.ContainsFunc(own, func(t *site.Tables) bool { return t != own[0] }) {
		return own[0], true, nil
	}
	if err := run.ClaimMemory("the table of the shortest hops", own[0].Bytes()); err != nil {
		return nil, false, err
	}
	t, doForAll = remade(own[0], slices.Clone), true
	n := t.Table.Len()
	for m, table := range measures(t) {
		for at := 0; table != nil && at < n*n && (at%n > 0 || !run.Cancelled()); at++ {
			ofAll, least, most := geo.Unreachable, geo.Cost(vrp.Unlimited), geo.Cost(0)
			for k := range kinds {
				cost := measures(own[k])[m].Cells()[at]
				if ofAll = min(ofAll, cost); kinds[k].mayFly(at/n, at%n) {
					least, most = min(least, cost), max(most, cost)
				}
			}
			doForAll = doForAll && least >= most
			if least == vrp.Unlimited {
				least = ofAll
			}
			table.Cells()[at] = least
		}
	}
	return remade(t, func(cells []geo.Cost) []geo.Cost { return cells }), doForAll, run.Err()
}

// hopsIn returns the lengths of a network's hops, and what they may take beside: the travel times of the cost table,
// and the landings.
func (l *Legs) hopsIn(run *backend.Run, network *refuel.Network) (t *site.Tables, err error) {
	p, t := l.Places, &site.Tables{}
	if t.Table, err = network.Table(run); err != nil {
		return nil, err
	}
	if legs := p.Times; legs != nil {
		sums, err := network.Sums(run, func(from, to int, _ bool) geo.Cost { return legs.Cost(from, to) })
		if err != nil {
			return nil, err
		}
		t.Times = geo.FilledTable(p.Len(), sums, legs.Scale(), false)
	}
	if !l.fleet.HasHalts() {
		return t, nil
	}
	sums, err := network.Sums(run, func(from, _ int, hasLanded bool) geo.Cost {
		if !hasLanded {
			return 0
		}
		return geo.Cost(l.haltAt(from))
	})
	if err == nil {
		t.Halts = geo.FilledTable(p.Len(), sums, calendar.Steps, false)
	}
	return t, err
}

// listLandings adds them to the tables of a network's hops, if there are any.
func (l *Legs) listLandings(run *backend.Run, network *refuel.Network, t *site.Tables) error {
	links, last, err := network.Chains(run)
	count := 1 // as the index 0 stands for none
	for _, from := range links {
		count += len(from)
	}
	if err != nil || count == 1 {
		return err
	}
	bytes := uint64(count) * uint64(unsafe.Sizeof(vrp.Landing{}))
	if err := run.ClaimMemory("the landings of the hops", bytes); err != nil {
		return err
	}
	direct, n := l.ways.direct, len(links)
	t.Landings = make([]vrp.Landing, 1, count)
	for source, from := range links {
		first := len(t.Landings)
		for _, link := range from {
			before, node, to := 0, source, int(link.Node)
			if link.Before >= 0 {
				before, node = first+int(link.Before), int(from[link.Before].Node)
			}
			landing := t.Landings[before]
			landing.Before, landing.Halt = int32(before), l.haltAt(to)
			landing.Length += geo.Cost(float64(direct.Cost(node, to)) * (t.Table.Scale() / direct.Scale()))
			if times := l.Places.Times; times != nil {
				landing.Way += times.Cost(node, to)
			}
			t.Landings = append(t.Landings, landing)
		}
		for at := source * n; at < (source+1)*n; at++ {
			if last[at]++; last[at] > 0 {
				last[at] += geo.Cost(first - 1)
			}
		}
	}
	t.LastLandings = geo.FilledTable(n, last, 1, false)
	return nil
}

// HasHalts reports whether a landing to refuel takes time.
func (f *Fleet) HasHalts() bool { return cmp.Or(f.Landing, cmp.Or(f.LandingAt...)) > 0 }

// haltAt returns how long a landing at a node takes.
func (l *Legs) haltAt(node int) vrp.Time {
	if l.fleet.LandingAt != nil {
		return l.fleet.LandingAt[node-l.ways.places]
	}
	return l.fleet.Landing
}
