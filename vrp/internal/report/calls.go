package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"geotour/vrp"
	"geotour/vrp/internal/build"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/result"
)

// calls are what a given route names, in the problem's terms.
type calls struct {
	stops     []int32
	ids, gone []string
	reloads   []int // the rows that it returns to
	isCutOff  bool  // it has a row that cannot be reached
}

// misfits name the visits that no plan may have.
type misfits struct {
	depots, repeated, unplaced, cutOff, idle []string
	// What is wrong, for the map: with stops, and with rows that have no place.
	byStop map[int32]string
	byRow  map[int]string
}

// isOneStop reports whether a node is a row that a plan visits once.
func (c *checker) isOneStop(node int) bool {
	return node >= 0 && node < c.in.Len() && len(c.PlacesAt(node)) <= 1
}

// choose prefers a row's own place or the delivery of what is on board, and then any place that is not yet visited.
func (c *checker) choose(places []site.Place, vehicle int) site.Place {
	rank := func(place site.Place) int {
		switch shipment, isDelivery := c.ShipmentAt(int32(place)); {
		case c.firstOn[place] > 0 && !c.Depots.Has(place):
			return 3
		case shipment < 0 || isDelivery && c.firstOn[place-1] == vehicle:
			return 0
		case isDelivery:
			return 2
		}
		return 1
	}
	return slices.MinFunc(places, func(a, b site.Place) int { return rank(a) - rank(b) })
}

func (c *checker) resolve(given givenRoute) (r calls) {
	m := &c.misfits
	for _, node := range given.stops {
		if node < 0 {
			r.gone = append(r.gone, strconv.Quote(c.gone[-1-node]))
			continue
		}
		row, places := c.PlacesOf(node)
		name, isUnplaced := strconv.Quote(c.in.ID(row)), c.in.IsMissing(row) && c.in.Table == nil
		switch {
		case c.isDepotRow(node) && c.Features.Has(vrp.Reloads):
			r.stops, r.reloads = append(r.stops, vrp.Reload), append(r.reloads, row)
			continue
		case places != nil:
			r.stops = append(r.stops, c.visit(c.choose(places, given.vehicle), given.vehicle))
		case isUnplaced:
			m.unplaced, m.byRow[row] = append(m.unplaced, name), fmt.Sprint("route ", given.vehicle, " cannot visit it")
		case c.Places.CutOff[row] != "":
			c.lacksLeg, r.isCutOff, m.byRow[row] = true, true, fmt.Sprint("route ", given.vehicle, " cannot reach it")
			m.cutOff = append(m.cutOff, fmt.Sprintf("%s (%s)", name, c.Places.CutOff[row]))
		case c.isInitial:
			r.gone = append(r.gone, name)
			continue
		default:
			m.idle = append(m.idle, name)
		}
		r.ids = append(r.ids, c.in.ID(row))
	}
	if r.gone != nil {
		r.stops, r.gone = build.WithoutEmptyTrips(r.stops), eachOnce(r.gone) // though a shipment has two ends
	}
	return r
}

func (c *checker) visit(place site.Place, vehicle int) int32 {
	m := &c.misfits
	if first := c.firstOn[place]; c.Depots.Has(place) {
		m.depots = append(m.depots,
			fmt.Sprintf("route %d has the depot, %s, among its stops", vehicle, c.Places.Name(place)))
		m.byStop[int32(place)] = "the depot is among the stops"
	} else if first > 0 {
		m.repeated = append(m.repeated,
			fmt.Sprintf("%s (route %d, again on route %d)", c.Name(int32(place)), first, vehicle))
		m.byStop[int32(place)] = "it is visited more than once"
	}
	c.firstOn[place] = cmp.Or(c.firstOn[place], vehicle)
	return int32(place)
}

func eachOnce(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		wasSeen := seen[name]
		seen[name] = true
		return wasSeen
	})
}

// checkVisits makes sure that each stop that can be served is visited once, and no other.
func (c *checker) checkVisits(ctx context.Context) {
	var stops, shipments, rivals []string
	var closest []int
	var missing []int32
	fleet, chosen := c.Full.Fleet, map[int]int32{}
	hasRoomForAll := c.IsShort || c.HasRoomForAll && !c.Full.HasGaps()
	spared := fleet.Spared(c.plan.Routes)
	for place := range c.Places.Stops(c.Depots) {
		stop := int32(place)
		if c.firstOn[place] > 0 && fleet.Groups != nil {
			if other, isTaken := chosen[fleet.GroupOf(int(stop))]; isTaken {
				rivals = append(rivals, c.Name(other)+" and "+c.Name(stop))
				c.misfits.byStop[stop] = c.Name(other) + " of its group is visited too"
			}
			chosen[fleet.GroupOf(int(stop))] = stop
		}
		request := fleet.RequestOf(int(stop))
		if c.firstOn[request.First] > 0 || c.firstOn[max(request.Second, stop)] > 0 || c.isInitial || ctx.Err() != nil {
			continue
		}
		left, group := c.leaveOut(stop, spared)
		switch {
		case left.Reason != vrp.NoRoom || !hasRoomForAll && !c.isFreeFor(request):
			c.plan.Unserved, closest = append(c.plan.Unserved, left), append(closest, group)
		case request.Second == vrp.NoStop:
			stops, missing = append(stops, c.Name(stop)), append(missing, stop)
		case request.First == stop:
			shipments = append(shipments, strconv.Quote(c.ShipmentID(stop)))
			missing = append(missing, stop)
		}
	}
	c.left = listUnserved(c.Problem, c.plan.Unserved, closest, new(say.Warnings))
	for k := range c.left {
		left := &c.left[k]
		if left.Reason == build.NoRoomFound { // A check does not look for room on the routes.
			left.Reason = "no room found: the plan leaves it out, and no idle vehicle could serve it"
		}
		id := cmp.Or(left.Shipment, c.in.ID(left.Row))
		c.verdict.Unserved = append(c.verdict.Unserved,
			result.LeftOut{ID: id, Reason: left.Reason, Shipment: left.Shipment})
	}
	for _, stop := range missing {
		c.left = append(c.left, result.Unserved{
			Row: c.Places.Row(site.Place(stop)), Shipment: c.ShipmentID(stop),
			Reason: "the plan lacks it, though a vehicle could serve it", Broken: "it is on no route",
		})
	}
	name := func(what string, names []string) {
		if names != nil {
			c.breaks("%s: %s", what, say.Some(names))
		}
	}
	c.verdict.Broken = append(c.verdict.Broken, c.misfits.depots...)
	name("stops visited more than once", c.misfits.repeated)
	name("stops visited though they have no position", c.misfits.unplaced)
	name("stops visited though they cannot be reached", c.misfits.cutOff)
	name("stops visited though they have no load, nor a shipment that can be carried", c.misfits.idle)
	name("stops visited though they are of one group", rivals)
	name("stops on no route", stops)
	name("shipments on no route", shipments)
}

// leaveOut returns a stop's reason, and the group that comes closest to serving it.
func (c *checker) leaveOut(stop int32, spared func(int) bool) (left vrp.Unserved, closest int) {
	if spared(int(stop)) {
		return vrp.Unserved{Stop: stop, Reason: vrp.NotChosen}, 0
	}
	_, closest = c.Full.Alone(int(stop))
	return vrp.Unserved{Stop: stop, Reason: c.Full.UnservedReason(int(stop))}, closest
}

// isFreeFor reports whether a vehicle without a route could serve a request.
func (c *checker) isFreeFor(request vrp.Request) bool {
	for k := range c.Groups {
		if c.routesOf[k] < c.Groups[k].Count && c.Full.Evaluate(k, request.Stops()).Holds() {
			return true
		}
	}
	return false
}
