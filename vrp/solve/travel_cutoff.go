package solve

import (
	"geotour/backend"
	"geotour/geo"
	"geotour/vrp/result"
)

func (x *travelMatrix) findCutOff(run *backend.Run) error {
	hub, joined, err := x.findHub(run)
	if err != nil {
		return err
	}
	var places []int
	for place := range x.places {
		if !joined(place) || x.barred(place) != "" {
			places = append(places, place)
		}
	}
	run.Stage("unreachable places", run.Host())
	causes, needed, err := x.causes(run, places, []int{hub})
	if err != nil {
		return err
	}
	x.warnings = append(x.warnings, x.warnOf("places", places, causes, needed)...)
	for k, place := range places {
		in, row := x.owner(place)
		x.cutOff = append(x.cutOff, result.CutOff{Row: row, ID: in.ID(row), IsTarget: place >= x.origins.places(), Reason: causes[k]})
	}
	return nil
}

// findHub returns a place that reaches most others, as far as a few tries tell, and which those are.
func (x *travelMatrix) findHub(run *backend.Run) (hub int, joined func(place int) bool, err error) {
	if x.router != nil {
		hub = x.router.Hub()
		return hub, func(place int) bool { return x.router.Reason(place, hub) == "" }, nil
	}
	const mostTries = 8
	all, best, tried := nodesFrom(0, x.places), make([]geo.Cost, x.places), make([]bool, x.places)
	for place, tries, most := 0, 0, 0; place < x.places && tries < mostTries && 2*most < x.places; place++ {
		if tried[place] || x.barred(place) != "" {
			continue
		}
		row, size := make([]geo.Cost, x.places), 0
		if err := x.flights(run, all[place:place+1], all, row); err != nil {
			return 0, nil, err
		}
		for other, cost := range row {
			if cost < geo.Unreachable {
				tried[other], size = true, size+1
			}
		}
		if tries++; size > most {
			hub, best, most = place, row, size
		}
	}
	return hub, func(place int) bool { return best[place] < geo.Unreachable }, nil
}
