package richvrp

import (
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/tariff"
)

// The rules are enforced in this file and nowhere else in the search. Kernel twin: fleet_rules.cuh.

// span sums up the times of a run of places. Begun at t, which must not be after latest, the run ends at
// max(t + work, ready). Where time rules nothing out, all spans are zero.
type span struct{ work, ready, latest vrp.Time }

// then returns the span of a, a drive and b.
func (a *span) then(drive vrp.Time, b *span) span {
	return span{a.work + drive + b.work, max(a.ready+drive+b.work, b.ready), min(a.latest, b.latest-drive-a.work)}
}

func (a *span) reaches(drive vrp.Time, b *span) bool { return a.ready+drive <= b.latest }

// duration is that of a whole route which leaves as late as it may.
func (a *span) duration() vrp.Time { return max(a.work, a.ready-a.latest) }

// vehicle is a vrp.Vehicle with the model's places and kinds of load, and with every limit set.
type vehicle struct {
	start, end      int32
	count, maxStops int32
	maxLength       geo.Cost
	maxDuration     vrp.Time
	pace, rate      float64
	fixed           geo.Cost
	leaving, ending span
	capacity        [vrp.MaxKinds]vrp.Load
}

func (v *vehicle) drive(steps geo.Cost) vrp.Time { return vrp.Time(tariff.Drive(steps, v.pace)) }

func (v *vehicle) price(cost geo.Cost) geo.Cost { return tariff.Price(cost, v.fixed, v.rate) }

// use is what some stops and legs take of a vehicle.
type use struct {
	stops        int64
	cost, length geo.Cost
	load         [vrp.MaxKinds]vrp.Load
}

// gap is a leg of a route, with all that is needed to judge a stop put into it.
type gap struct {
	from, to      int32 // places
	leg           geo.Cost
	drive         vrp.Time
	before, after span // of the route up to from, and from to on
}

func (m *model) addStop(u *use, stop int32) {
	u.stops++
	for kind := range m.kinds {
		u.load[kind] += m.demand[stop*m.kinds+kind]
	}
}

// addUse adds another use so many times.
func (m *model) addUse(u, other *use, times int64) {
	u.stops, u.cost, u.length = u.stops+times*other.stops, u.cost+geo.Cost(times)*other.cost, u.length+geo.Cost(times)*other.length
	for kind := range m.kinds {
		u.load[kind] += vrp.Load(times) * other.load[kind]
	}
}

// addLeg sets a gap's leg and drive from its places, and adds them to a use.
func (m *model) addLeg(u *use, v *vehicle, g *gap) {
	g.leg = m.leg(g.from, g.to)
	u.cost, u.length = u.cost+g.leg, u.length+m.inTable(m.lengths, g.from, g.to, g.leg)
	if m.timed {
		g.drive = v.drive(m.inTable(m.times, g.from, g.to, g.leg))
	}
}

// isOverloaded reports whether stops have to go, whatever their order.
func (m *model) isOverloaded(v *vehicle, u *use) bool {
	for kind := range m.kinds {
		if u.load[kind] > v.capacity[kind] {
			return true
		}
	}
	return u.stops > int64(v.maxStops)
}

// allows reports whether a route keeps the limits on its sums, given any one of its gaps.
func (m *model) allows(v *vehicle, u *use, g *gap) bool {
	if m.isOverloaded(v, u) || u.length > v.maxLength {
		return false
	}
	whole := g.before.then(g.drive, &g.after)
	return !m.timed || whole.duration() <= v.maxDuration
}

// passes reports whether a gap can be travelled, and in time.
func (m *model) passes(g *gap) bool {
	return g.leg < geo.Unreachable && (!m.timed || g.before.reaches(g.drive, &g.after))
}

// hasRoom reports whether a route can carry one more stop.
func (m *model) hasRoom(v *vehicle, u *use, stop int32) bool {
	for kind := range m.kinds {
		if u.load[kind]+m.demand[stop*m.kinds+kind] > v.capacity[kind] {
			return false
		}
	}
	return u.stops < int64(v.maxStops)
}

// mayFit rules out most gaps for a visit before any leg is measured.
func (g *gap) mayFit(visit *span) bool {
	return (visit.latest-g.before.ready)|(g.after.latest-visit.ready) >= 0
}

// fits reports whether a route that has room for a stop can take it into a gap, by legs of these costs.
func (m *model) fits(v *vehicle, u *use, g *gap, stop int32, in, on geo.Cost) bool {
	longer := m.inTable(m.lengths, g.from, stop, in) + m.inTable(m.lengths, stop, g.to, on) - m.inTable(m.lengths, g.from, g.to, g.leg)
	if max(in, on) >= geo.Unreachable || u.length+longer > v.maxLength {
		return false
	}
	if !m.timed {
		return true
	}
	visit := &m.facts[stop].visit
	driveIn, driveOn := v.drive(m.inTable(m.times, g.from, stop, in)), v.drive(m.inTable(m.times, stop, g.to, on))
	visited := g.before.then(driveIn, visit)
	whole := visited.then(driveOn, &g.after)
	return g.before.reaches(driveIn, visit) && visited.reaches(driveOn, &g.after) && whole.duration() <= v.maxDuration
}

// driveRounding is that of the three drives that a detour changes.
const driveRounding = 2

// detourBound returns a cost from which on no detour to a visit fits into a route, given any one of its gaps.
// It only saves work, and has no twin.
func (m *model) detourBound(v *vehicle, u *use, g *gap, visit *span) geo.Cost {
	bound := geo.Cost(noLimit)
	if m.lengths == nil {
		bound = v.maxLength - u.length + 1
	}
	if m.timed && m.times == nil && v.pace > 0 {
		work := g.before.work + g.drive + g.after.work + visit.work
		spare := max(min(v.maxDuration, v.ending.latest-v.leaving.ready)-work, 0) + driveRounding
		bound = min(bound, geo.Cost(min(float64(spare)/v.pace*1.000001, noLimit))+1)
	}
	return bound
}

// emptyGap is that of a vehicle which stays at home.
func (v *vehicle) emptyGap() gap {
	return gap{from: v.start, to: v.end, before: v.leaving, after: v.ending}
}

// alone returns the cost of a trip to one stop, and whether that keeps the rules.
func (m *model) alone(v *vehicle, stop int32) (geo.Cost, bool) {
	var none use
	g, in, on := v.emptyGap(), m.leg(v.start, stop), m.leg(stop, v.end)
	none.length = m.inTable(m.lengths, g.from, g.to, 0) // which fits takes off again
	return in + on, m.hasRoom(v, &none, stop) && m.fits(v, &none, &g, stop, in, on)
}
