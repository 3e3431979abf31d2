package savings

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// The roles in which a stop can still be joined. With symmetric costs an end has both.
const (
	tail uint8 = 1 << iota
	head
)

// noDepotLeg stands in for an unreachable leg from or to the depot. It is dearer than any real leg, so
// such a stop is joined first and moves inside a route.
const noDepotLeg = 2 * geo.MaxCost

// end is a route as seen from one of its two end stops. Kernel twin: End.
type end struct {
	load   vrp.Load
	booked geo.Cost // the greatest length that the route or its parts have had: a refused pair stays refused
	stops  int32
	other  int32 // the stop at the other end; inside once this stop is no end
}

const inside = -1

// limits is vrp.Limits with absent limits out of reach. Kernel twin: Limits.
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
	ends      []end
	lengths   []geo.Cost // true lengths, at the ends
	links     []int32    // the two neighbours, xor-ed
	count     int        // of routes
	unserved  []vrp.Unserved
}

// shuttleTrips gives each stop its own trip from the depot.
func shuttleTrips(run *backend.Run, p *vrp.Problem) (*routes, error) {
	run.Stage("shuttle trips", run.Host())
	const none = math.MaxInt64
	r := &routes{
		problem: p, symmetric: p.Costs.Symmetric(), floor: lowestSaving,
		limits: limits{cmp.Or(p.Limits.Capacity, none), cmp.Or(p.Limits.MaxLength, none), cmp.Or(int64(p.Limits.MaxStops), none)},
	}
	if p.Limits.Any() {
		r.floor = 1
	}
	if err := r.allocate(run, p.Costs.Len()); err != nil {
		return nil, err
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

func (r *routes) allocate(run *backend.Run, places int) error {
	var errs [4]error
	r.roles, r.links = make([]uint8, places), make([]int32, places)
	r.ends, errs[0] = backend.Make[end](run, places)
	r.lengths, errs[1] = backend.Make[geo.Cost](run, places)
	r.out, errs[2] = backend.Make[geo.Cost](run, places)
	if r.back = r.out; !r.symmetric {
		r.back, errs[3] = backend.Make[geo.Cost](run, places)
	}
	return errors.Join(errs[:]...)
}

func (r *routes) startTrip(stop int) {
	p := r.problem
	r.out[stop] = min(p.Costs.Cost(p.Depot, stop), noDepotLeg)
	if !r.symmetric {
		r.back[stop] = min(p.Costs.Cost(stop, p.Depot), noDepotLeg)
	}
	r.lengths[stop] = r.out[stop] + r.back[stop]
	r.ends[stop] = end{other: inside}
	if stop != p.Depot && p.Obstacle(stop, r.trip(stop)) == vrp.None {
		r.roles[stop] = tail | head
		r.ends[stop] = end{load: p.DemandOf(stop), booked: r.lengths[stop], stops: 1, other: int32(stop)}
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
	a, b := &r.ends[p.i], &r.ends[p.j]
	return a.other != p.j && r.limits.allow(a, b, p.saving)
}

// try joins the pair if it can be.
func (r *routes) try(p pair) {
	if !r.joinable(p) {
		return
	}
	a, b := r.ends[p.i], r.ends[p.j]
	first, last := a.other, b.other
	joined := end{load: a.load + b.load, booked: max(a.booked, b.booked, a.booked+b.booked-p.saving), stops: a.stops + b.stops}
	length := r.lengths[p.i] + r.lengths[p.j] - p.saving
	r.roles[p.i], r.roles[p.j] = 0, 0
	r.ends[p.i].other, r.ends[p.j].other = inside, inside
	joined.other = last
	r.ends[first], r.lengths[first] = joined, length
	joined.other = first
	r.ends[last], r.lengths[last] = joined, length
	switch {
	case !r.symmetric:
		r.roles[first], r.roles[last] = head, tail
	case joined.load > r.limits.load-r.lightest || int64(joined.stops) == r.limits.stops:
		r.roles[first], r.roles[last] = 0, 0
	default:
		r.roles[first], r.roles[last] = tail|head, tail|head
	}
	depot := int32(r.problem.Depot)
	r.links[p.i] ^= depot ^ p.j
	r.links[p.j] ^= depot ^ p.i
	r.count--
}

// plan writes the routes out, ordered by their lower end, at which a symmetric route starts.
func (r *routes) plan() *vrp.Plan {
	plan := &vrp.Plan{Unserved: r.unserved, Routes: make([]vrp.Route, 0, r.count)}
	depot := int32(r.problem.Depot)
	stops := make([]int32, len(r.ends))
	for first := range int32(len(r.ends)) {
		e := &r.ends[first]
		if e.other < first {
			continue
		}
		route := vrp.Route{Stops: stops[:e.stops:e.stops], Length: r.lengths[first]}
		stops = stops[e.stops:]
		// Walking in from both ends at once overlaps the cache misses.
		front, beforeFront, rear, afterRear := first, depot, e.other, depot
		for lo, hi := 0, len(route.Stops)-1; lo <= hi; lo, hi = lo+1, hi-1 {
			route.Stops[lo], route.Stops[hi] = front, rear
			front, beforeFront = r.links[front]^beforeFront, front
			rear, afterRear = r.links[rear]^afterRear, rear
		}
		if r.roles[first] == tail {
			slices.Reverse(route.Stops)
		}
		r.addTravellable(plan, route)
	}
	slices.SortFunc(plan.Unserved, func(a, b vrp.Unserved) int { return cmp.Compare(a.Stop, b.Stop) })
	return plan
}

// addTravellable adds a route to the plan, less the stops at its ends that have no leg to the depot.
func (r *routes) addTravellable(plan *vrp.Plan, route vrp.Route) {
	stops := route.Stops
	for len(stops) > 0 {
		lost := stops[0]
		if r.out[lost] == noDepotLeg {
			stops = stops[1:]
		} else if lost = stops[len(stops)-1]; r.back[lost] == noDepotLeg {
			stops = stops[:len(stops)-1]
		} else {
			break
		}
		plan.Unserved = append(plan.Unserved, vrp.Unserved{Stop: lost, Reason: vrp.NoWay})
	}
	if len(stops) == 0 {
		return
	}
	if len(stops) < len(route.Stops) {
		route = vrp.Route{Stops: stops, Length: r.out[stops[0]] + r.back[stops[len(stops)-1]]}
		for k := 1; k < len(stops); k++ {
			route.Length += r.problem.Costs.Cost(int(stops[k-1]), int(stops[k]))
		}
	}
	plan.Routes = append(plan.Routes, route)
}
