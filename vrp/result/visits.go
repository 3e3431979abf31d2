package result

import (
	"iter"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"geotour/vrp/input"
)

// Role says what a vehicle does at a visit.
type Role string

// The roles. Only Result.Path yields the last three.
const (
	Depot    Role = "depot" // also a start or an end
	Stop     Role = "stop"
	Pickup   Role = "pickup" // of a shipment
	Delivery Role = "delivery"
	Reload   Role = "reload"
	Break    Role = "break"
	Rest     Role = "rest" // overnight
	Refuel   Role = "refuel"
)

// IsBetween reports whether the role is one that follows from the order of the others, so that a plan need not say it.
func (r Role) IsBetween() bool { return r == Break || r == Rest || r == Refuel }

// Visit is a route's call at a stop, or at its start or end.
type Visit struct {
	// Row is input.NoRow for a break on the road.
	Row      int
	Role     Role
	Shipment string // its id
	Day      int    // from 1, if the result HasDays
	// Order is 0 at the start and counts the stops and reloads from 1, also on a route without a start.
	Order   int
	IsDepot bool
	// IsLanding marks a landing to refuel, which only Result.Path yields. Its Row is one of Result.Fields, and its
	// Order that of the visit before.
	IsLanding bool
	// IsOnLanding marks a break or a rest that is spent there, and has the same Row.
	IsOnLanding bool
	// Leg is the way here, and Distance the way so far.
	Leg, Distance float64
	// Arrival and Departure are minutes on the result's Clock. Between them the vehicle waits, then serves.
	Arrival, Wait, Departure float64
	// Loads are the demands served so far, this stop's included, by kind; Load is that of the first.
	// Each visit overwrites the Loads of the one before.
	Loads []float64
	Load  float64
	// Aboard is what the vehicle carries as it leaves, by kind. It is overwritten likewise.
	Aboard []float64

	// Node, in an Itemised result, names the visit as an input.GivenPlan does.
	Node int
	// Network is that of its route.
	Network int
	// OnRoad places a break that has no row.
	OnRoad *OnRoad
}

// OnRoad is a share of the way from one row to another.
type OnRoad struct {
	From, To int
	Share    float64
}

// IsAtField reports whether the visit's Row is one of Result.Fields.
func (v *Visit) IsAtField() bool { return v.IsLanding || v.IsOnLanding }

// IsServed reports whether a visit is among its route's Stops.
func (v *Visit) IsServed() bool { return v.Role == Stop || v.Role == Pickup || v.Role == Delivery }

// Nodes returns the route's stops and reloads, as an input.GivenPlan names them.
func (r *Route) Nodes() []int {
	if r.Listed == nil {
		return r.Stops
	}
	var nodes []int
	for _, v := range r.Listed {
		if !v.IsDepot {
			nodes = append(nodes, v.Node)
		}
	}
	return nodes
}

// HasReloads reports whether the route is several trips.
func (r *Route) HasReloads() bool {
	return slices.ContainsFunc(r.Listed, func(v Visit) bool { return v.Role == Reload })
}

// Walk returns the rows that a route passes: its start if it has one, its stops and reloads, and its end if it has one.
func (r *Route) Walk() []int {
	walk := make([]int, 0, len(r.Stops)+2)
	if r.Listed != nil {
		for _, v := range r.Listed {
			walk = append(walk, v.Row)
		}
		return walk
	}
	if r.Depot != input.NoRow {
		walk = append(walk, r.Depot)
	}
	walk = append(walk, r.Stops...)
	if r.End != input.NoRow {
		walk = append(walk, r.End)
	}
	return walk
}

// Visits yields a visit for each row of a route's Walk. They are made on the way, so that a result stays small.
func (r *Result) Visits(route Route) iter.Seq[Visit] { return route.inNetwork(r.visits(route)) }

func (r *Route) inNetwork(visits iter.Seq[Visit]) iter.Seq[Visit] {
	if network := r.Network; network != 0 {
		return func(yield func(Visit) bool) {
			for v := range visits {
				if v.Network = network; !yield(v) {
					return
				}
			}
		}
	}
	return visits
}

func (r *Result) visits(route Route) iter.Seq[Visit] {
	if route.Listed != nil {
		return slices.Values(route.Listed)
	}
	return func(yield func(Visit) bool) {
		loads, aboard := make([]float64, len(r.Kinds)), slices.Clone(route.Loads)
		v := Visit{
			Row: route.Depot, Role: Depot, IsDepot: true, Arrival: route.Departure, Departure: route.Departure,
			Loads: loads, Aboard: aboard,
		}
		if route.Depot != input.NoRow && !yield(v) {
			return
		}
		last := len(route.Stops)
		for k, row := range route.Stops {
			v = Visit{
				Row: row, Role: Stop, Order: k + 1, Leg: route.Legs[k], Distance: v.Distance + route.Legs[k],
				Loads: loads, Aboard: aboard,
			}
			if v.Order == last && route.End == input.NoRow {
				v.Distance = route.Length
			}
			if copy(loads, route.Served[k*len(loads):]) > 0 {
				v.Load = loads[0]
			}
			for kind, served := range loads {
				aboard[kind] = denoised(route.Loads[kind] - served)
			}
			if route.Times != nil {
				v.Arrival, v.Wait, v.Departure = route.Times[k].Arrival, route.Times[k].Wait, route.Times[k].Departure
			}
			if !yield(v) {
				return
			}
		}
		if route.End != input.NoRow {
			yield(Visit{
				Row: route.End, Role: Depot, Order: last + 1, IsDepot: true, Leg: route.Legs[last],
				Distance: route.Length, Arrival: route.Return, Departure: route.Return,
				Loads: loads, Load: v.Load, Aboard: aboard,
			})
		}
	}
}

// Path is Visits with the landings to refuel, the breaks and the rests between them. Each leg then belongs to the first
// of those at its end, and a visit's Arrival and Wait are from the end of any pause before its service.
func (r *Result) Path(route Route) iter.Seq[Visit] { return route.inNetwork(r.path(route)) }

func (r *Result) path(route Route) iter.Seq[Visit] {
	if route.Landings == 0 && route.Pauses == nil {
		return r.visits(route)
	}
	return func(yield func(Visit) bool) {
		var last Visit
		at, pauses := 0, route.Pauses
		isNext := func(hasArrived bool) bool {
			return len(pauses) > 0 && pauses[0].Before == at && pauses[0].HasArrived == hasArrived
		}
		for v := range r.Visits(route) {
			for ; isNext(false); pauses = pauses[1:] {
				if last = pauses[0].Visit; !yield(last) {
					return
				}
			}
			if route.Landings > 0 && len(route.Hops[at].Landings) > 0 {
				if !route.Hops[at].each(last, v.reachedBefore(pauses, at), yield) {
					return
				}
				v.Leg = route.Hops[at].LastLeg
			}
			for ; isNext(true); pauses = pauses[1:] {
				pause := pauses[0].Visit
				pause.Leg, v.Leg = v.Leg, 0
				v.Arrival, v.Wait = pause.Departure, max(denoised(v.Arrival+v.Wait-pause.Departure), 0)
				if !yield(pause) {
					return
				}
			}
			if !yield(v) {
				return
			}
			at++
			last = v
			last.Loads, last.Aboard = slices.Clone(v.Loads), slices.Clone(v.Aboard)
		}
	}
}

// reachedBefore gives the visit, which is at that place of its route, the day on which the vehicle arrives.
func (v *Visit) reachedBefore(pauses []Pause, at int) Visit {
	reached := *v
	if len(pauses) > 0 && pauses[0].Before == at {
		reached.Day = pauses[0].Day
	}
	return reached
}

// each yields the landings between two visits, and any pauses there. Unless they have times, it shares the time in
// the air out by the lengths.
func (h Hop) each(from, to Visit, yield func(Visit) bool) bool {
	const aboveZero = 1e-300
	inAir := to.Arrival - from.Departure
	for _, landing := range h.Landings {
		inAir -= landing.Minutes
	}
	var flown, onGround float64
	for _, landing := range h.Landings {
		flown += landing.Leg
		arrival := from.Departure + onGround + inAir*flown/max(to.Leg, flown, aboveZero)
		onGround += landing.Minutes
		visits := landing.Visits
		if visits == nil {
			visits = []Visit{{Role: Refuel, Day: to.Day, Arrival: arrival, Departure: arrival + landing.Minutes}}
		}
		for k, v := range visits {
			v.Row, v.Order, v.Distance = landing.Row, from.Order, from.Distance+flown
			v.IsLanding, v.IsOnLanding = v.Role == Refuel, v.Role != Refuel
			v.Loads, v.Load, v.Aboard = from.Loads, from.Load, from.Aboard
			if k == 0 {
				v.Leg = landing.Leg
			}
			if !yield(v) {
				return false
			}
		}
	}
	return true
}

func (v *Visit) isAt(other Visit) bool {
	return v.Row == other.Row && v.IsAtField() == other.IsAtField()
}

// pointOnRoad goes by the length as drawn.
func (r *Result) pointOnRoad(at OnRoad, network int) (_ orb.Point, known bool) {
	in := r.Input
	if in.Points == nil || in.IsMissing(at.From) || in.IsMissing(at.To) {
		return orb.Point{}, false
	}
	way := []orb.Point{in.Points[at.From], in.Points[at.To]}
	if r.Way != nil {
		way = r.Way(Visit{Row: at.From, Network: network}, Visit{Row: at.To})
	}
	line := r.Metric.Line(way)
	left := at.Share * planar.Length(line)
	for _, part := range line {
		for k, to := range part[1:] {
			from := part[k]
			if length := planar.Distance(from, to); left < length {
				return orb.Point{from[0] + (to[0]-from[0])*left/length, from[1] + (to[1]-from[1])*left/length}, true
			}
			left -= planar.Distance(from, to)
		}
	}
	return in.Points[at.To], true
}

// Source returns the table that has a visit's row.
func (r *Result) Source(v Visit) *input.Input {
	if v.IsAtField() {
		return r.Fields
	}
	return r.Input
}

// Line returns a route as it is drawn, from its start to its end; nil if the stops have no points. A route
// of one stop and no leg has a line of no length. Stops without a position are passed over.
func (r *Result) Line(route Route) orb.MultiLineString {
	if r.Input.Points == nil {
		return nil
	}
	var last Visit
	path, drawn := make([]orb.Point, 0, len(route.Stops)+2), 0
	for v := range r.Path(route) {
		switch source := r.Source(v); {
		case v.Role == Break, v.Role == Rest, source.IsMissing(v.Row), drawn > 0 && v.isAt(last):
			continue
		case r.Way == nil || drawn == 0:
			path = append(path, source.Points[v.Row])
		default:
			path = append(path[:max(len(path)-1, 0)], r.pointsOf(last, v)...)
		}
		last = v
		drawn++
	}
	switch {
	case drawn == 0:
		return nil
	case drawn == 1 && r.Way != nil:
		path = r.Way(last, last)
	case drawn == 1:
		path = append(path, path[0])
	}
	return r.Metric.Line(path)
}
