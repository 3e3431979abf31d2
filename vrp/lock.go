package vrp

import "math"

// Lock fixes a stop to a vehicle, to a position in its route, or to both. A locked stop is served before any other.
type Lock struct {
	Vehicle  int32 // 1 for the first of the fleet's Vehicles, and 0 for any
	Position int32 // First, Last, or from 1 on an order that may not fall along the route; 0 for any
}

// The ends of a route.
const (
	First = -1
	Last  = math.MaxInt32
)

// LockOf returns a place's lock, which is zero if it has none.
func (f *Fleet) LockOf(place int) Lock { return valueAt(f.Locks, place, Lock{}) }

func (e *RouteEval) checkLocks(r walk) {
	var reached int32
	for k, lock := range valuesOn(r, r.fleet.Locks) {
		e.violateIf(lock.Vehicle != 0 && int(lock.Vehicle) != r.number+1, WrongVehicle, k)
		switch lock.Position {
		case 0:
		case First:
			e.violateIf(k > 0, OutOfPosition, k)
		case Last:
			e.violateIf(k < len(r.stops)-1, OutOfPosition, k)
		default:
			e.violateIf(lock.Position < reached, OutOfPosition, k)
			reached = max(reached, lock.Position)
		}
	}
}
