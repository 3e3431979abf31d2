package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/internal/build"
	"geotour/vrp/internal/say"
)

const (
	// A stop without an order is tried in so many edges at most, and fewer where all tries would pass triedLegs.
	triedEdges, triedLegs = 64, 4_000_000
	// mostEdits is how many of them are worded.
	mostEdits = 50
)

// draft is a vehicle's rows in an edited plan.
type draft struct {
	start, end int // rows, or input.NoRow
	ordered    []input.Call
	loose      []input.Call // without an order
}

// arrange makes routes of a plan's Calls, and words the edits.
func (c *checker) arrange(ctx context.Context, given *input.GivenPlan) error {
	calls := slices.Clone(given.Calls)
	if err := c.takeNames(calls, given.KnowsEdits); err != nil {
		return err
	}
	calls = c.withOtherEnds(calls)
	drafts, loose := map[int]*draft{}, 0
	for _, call := range calls {
		if stop, isStop := c.StopOf(call.Node); call.Route == 0 || isStop && c.IsTakenOut(stop) {
			continue
		}
		if drafts[call.Route] == nil {
			drafts[call.Route] = &draft{start: input.NoRow, end: input.NoRow}
		}
		switch d := drafts[call.Route]; {
		case call.IsEnd && call.Route != call.OldRoute: // its new vehicle has ends of its own
		case call.IsEnd && call.OldOrder == 0:
			d.start = call.Node
		case call.IsEnd:
			d.end = call.Node
		case math.IsNaN(call.Order):
			d.loose = append(d.loose, call)
			loose++
		default:
			d.ordered = append(d.ordered, call)
		}
	}
	given.Routes, given.Vehicles, given.Depot = nil, []int{}, nil
	for _, number := range slices.Sorted(maps.Keys(drafts)) {
		d := drafts[number]
		slices.SortStableFunc(d.ordered, byOrder)
		d.ordered = c.withoutEmptyTrips(d.ordered)
		for k := 0; k < len(d.loose) && ctx.Err() == nil; k++ {
			tries := min(max(triedLegs/loose/(len(d.ordered)+1), 1), triedEdges)
			d.ordered = slices.Insert(d.ordered, c.bestPlace(number, d, d.loose[k], tries), d.loose[k])
		}
		given.Routes, given.Vehicles = append(given.Routes, d.nodes()), append(given.Vehicles, number)
		c.wordMoves(d.ordered)
	}
	for _, call := range calls {
		if call.IsTakenOut() && call.OldRoute > 0 {
			c.edits = append(c.edits, fmt.Sprintf("%s is taken out of route %d", c.nameOf(call.Node), call.OldRoute))
		}
	}
	if more := len(c.edits) - mostEdits; more > 0 {
		c.edits = append(c.edits[:mostEdits], fmt.Sprintf("there are %d more edits", more))
	}
	return ctx.Err()
}

// takeNames gives each call the route that its vehicle's name stands for, where it is the name that was edited.
func (c *checker) takeNames(calls []input.Call, knowsEdits bool) error {
	var unheeded []string
	for k := range calls {
		call := &calls[k]
		if call.Vehicle == "" || call.IsTakenOut() || c.isNamed(call.OldRoute, call.Vehicle) ||
			c.isNamed(call.Route, call.Vehicle) {
			continue
		}
		number, err := c.VehicleNamed(call.Vehicle)
		if c.AsNeeded && call.IsRenamed {
			if typed, _ := strconv.Atoi(call.Vehicle); typed > 0 {
				number, err = typed, nil
			}
		}
		switch isKnown := number > 0; {
		case !knowsEdits || !isKnown && !call.IsRenamed:
			unheeded = append(unheeded, strconv.Quote(call.Vehicle))
		case err != nil:
			return fault.Input("the plan gives %s the vehicle %q, which %w", c.nameOf(call.Node), call.Vehicle, err)
		case call.Route != call.OldRoute && call.Route > 0:
			return fault.Input("the plan gives %s the route %d and the vehicle %q, which is number %d; change only one",
				c.nameOf(call.Node), call.Route, call.Vehicle, number)
		default:
			call.Route = number
		}
	}
	if unheeded != nil {
		c.warnings.Add("the plan goes by the numbers of its routes, whose vehicles are not named %s",
			say.Some(eachOnce(unheeded)))
	}
	return nil
}

// isNamed reports whether a text is the name of a route's vehicle, or its number and no other vehicle's name.
func (c *checker) isNamed(route int, text string) bool {
	if route == 0 {
		return false
	}
	isNumber := text == strconv.Itoa(route)
	if !c.Counted || route > c.Size {
		return isNumber
	}
	_, name := c.Numbered(route)
	if isNumber && name != "" {
		meant, _ := c.VehicleNamed(text)
		isNumber = meant == route
	}
	return isNumber || strings.EqualFold(name, text)
}

// withOtherEnds lets the one end of a shipment follow the other to its new vehicle, unless it was edited too.
func (c *checker) withOtherEnds(calls []input.Call) []input.Call {
	rows, at := c.in.Len(), map[int]int{}
	for k, call := range calls {
		if call.Node >= rows {
			at[call.Node] = k
		}
	}
	for _, call := range slices.Clone(calls) {
		if call.Node < rows || call.Route == call.OldRoute || call.Route == 0 {
			continue
		}
		other := c.otherEnd(call.Node)
		if k, isListed := at[other]; !isListed {
			calls = append(calls, input.Call{Node: other, Route: call.Route, Order: math.NaN()})
		} else if calls[k].Route == calls[k].OldRoute {
			calls[k].Route, calls[k].Order = call.Route, math.NaN()
		}
	}
	return calls
}

func (c *checker) otherEnd(node int) int { return c.in.Len() + ((node - c.in.Len()) ^ 1) }

// byOrder lets a stop that was given another's order take its place: that one moves towards where it came from.
func byOrder(a, b input.Call) int {
	rank := func(call input.Call) int {
		if call.Route != call.OldRoute {
			return -1
		}
		return cmp.Compare(call.Order, call.OldOrder)
	}
	return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(rank(a), rank(b)), cmp.Compare(a.OldOrder, b.OldOrder))
}

func (c *checker) withoutEmptyTrips(calls []input.Call) (rest []input.Call) {
	for k, call := range calls {
		if !c.isDepotRow(call.Node) || rest != nil && k+1 < len(calls) && !c.isDepotRow(calls[k+1].Node) {
			rest = append(rest, call)
		}
	}
	return rest
}

func (d *draft) nodes() (nodes []int) {
	if d.start != input.NoRow {
		nodes = append(nodes, d.start)
	}
	for _, call := range d.ordered {
		nodes = append(nodes, call.Node)
	}
	if d.end != input.NoRow {
		nodes = append(nodes, d.end)
	}
	return nodes
}

// bestPlace returns where a call breaks the fewest rules, among the places with the shortest detours.
func (c *checker) bestPlace(number int, d *draft, call input.Call, tries int) int {
	stop, isStop := c.StopOf(call.Node)
	if !isStop {
		return len(d.ordered)
	}
	var stops []int32
	places := []int{0} // among the calls, of each edge
	for k, other := range d.ordered {
		if its, isStop := c.StopOf(other.Node); isStop {
			stops, places = append(stops, its), append(places, k+1)
		} else if c.isDepotRow(other.Node) && c.Features.Has(vrp.Reloads) {
			stops, places = append(stops, vrp.Reload), append(places, k+1)
		}
	}
	var group int
	if c.Counted && number <= c.Size {
		group, _ = c.Numbered(number)
	} else {
		group = c.bestGroup(givenRoute{start: d.start, end: d.end}, append(slices.Clone(stops), stop))
	}
	edges, best, fewest := edgesFor(c.Problem, group, stops, stop), 0, math.MaxInt
	for _, edge := range edges[:min(len(edges), tries)] {
		eval := c.Full.Evaluate(group, slices.Insert(slices.Clone(stops), edge, stop))
		if len(eval.Violations) < fewest {
			best, fewest = edge, len(eval.Violations)
		}
		if eval.Holds() {
			break
		}
	}
	return places[best]
}

// edgesFor returns the edges of a route by their detour to a stop, on the right side of its shipment's other end.
func edgesFor(p *build.Problem, group int, stops []int32, stop int32) (edges []int) {
	first, last := 0, len(stops)
	if request := p.Full.Fleet.RequestOf(int(stop)); request.Second == stop {
		first = slices.Index(stops, request.First) + 1
	} else if at := slices.Index(stops, request.Second); at >= 0 && request.Second != vrp.NoStop {
		last = at
	}
	leg := func(from, to int) geo.Cost {
		if min(from, to) == vrp.Nowhere {
			return 0
		}
		return p.Full.Costs.Cost(from, to)
	}
	vehicle, detours := &p.Full.Fleet.Vehicles[group], make([]geo.Cost, len(stops)+1)
	for edge := first; edge <= last; edge++ {
		from, to := vehicle.PlaceAt(stops, edge), vehicle.PlaceAt(stops, edge+1)
		edges, detours[edge] = append(edges, edge), leg(from, int(stop))+leg(int(stop), to)-leg(from, to)
	}
	slices.SortStableFunc(edges, func(a, b int) int { return cmp.Compare(detours[a], detours[b]) })
	return edges
}

// wordMoves says where the edited calls of a route have come to.
func (c *checker) wordMoves(calls []input.Call) {
	for k, call := range calls {
		var from string
		switch {
		case call.OldRoute == 0:
			from = "goes in as"
		case call.OldRoute != call.Route:
			from = fmt.Sprint("leaves route ", call.OldRoute, " and is now")
		case call.Order != call.OldOrder && float64(k+1) != call.OldOrder:
			from = fmt.Sprint("was stop ", say.Number(call.OldOrder), " and is now")
		default:
			continue
		}
		c.edits = append(c.edits, fmt.Sprintf("%s %s stop %d of route %d", c.nameOf(call.Node), from, k+1, call.Route))
	}
}

func (c *checker) nameOf(node int) string {
	if node < 0 {
		return strconv.Quote(c.gone[-1-node])
	}
	if stop, isStop := c.StopOf(node); isStop {
		return c.Name(stop)
	}
	row, _ := c.PlacesOf(node)
	return strconv.Quote(c.in.ID(row))
}
