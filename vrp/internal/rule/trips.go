package rule

import (
	"slices"

	"geotour/backend"
	"geotour/internal/lane"
	"geotour/vrp"
)

// IsReload reports whether a place stands for a return to the depot.
func (c *Costs) IsReload(place int32) bool { return place >= c.firstReload }

// IsEnd reports whether a place is the start or the end of a route.
func (c *Costs) IsEnd(place int32) bool { return !c.IsStop(place) && !c.IsReload(place) }

// tripEnd returns the last edge of the trip that begins with one.
func (r *Rules) tripEnd(w *View, first, count int32) int32 {
	last := count - 1
	if !r.Has(vrp.Reloads) {
		return last
	}
	for k := range lane.Each(last - first) {
		if r.IsReload(w.Edges[first+k].To) {
			last = first + k
			break
		}
	}
	return lane.Min(last)
}

func (r *Rules) keepsCapacity(v *Vehicle, w *View, count int32) bool {
	holds := true
	for kind := range r.Segments() {
		var shipped, peak vrp.Load
		for first := int32(0); first < count; {
			last := r.tripEnd(w, first, count)
			shipped, peak = r.sumUpLoads(w, kind, first, last, shipped)
			holds = holds && peak <= v.Capacity[kind]
			first = last + 1
		}
	}
	return holds
}

// findReleases gives the first edge of each trip the latest release of its stops, and the other edges none.
func (r *Rules) findReleases(w *View, count int32) {
	for first := int32(0); first < count; {
		last, release := r.tripEnd(w, first, count), -vrp.Forever
		for k := range lane.Each(last - first) {
			release = max(release, r.releases[w.Edges[first+k].To])
			w.Summaries[first+k+1].release = -vrp.Forever
		}
		w.Summaries[first].release = -lane.Min(-release)
		first = last + 1
	}
	w.Edges[0].Before.Ready = max(w.Edges[0].Before.Ready, w.Summaries[0].release)
}

// sumUpTrips returns the number of reloads.
func (r *Rules) sumUpTrips(w *View, count int32) (reloads int32) {
	for first := int32(0); first < count; reloads++ {
		last := r.tripEnd(w, first, count)
		start, end := &w.Edges[first], &w.Edges[last]
		for k := range lane.Each(last - first + 1) {
			s := &w.Summaries[first+k]
			s.Trip, s.latestStart = reloads, start.After.Latest-start.Drive
			s.work = end.Before.Work + end.Drive - start.Before.Work
			s.sinceStart = w.Edges[first+k].Before.Work - start.Before.Work
		}
		first = last + 1
	}
	return reloads - 1
}

// returns has a bit for each stop and vehicle, if any is set.
type returns struct {
	returnBits  []uint64
	returnWords int64 // for each stop
}

func (r *Rules) readReturns(run *backend.Run, p *vrp.Problem) {
	const triesInTask = 256
	if !r.Has(vrp.Shipments) || !r.Has(vrp.Reloads) {
		return
	}
	words := len(r.Vehicles)/64 + 1
	bits := make([]uint64, int(r.Stops)*words)
	run.For(int(r.Stops), max(triesInTask/len(r.Vehicles), 1), func(_, lo, hi int) {
		for stop := lo; stop < hi; stop++ {
			isPickup := r.PartnerOf(int32(stop)) != vrp.NoStop && r.FirstOf(int32(stop)) == int32(stop)
			for k := 0; isPickup && k < len(r.Vehicles); k++ {
				if r.Vehicles[k].Reload == vrp.Nowhere {
					continue
				}
				if stops, e := p.RouteFor(k, int(r.Places[stop])); e.Holds() && slices.Contains(stops, vrp.Reload) {
					bits[stop*words+k/64] |= 1 << (k % 64)
				}
			}
		}
	})
	if slices.ContainsFunc(bits, func(word uint64) bool { return word != 0 }) {
		r.returnBits, r.returnWords = bits, int64(words)
	}
}

// NeedsReturn reports whether a stop is the pickup of a shipment that a vehicle can carry alone only by way of its
// depot.
func (r *Rules) NeedsReturn(v *Vehicle, stop int32) bool {
	return r.Has(vrp.Reloads) && r.returnBits != nil &&
		r.returnBits[int64(stop)*r.returnWords+int64(v.Number>>6)]>>(v.Number&63)&1 == 1
}
