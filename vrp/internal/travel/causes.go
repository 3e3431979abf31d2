package travel

import (
	"fmt"
	"math"
	"slices"

	"geotour/backend"
	"geotour/geo"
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
		return "it lies inside the area " + w.areaName(area)
	case orZero(w.options.Clearance) > 0:
		return "it lies within the clearance of the area " + w.areaName(area)
	default:
		return "it lies at the edge of the area " + w.areaName(area)
	}
}

// causes says for each of some places, called what, why there is no way between it and any of some bases. It warns of
// them, and of the least range that helps all those that a longer one would help.
func (w *ways) causes(run *backend.Run, what string, places, bases []int, warnings *say.Warnings) ([]string, error) {
	causes := make([]string, len(places))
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
	var needed geo.Cost
	if far != nil {
		ranges, err := w.leastRanges(run, bases)
		if err != nil {
			return nil, err
		}
		run.For(len(far), 1, func(_, at, _ int) { causes[far[at]] = w.tooFar(places[far[at]], bases[0], ranges) })
		for _, k := range far {
			if its := ranges[places[k]]; w.isOverRange(its) {
				needed = max(needed, its)
			}
		}
	}
	if len(places) > 0 {
		first := w.describe(places[0])
		warnings.Add("%s that cannot be reached: %d, the first in %s: %s", what, len(places), first, causes[0])
	}
	if w.isOverRange(needed) {
		warnings.Add("a leg range of %s would connect all %s that are out of range", w.spellRange(needed), what)
	}
	return causes, run.Err()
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
	return "one-way roads or turn restrictions allow no route through it"
}

// enclosed returns the cause in the air, unless that is the range.
func (w *ways) enclosed(place int, bases []int) string {
	joined := func(base int) bool { return w.direct.Cost(base, place) < geo.Unreachable }
	if w.space != nil && (w.network == nil || !slices.ContainsFunc(bases, joined)) {
		return fmt.Sprintf("areas to avoid enclose it, or enclose %q, and leave no way between the two",
			w.id(bases[0]))
	}
	return ""
}

// leastRanges returns for each place the least range that joins it to some base, unless that would take too long.
func (w *ways) leastRanges(run *backend.Run, bases []int) ([]geo.Cost, error) {
	least := slices.Repeat([]geo.Cost{geo.Unreachable}, w.places)
	if nodes := w.direct.Len(); len(w.kinds)*len(bases)*nodes*nodes > mostRangeNodes*mostRangeNodes {
		return least, nil
	}
	for kind, network := range w.networks {
		for _, base := range bases {
			ranges, err := network.LeastRanges(run, base)
			if err != nil {
				return nil, err
			}
			for place, needed := range ranges {
				if w.counts(kind, place) {
					least[place] = min(least[place], needed)
				}
			}
		}
	}
	return least, nil
}

// counts reports whether a kind of vehicle may call at a place, or none may.
func (w *ways) counts(kind, place int) bool {
	calls := func(k Kind) bool { return allows(k.Calls, place) }
	return calls(w.kinds[kind]) || !slices.ContainsFunc(w.kinds, calls)
}

// nearestField is refuel.Network.Nearest for the kinds of vehicle that count at a place.
func (w *ways) nearestField(place int) (nearest int, least geo.Cost) {
	nearest, least = -1, geo.Unreachable
	for kind, network := range w.networks {
		if field, cost := network.Nearest(place); cost < least && w.counts(kind, place) {
			nearest, least = field, cost
		}
	}
	return nearest, least
}

// isOverRange reports whether a range is known, and longer than the option's.
func (w *ways) isOverRange(steps geo.Cost) bool {
	return steps < geo.Unreachable && float64(steps) > w.options.LegRange*w.perUnit()
}

func (w *ways) tooFar(place, base int, ranges []geo.Cost) string {
	cause := fmt.Sprintf("it is beyond the leg range of %s %s from %q, even with landings",
		say.Number(w.options.LegRange), w.origins.Unit, w.id(base))
	if field, cost := w.nearestField(place); field >= 0 {
		away := say.Rounded(float64(cost) / w.perUnit())
		cause += fmt.Sprintf("; its nearest field, %q, is %s %s away", w.id(field), away, w.origins.Unit)
	}
	if w.isOverRange(ranges[place]) {
		cause += "; a range of " + w.spellRange(ranges[place]) + " would connect it"
	}
	return cause
}

// spellRange rounds up, so that the range does connect.
func (w *ways) spellRange(steps geo.Cost) string {
	return fmt.Sprint(say.Number(math.Ceil(float64(steps)*1000/w.perUnit())/1000), " ", w.origins.Unit)
}
