package main

import (
	"strings"

	"geotour/geo"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

var travelWords = map[string]string{"avoid": "round the areas", "leg-range": "with refuelling", "roads": "by road"}

// measure says how legs were measured.
func measure(metric string, travel []string) string {
	words := []string{metric}
	for _, option := range travel {
		words = append(words, travelWords[option])
	}
	return strings.Join(words, ", ")
}

// pathIDs lists a route, with its landings to refuel in brackets and its other roles in parentheses.
// Of a long one it has the beginning and the end.
func pathIDs(r *solve.Result, route solve.Route) (ids []string) {
	for v := range r.Path(route) {
		if v.Role == result.Break || v.Role == result.Rest {
			ids = append(ids, "("+string(v.Role)+")")
			continue
		}
		switch id := shown(r.Source(v).ID(v.Row)); {
		case v.Order > shownStops && !v.IsDepot:
			return append(append(ids, "..."), idsOf(r.Input, route.End)...)
		case v.IsLanding:
			ids = append(ids, "["+id+"]")
		case v.Role == result.Pickup:
			ids = append(ids, id+"(+"+shown(v.Shipment)+")")
		case v.Role == result.Delivery:
			ids = append(ids, id+"(-"+shown(v.Shipment)+")")
		case v.Role == result.Reload:
			ids = append(ids, id+"(reload)")
		default:
			ids = append(ids, id)
		}
	}
	return ids
}

func printSnaps(out printer, snaps []result.Snap, unit geo.Unit) {
	var furthest *result.Snap
	for k, snap := range snaps {
		if snap.OnRoad && (furthest == nil || snap.Distance > furthest.Distance) {
			furthest = &snaps[k]
		}
	}
	if furthest != nil {
		out.printf("greatest snap distance: %s, of %s; --json has all\n",
			length(furthest.Distance, unit), shown(furthest.ID))
	}
}

func printCutOff(out printer, places []result.CutOff) {
	for _, place := range places[:min(len(places), shownUnserved)] {
		what := "unreachable"
		if place.IsTarget {
			what += " target"
		}
		out.printf("%s %s: %s\n", what, shown(place.ID), place.Reason)
	}
	if len(places) > shownUnserved {
		out.printf("%d more are listed by --json.\n", len(places)-shownUnserved)
	}
}
