package cover

import "slices"

// A goal looks at the cover in which the path closes at a place. It may make that the current one, and
// reports whether it is the best so far.
type goal func(closeAt int) bool

// straysWith counts the strays of the cover in which the path closes at a place.
func (s *search) straysWith(closeAt int) int {
	strays, hasVehicle := s.strays()+closeAt, false
	for _, vehicle := range s.positions[:len(s.trips)] {
		switch {
		case vehicle.list != onPath:
		case int(vehicle.at) < closeAt:
			strays--
		default:
			hasVehicle = true
		}
	}
	if !hasVehicle {
		strays++
	}
	return strays
}

func (s *search) fewerStrays(closeAt int) bool {
	count := s.straysWith(closeAt)
	if count > s.strayCount && (count > s.fewestStrays+mostLoss || !s.oneIn(splitsOneIn)) {
		return false
	}
	s.save(s.current, closeAt)
	s.strayCount = count
	if count >= s.fewestStrays {
		return false
	}
	s.fewestStrays, s.fewest, s.value = count, slices.Clone(s.current), s.weigh(s.current)
	return true
}

func (s *search) moreWorth(closeAt int) bool {
	floor, anneals := s.lowered(s.top, s.rates.loss*grain*s.rates.served), s.rates.heat > 0
	if anneals && closeAt > mostShed || !anneals && s.isPlainlyBelow(floor, closeAt) {
		return false
	}
	s.save(s.trial, closeAt)
	value := s.weigh(s.trial)
	if anneals && !s.isAnnealedIn(value) {
		return false
	}
	if !anneals && (floor.beats(value) || s.value.beats(value) && s.oneIn(dropsStopsOneIn)) {
		return false
	}
	s.current, s.trial, s.value = s.trial, s.current, value
	if !value.beats(s.top) {
		return false
	}
	s.top = value
	return true
}

// isPlainlyBelow reports, without a look at each stop, whether a lone vehicle's cycle would be too short.
func (s *search) isPlainlyBelow(floor worth, closeAt int) bool {
	if len(s.trips) > 1 || s.all.priority > 0 {
		return false
	}
	nodes := len(s.listOf(0))
	if s.positions[0].list == onPath {
		nodes -= closeAt
	}
	return int64(nodes-1)*grain*s.rates.served < floor.stops
}
