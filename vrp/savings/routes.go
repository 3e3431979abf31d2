package savings

import (
	"cmp"
	"math"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/hugepage"
	"geotour/vrp"
)

// The roles in which a stop can still be joined. With symmetric costs an end has both.
//
//kernel:share
const (
	tail uint8 = 1 << iota
	head
)

// noDepotLeg stands in for an unreachable leg from or to the depot. It is dearer than any real leg, so
// such a stop is joined first and moves inside a route.
const noDepotLeg = 2 * geo.MaxCost

// end is a route as seen from one of its two end stops.
type end struct {
	load   vrp.Load
	booked geo.Cost // the greatest length that the route or its parts have had: a refused pair stays refused
	stops  int32
	other  int32 // the stop at the other end; inside once this stop is no end
}

const inside = -1

// route adds the true length to an end.
//
//kernel:share
type route struct {
	end
	length geo.Cost
}

// limits is vrp.Limits with absent limits out of reach.
//
//kernel:share
type limits struct {
	load   vrp.Load
	length geo.Cost
	stops  int64
}

// allow reports whether two routes fit together when joining them saves so much. Kernel twin: allow.
func (l *limits) allow(a, b *end, saving geo.Cost) bool {
	return a.load+b.load <= l.load && int64(a.stops+b.stops) <= l.stops && a.booked+b.booked-saving <= l.length
}

// routes is the plan while it is being joined. All its slices are by place.
type routes struct {
	problem   *vrp.Problem
	limits    limits
	symmetric bool
	floor     geo.Cost // the lowest saving worth a join
	lightest  vrp.Load

	out, back []geo.Cost // from and to the depot
	roles     []uint8    // 0 for places that can take no further join
	ends      []route
	links     []int32 // the two neighbours, xor-ed
	count     int     // of routes
	unserved  []vrp.Unserved
}

// depotLegs returns each place's cost from the depot and back to it.
func depotLegs(run *backend.Run, p *vrp.Problem) (out, back []geo.Cost) {
	run.Stage("shuttle trips", run.Host())
	out = hugepage.Make[geo.Cost](p.Costs.Len())
	run.Loop(len(out), func(lo, hi int) {
		p.Costs.Row(p.Depot, lo, out[lo:hi])
		for stop := lo; stop < hi; stop++ {
			out[stop] = min(out[stop], noDepotLeg)
		}
	})
	if p.Costs.Symmetric() {
		return out, out
	}
	back = make([]geo.Cost, len(out))
	for stop := range back {
		back[stop] = min(p.Costs.Cost(stop, p.Depot), noDepotLeg)
	}
	return out, back
}

// shuttleTrips gives each stop its own trip from the depot.
func shuttleTrips(run *backend.Run, p *vrp.Problem, out, back []geo.Cost) (*routes, error) {
	run.Stage("shuttle trips", run.Host())
	const none = math.MaxInt64
	r := &routes{
		problem: p, symmetric: p.Costs.Symmetric(), floor: lowestSaving, out: out, back: back,
		roles: make([]uint8, len(out)), ends: hugepage.Make[route](len(out)), links: hugepage.Make[int32](len(out)),
		limits: limits{
			load: cmp.Or(p.Limits.Capacity, none), length: cmp.Or(p.Limits.MaxLength, none),
			stops: cmp.Or(int64(p.Limits.MaxStops), none),
		},
	}
	if p.Limits.Any() {
		r.floor = 1
	}
	run.Loop(len(r.ends), func(lo, hi int) {
		for stop := lo; stop < hi; stop++ {
			r.startTrip(stop)
		}
	})
	if err := run.Err(); err != nil {
		return nil, err
	}
	r.lightest = none
	for stop, role := range r.roles {
		if role != 0 {
			r.count++
			r.lightest = min(r.lightest, p.DemandOf(stop))
		} else if stop != p.Depot {
			r.unserved = append(r.unserved, vrp.Unserved{Stop: int32(stop), Reason: p.Obstacle(stop, r.trip(stop))})
		}
	}
	return r, nil
}

func (r *routes) startTrip(stop int) {
	p := r.problem
	length := r.out[stop] + r.back[stop]
	r.ends[stop].other = inside
	if stop != p.Depot && p.Obstacle(stop, r.trip(stop)) == vrp.None {
		r.roles[stop] = tail | head
		alone := end{load: p.DemandOf(stop), booked: length, stops: 1, other: int32(stop)}
		r.ends[stop] = route{end: alone, length: length}
	}
}

// trip returns the cost from the depot to a stop and back.
func (r *routes) trip(stop int) geo.Cost {
	if max(r.out[stop], r.back[stop]) == noDepotLeg {
		return geo.Unreachable
	}
	return r.out[stop] + r.back[stop]
}

// joinable reports whether the pair can be joined now. Once false, it stays so. Kernel twin: joinable.
func (r *routes) joinable(p pair) bool {
	if r.roles[p.i]&tail == 0 || r.roles[p.j]&head == 0 {
		return false
	}
	a, b := &r.ends[p.i].end, &r.ends[p.j].end
	return a.other != p.j && r.limits.allow(a, b, p.saving)
}

// try joins the pair if it can be.
func (r *routes) try(p pair) {
	if !r.joinable(p) {
		return
	}
	a, b := &r.ends[p.i], &r.ends[p.j]
	first, last := a.other, b.other
	load, stops := a.load+b.load, a.stops+b.stops
	booked, length := max(a.booked, b.booked, a.booked+b.booked-p.saving), a.length+b.length-p.saving
	r.roles[p.i], r.roles[p.j] = 0, 0
	a.other, b.other = inside, inside
	r.ends[first] = route{end: end{load: load, booked: booked, stops: stops, other: last}, length: length}
	r.ends[last] = route{end: end{load: load, booked: booked, stops: stops, other: first}, length: length}
	switch {
	case !r.symmetric:
		r.roles[first], r.roles[last] = head, tail
	case load > r.limits.load-r.lightest || int64(stops) == r.limits.stops:
		r.roles[first], r.roles[last] = 0, 0
	default:
		r.roles[first], r.roles[last] = tail|head, tail|head
	}
	depot := int32(r.problem.Depot)
	r.links[p.i] ^= depot ^ p.j
	r.links[p.j] ^= depot ^ p.i
	r.count--
}
