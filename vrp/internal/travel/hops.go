package travel

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/refuel"
	"geotour/vrp"
	"geotour/vrp/internal/calendar"
)

// flying returns the kinds of vehicle that could fly a hop.
func (f *Fleet) flying(from, to int) uint64 {
	if f.Callers == nil {
		return 0
	}
	return f.Callers[from] & f.Callers[to]
}

// mixes returns all that flying does, falling.
func (f *Fleet) mixes() []uint64 {
	all, distinct := []uint64{f.flying(0, 0)}, slices.Compact(slices.Sorted(slices.Values(f.Callers)))
	for _, from := range distinct {
		for _, to := range distinct {
			all = append(all, from&to)
		}
	}
	slices.Sort(all)
	slices.Reverse(all)
	return slices.Compact(all)
}

// fillHops takes each hop from the network of the vehicles that could fly it.
func (l *Legs) fillHops(run *backend.Run) error {
	w, p := l.ways, l.Places
	if err := w.measureLegs(run); err != nil {
		return err
	}
	var all hops
	l.networks = map[uint64]*refuel.Network{}
	for _, mix := range l.fleet.mixes() {
		network, err := w.link(run, func(field int) bool { return mix == 0 || l.fleet.Landers[field]&mix == mix })
		if err != nil {
			return err
		}
		its, err := l.hopsIn(run, network)
		if err != nil {
			return err
		}
		if l.networks[mix] = network; w.network == nil {
			w.network, all = network, its
			continue
		}
		for k, table := range all {
			if table != nil {
				all[k] = mixedWith(table, its[k], func(from, to int) bool { return l.fleet.flying(from, to) == mix })
			}
		}
	}
	p.Table, p.Times, p.Halts = all[0], all[1], all[2]
	return nil
}

// mixedWith overwrites some legs of a table with those of another.
func mixedWith(table, other *geo.Table, takes func(from, to int) bool) *geo.Table {
	n, cells := table.Len(), table.Cells()
	for at, cost := range other.Cells() {
		if takes(at/n, at%n) {
			cells[at] = cost
		}
	}
	return geo.FilledTable(n, cells, table.Scale(), false)
}

// hops are tables of their lengths, and of what they may take beside: the travel times of the cost table, and the
// landings.
type hops [3]*geo.Table

func (l *Legs) hopsIn(run *backend.Run, network *refuel.Network) (h hops, err error) {
	p := l.Places
	if h[0], err = network.Table(run); err != nil {
		return h, err
	}
	if legs := p.Times; legs != nil {
		sums, err := network.Sums(run, func(from, to int, _ bool) geo.Cost { return legs.Cost(from, to) })
		if err != nil {
			return h, err
		}
		h[1] = geo.FilledTable(p.Len(), sums, legs.Scale(), false)
	}
	if !l.fleet.HasHalts() {
		return h, nil
	}
	sums, err := network.Sums(run, func(from, _ int, hasLanded bool) geo.Cost {
		if !hasLanded {
			return 0
		}
		return geo.Cost(l.haltAt(from))
	})
	if err == nil {
		h[2] = geo.FilledTable(p.Len(), sums, calendar.Steps, false)
	}
	return h, err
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
