package rule

import "geotour/vrp"

// Request says what a stop belongs to.
type Request struct {
	// Leader stands for the request: a shipment's pickup, one stop of a group, or the stop itself.
	Leader int32
	// Partner is the other end of a shipment, or vrp.NoStop. NextMember goes round a group.
	Partner, NextMember int32
	first               int32 // a shipment's pickup, or the stop
	maxRide             vrp.Time
}

func (r *Rules) readRequests(f *vrp.Fleet) {
	r.Requests = make([]Request, r.Stops)
	stopAt, leaderOf := map[int32]int32{}, map[int]int32{}
	for stop := int32(0); f.Requests != nil && stop < r.Stops; stop++ {
		stopAt[r.Places[stop]] = stop
	}
	for stop := range r.Stops {
		place, request := int(r.Places[stop]), &r.Requests[stop]
		*request = Request{Leader: stop, Partner: vrp.NoStop, NextMember: stop, first: stop}
		if pair := f.RequestOf(place); pair.Second != vrp.NoStop {
			first, second := stopAt[pair.First], stopAt[pair.Second]
			request.first, request.Partner, request.maxRide = first, first+second-stop, pair.MaxRide
		}
		if request.first != stop { // a delivery follows its pickup, below
			continue
		}
		if leader, isKnown := leaderOf[f.GroupOf(place)]; isKnown {
			request.Leader, request.NextMember = leader, r.Requests[leader].NextMember
			r.Requests[leader].NextMember = stop
		} else if f.Groups != nil {
			leaderOf[f.GroupOf(place)] = stop
		}
	}
	for stop := range r.Requests {
		r.Requests[stop].Leader = r.Requests[r.Requests[stop].first].Leader
	}
}

// PartnerOf returns the other end of a place's shipment, or vrp.NoStop.
func (r *Rules) PartnerOf(place int32) int32 {
	if !r.Has(vrp.Shipments) || !r.IsStop(place) {
		return vrp.NoStop
	}
	return r.Requests[place].Partner
}

// LeaderOf returns the stop that stands for a stop's request.
func (r *Rules) LeaderOf(stop int32) int32 {
	if !r.Has(vrp.Shipments | vrp.Groups) {
		return stop
	}
	return r.Requests[stop].Leader
}

// FirstOf returns the pickup of a stop's shipment, or else the stop.
func (r *Rules) FirstOf(stop int32) int32 {
	if r.PartnerOf(stop) == vrp.NoStop {
		return stop
	}
	return r.Requests[stop].first
}
