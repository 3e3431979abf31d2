package rule

import (
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/timetable"
)

// hops has the vehicles' own tables and landings, each laid end to end.
type hops struct {
	ownCells []geo.Cost
	landings []vrp.Landing
	// MostLandings is the most that a timetable has to know of on one leg.
	MostLandings int32
}

// ownLegs says where a vehicle's tables and landings begin.
type ownLegs struct {
	costs, times, lengths, halts, lastLandings int64
	firstLanding                               int32
}

// noTable begins one that a vehicle lacks.
const noTable = -1

func (r *Rules) readHops(f *vrp.Fleet) {
	starts, known := map[*geo.Table]int64{nil: noTable}, map[*vrp.Hops]ownLegs{}
	startOf := func(table *geo.Table) int64 {
		if _, isKnown := starts[table]; !isKnown {
			starts[table] = int64(len(r.ownCells))
			r.ownCells = append(r.ownCells, table.Cells()...)
		}
		return starts[table]
	}
	for k, v := range f.Vehicles {
		h := v.Hops
		if _, isKnown := known[h]; !isKnown && h != nil {
			known[h] = ownLegs{
				costs: startOf(h.Costs), times: startOf(h.Times), lengths: startOf(h.Lengths), halts: startOf(h.Halts),
				lastLandings: startOf(h.LastLandings), firstLanding: add(&r.landings, h.Landings...).first,
			}
			counts := make([]int32, len(h.Landings))
			for at := 1; at < len(counts); at++ {
				counts[at] = counts[h.Landings[at].Before] + 1
				r.MostLandings = max(r.MostLandings, counts[at])
			}
		}
		r.Vehicles[k].own = known[h]
	}
}

// inOwn looks a leg up in a vehicle's own table, if it has that.
func (r *Rules) inOwn(table int64, from, to int32, usual geo.Cost) geo.Cost {
	if table == noTable || from|to < 0 {
		return usual
	}
	return r.ownCells[table+int64(r.Places[from])*r.columns+int64(r.Places[to])]
}

// LegOf is Leg for a vehicle. Under vrp.OwnLegs, that only bounds it from below.
func (r *Rules) LegOf(v *Vehicle, from, to int32) geo.Cost {
	if r.Has(vrp.OwnLegs) {
		return r.inOwn(v.own.costs, from, to, 0)
	}
	return r.Leg(from, to)
}

// LengthOf is Length for a vehicle.
func (r *Rules) LengthOf(v *Vehicle, from, to int32, cost geo.Cost) geo.Cost {
	if !r.hasLengths {
		return cost
	}
	return r.lengthInTable(v, from, to, cost)
}

func (r *Rules) lengthInTable(v *Vehicle, from, to int32, cost geo.Cost) geo.Cost {
	if r.Has(vrp.OwnLegs) {
		return r.inOwn(v.own.lengths, from, to, cost)
	}
	return r.Length(from, to, cost)
}

// ownDrive is Drive under vrp.OwnLegs, with the landings.
func (r *Rules) ownDrive(v *Vehicle, from, to int32, cost geo.Cost) vrp.Time {
	return Drive(r.inOwn(v.own.times, from, to, cost), v.Pace) + vrp.Time(r.inOwn(v.own.halts, from, to, 0))
}

func (r *Rules) setOwnLeg(v *Vehicle, e *Edge) geo.Cost {
	e.Leg, e.Drive = r.inOwn(v.own.costs, e.From, e.To, 0), 0
	if r.Has(vrp.TimeLimits) {
		e.Drive = r.ownDrive(v, e.From, e.To, e.Leg)
	}
	return r.inOwn(v.own.lengths, e.From, e.To, e.Leg)
}

// addLandings gives each landing a call among those of so many edges, and returns how many there are then.
//
//go:noinline
func (r *Rules) addLandings(v *Vehicle, w *View, calls []timetable.Call, count int32) int32 {
	total := count
	for k := range count {
		total += r.countLandings(v, &w.Edges[k])
	}
	to := total
	for k := count - 1; to > k+1; k-- {
		to--
		calls[to] = calls[k]
		if pickup := calls[to].Pickup; pickup != timetable.None {
			calls[to].Pickup = to
			for edge := k; edge > pickup; edge-- {
				calls[to].Pickup -= 1 + r.countLandings(v, &w.Edges[edge])
			}
		}
		to = r.splitLeg(v, &w.Edges[k], calls, to)
	}
	return total
}

func (r *Rules) lastLanding(v *Vehicle, e *Edge) int32 {
	return int32(r.inOwn(v.own.lastLandings, e.From, e.To, 0))
}

func (r *Rules) countLandings(v *Vehicle, e *Edge) (count int32) {
	for at := r.lastLanding(v, e); at > 0; at = r.landings[v.own.firstLanding+at].Before {
		count++
	}
	return count
}

// splitLeg puts the landings of an edge before its call, and returns the first of all these.
func (r *Rules) splitLeg(v *Vehicle, e *Edge, calls []timetable.Call, first int32) int32 {
	if r.lastLanding(v, e) > 0 {
		calls[first].Drive -= vrp.Time(r.inOwn(v.own.halts, e.From, e.To, 0))
	}
	for at := r.lastLanding(v, e); at > 0; at = r.landings[v.own.firstLanding+at].Before {
		landing, next := &r.landings[v.own.firstLanding+at], &calls[first]
		first--
		c := &calls[first]
		c.Drive, c.Length, c.Service = Drive(landing.Way, v.Pace), landing.Length, landing.Halt
		c.Pickup, c.Release, c.IsReload, c.IsLanding = timetable.None, next.Release, false, true
		c.Windows, c.WindowCount = r.windows[r.always.first:], r.always.count
		next.Drive -= c.Drive
		next.Length -= c.Length
		next.Release = -vrp.Forever
	}
	return first
}
