package vrp

import "iter"

// Request is what a plan serves whole or not at all: one stop, or the pickup and the delivery of a shipment. One
// vehicle takes the Pickup of the first on board, and leaves as much as the Demand of the second.
type Request struct {
	First, Second int32 // Second is NoStop for one stop
	MaxRide       Time  // from the end of the first service to the beginning of the second; 0 for no limit
}

// NoStop is the second stop of a request that has one.
const NoStop = -1

// Stops returns those of the request, in their order.
func (r Request) Stops() []int32 {
	if r.Second == NoStop {
		return []int32{r.First}
	}
	return []int32{r.First, r.Second}
}

// RequestOf returns the request that a stop belongs to.
func (f *Fleet) RequestOf(stop int) Request {
	return valueAt(f.Requests, stop, Request{First: int32(stop), Second: NoStop})
}

// IsShipped reports whether a stop is an end of a shipment.
func (f *Fleet) IsShipped(stop int) bool {
	return f.Requests != nil && f.Requests[stop].Second != NoStop
}

// pickupsOn yields the position of each delivery of a shipment, and that of its pickup before it or -1. Then it yields
// -1 and the position of each pickup that is left.
func pickupsOn(r walk) iter.Seq2[int, int] {
	return func(yield func(delivery, pickup int) bool) {
		if r.fleet.Requests == nil {
			return
		}
		aboard := map[int32]int{} // positions by stop
		for k, request := range valuesOn(r, r.fleet.Requests) {
			if request.Second == NoStop {
				continue
			}
			if r.stops[k] == request.First {
				aboard[request.First] = k
				continue
			}
			pickup, isAboard := aboard[request.First]
			if !isAboard {
				pickup = -1
			}
			delete(aboard, request.First)
			if !yield(k, pickup) {
				return
			}
		}
		for k, stop := range r.stops {
			if pickup, isAboard := aboard[stop]; isAboard && pickup == k && !yield(-1, k) {
				return
			}
		}
	}
}

func (e *RouteEval) checkShipments(r walk) {
	for delivery, pickup := range pickupsOn(r) {
		e.violateIf(delivery < 0 || pickup < 0, Unpaired, max(delivery, pickup))
	}
}

func (e *RouteEval) checkRides(r walk) {
	for delivery, pickup := range pickupsOn(r) {
		if delivery >= 0 && pickup >= 0 {
			place := int(r.stops[pickup])
			ride := e.Begin[delivery] - e.Begin[pickup] - r.fleet.ServiceOf(place)
			e.violateIf(exceeds(ride, r.fleet.Requests[place].MaxRide), LongRide, delivery)
		}
	}
}
