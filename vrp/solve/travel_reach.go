package solve

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/internal/say"
)

// mostRangeNodes bounds the nodes for which the range that connects them is worked out, in square time.
const mostRangeNodes = 20_000

// barred says why no leg at all can start or end at a node, or returns "".
func (w *ways) barred(node int) string {
	if w.router != nil {
		return w.router.Reason(node, node)
	}
	if w.space == nil {
		return ""
	}
	switch area, onlyNear := w.space.Inside(node); {
	case area < 0:
		return ""
	case !onlyNear:
		return "it lies inside the area " + areaName(w.origins.in.Avoid, area)
	case orZero(w.origins.Clearance) > 0:
		return "it lies within the clearance of the area " + areaName(w.origins.in.Avoid, area)
	default:
		return "it lies at the edge of the area " + areaName(w.origins.in.Avoid, area)
	}
}

// causes says for each of some places why there is no way between it and any of some bases. If a longer range
// would help any of them, it also returns the least that helps all those.
func (w *ways) causes(run *backend.Run, places, bases []int) (causes []string, needed geo.Cost, err error) {
	causes = make([]string, len(places))
	var far []int
	parted := w.enclosed
	if w.router != nil {
		hub := w.router.Hub()
		parted = func(place int, bases []int) string { return w.noRoad(place, bases, hub) }
	}
	for k, place := range places {
		if causes[k] = w.barred(place); causes[k] != "" {
			continue
		}
		if causes[k] = parted(place, bases); causes[k] == "" {
			far = append(far, k)
		}
	}
	if far == nil {
		return causes, 0, nil
	}
	ranges, err := w.leastRanges(run, bases)
	if err != nil {
		return nil, 0, err
	}
	run.For(len(far), 1, func(_, at, _ int) { causes[far[at]] = w.tooFar(places[far[at]], bases[0], ranges) })
	for _, k := range far {
		if ranges != nil && ranges[places[k]] < geo.Unreachable {
			needed = max(needed, ranges[places[k]])
		}
	}
	return causes, needed, run.Err()
}

// noRoad returns the cause by road. It blames the base if the place is with the hub, where most places are.
func (w *ways) noRoad(place int, bases []int, hub int) string {
	for _, base := range bases {
		switch cause := w.router.Reason(place, base); {
		case cause == "":
		case w.router.Reason(place, hub) == "":
			return fmt.Sprintf("%q is cut off: %s", w.id(base), cause)
		default:
			return cause
		}
	}
	return "one-way roads allow no route through it"
}

// enclosed returns the cause in the air, unless that is the range.
func (w *ways) enclosed(place int, bases []int) string {
	joined := func(base int) bool { return w.direct.Cost(base, place) < geo.Unreachable }
	if w.space != nil && (w.network == nil || !slices.ContainsFunc(bases, joined)) {
		return fmt.Sprintf("areas to avoid enclose it, or enclose %q, and leave no way between the two", w.id(bases[0]))
	}
	return ""
}

// leastRanges returns for each place the least range that joins it to some base; nil if that would take too long.
func (w *ways) leastRanges(run *backend.Run, bases []int) (least []geo.Cost, err error) {
	if nodes := w.direct.Len(); len(bases)*nodes*nodes > mostRangeNodes*mostRangeNodes {
		return nil, nil
	}
	least = slices.Repeat([]geo.Cost{geo.Unreachable}, w.places)
	for _, base := range bases {
		ranges, err := w.network.LeastRanges(run, base)
		if err != nil {
			return nil, err
		}
		for place, needed := range ranges {
			least[place] = min(least[place], needed)
		}
	}
	return least, nil
}

func (w *ways) tooFar(place, base int, ranges []geo.Cost) string {
	t := w.origins
	cause := fmt.Sprintf("it is beyond the leg range of %s %s from %q, even with landings", say.Number(t.LegRange), t.Unit, w.id(base))
	if field, cost := w.network.Nearest(place); field >= 0 {
		cause += fmt.Sprintf("; its nearest field, %q, is %s %s away", w.id(field), figure(float64(cost)/w.perUnit()), t.Unit)
	}
	if ranges != nil && ranges[place] < geo.Unreachable && float64(ranges[place]) > t.LegRange*w.perUnit() {
		cause += "; a range of " + w.spellRange(ranges[place]) + " would connect it"
	}
	return cause
}

// spellRange rounds up, so that the range does connect.
func (w *ways) spellRange(steps geo.Cost) string {
	return fmt.Sprint(say.Number(math.Ceil(float64(steps)*1000/w.perUnit())/1000), " ", w.origins.Unit)
}

// warnOf returns the warnings for places, called what, that cannot be reached.
func (w *ways) warnOf(what string, places []int, causes []string, needed geo.Cost) []string {
	if len(places) == 0 {
		return nil
	}
	warnings := []string{fmt.Sprintf("%s that cannot be reached: %d, the first in %s: %s", what, len(places), w.describe(places[0]), causes[0])}
	if float64(needed) > w.origins.LegRange*w.perUnit() {
		warnings = append(warnings, fmt.Sprintf("a leg range of %s would connect all %s that are out of range", w.spellRange(needed), what))
	}
	return warnings
}

// checkEndsJoined refuses an end that no legs lead to from its start.
func (t *task) checkEndsJoined(run *backend.Run) error {
	for _, g := range t.groups {
		if g.start == vrp.Nowhere || g.end == vrp.Nowhere || t.table.Cost(g.start, g.end) < geo.Unreachable || g.start == g.end {
			continue
		}
		if run.Cancelled() || t.reach(g.start, false)[g.end] {
			continue
		}
		causes, _, err := t.ways.causes(run, []int{g.end}, []int{g.start})
		if err != nil {
			return err
		}
		return fault.Input("the end, %s, cannot be reached from the start, %s: %s", t.name(g.end), t.name(g.start), causes[0])
	}
	return run.Err()
}

// findCutOff notes the stops that no vehicle can come to and go on from, with their causes.
func (t *task) findCutOff(run *backend.Run) error {
	if err := t.checkEndsJoined(run); err != nil {
		return err
	}
	served, bases := t.servable(run)
	var places []int
	for place := range t.stops() {
		if !served[place] || t.ways.barred(place) != "" {
			places = append(places, place)
		}
	}
	causes, needed, err := t.ways.causes(run, places, bases)
	if err = cmp.Or(err, run.Err()); err != nil {
		return err
	}
	t.cutOff, t.warnings = make(map[int]string, len(places)), append(t.warnings, t.ways.warnOf("stops", places, causes, needed)...)
	for k, place := range places {
		t.cutOff[t.row(place)] = causes[k]
	}
	return nil
}

// servable marks the places that lie on a way between the ends of some vehicle, and returns those ends. A lone
// vehicle without ends takes the largest group of places that reach each other.
func (t *task) servable(run *backend.Run) (served []bool, bases []int) {
	served = make([]bool, t.places())
	known := map[[2]int]bool{}
	for _, g := range t.groups {
		start, end := g.start, g.end
		if start == vrp.Nowhere && end == vrp.Nowhere && t.fleetSize == 1 && !t.asNeeded {
			start = t.hub(run)
			end = start
		}
		if known[[2]int{start, end}] || !slices.Contains(served, false) || run.Cancelled() {
			continue
		}
		known[[2]int{start, end}] = true
		out, back := t.reach(start, false), t.reach(end, true)
		for place := range served {
			served[place] = served[place] || out[place] && back[place]
		}
		bases = append(bases, start, end)
	}
	return served, slices.Compact(slices.DeleteFunc(bases, func(place int) bool { return place == vrp.Nowhere }))
}

// reach marks the places that some legs lead to from a place, or backwards; all for vrp.Nowhere.
func (t *task) reach(from int, backwards bool) []bool {
	cost := t.table.Cost
	if backwards {
		cost = func(to, from int) geo.Cost { return t.table.Cost(from, to) }
	}
	if from == vrp.Nowhere || t.mayLackLegs() {
		return reachable(t.places(), from, cost)
	}
	reached := make([]bool, t.places())
	for other := range reached { // two legs reach no further than one
		reached[other] = cost(from, other) < geo.Unreachable
	}
	return reached
}

// hub returns the first place of the largest group that reach each other.
func (t *task) hub(run *backend.Run) (hub int) {
	grouped, most := make([]bool, t.places()), 0
	for place := range grouped {
		if grouped[place] || t.ways.barred(place) != "" || run.Cancelled() {
			continue
		}
		out, back, size := t.reach(place, false), t.reach(place, true), 0
		for other := range grouped {
			if out[other] && back[other] {
				grouped[other], size = true, size+1
			}
		}
		if size > most {
			hub, most = place, size
		}
	}
	return hub
}
