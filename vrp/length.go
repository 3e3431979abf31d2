package vrp

import "geotour/geo"

// checkLength reports whether every leg can be travelled.
func (e *RouteEval) checkLength(r walk) (isWhole bool) {
	e.Lengths = e.Legs
	if lengths := r.fleet.legs(r.vehicle).Lengths; lengths != nil {
		e.Lengths = make([]geo.Cost, len(e.Legs))
		for k := range e.Legs {
			e.Lengths[k] = r.cost(lengths, k)
		}
	}
	isWhole = true
	for k, leg := range e.Legs {
		if leg >= geo.Unreachable {
			e.violateIf(true, NoWay, k)
			isWhole = false
			continue
		}
		e.Cost += leg
		e.Length += e.Lengths[k]
	}
	e.violateIf(isWhole && r.vehicle.LaterShifts == nil && exceeds(e.Length, r.vehicle.MaxLength), TooFar, 0)
	return isWhole
}
