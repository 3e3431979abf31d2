package richvrp

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/sisr"
)

// mostTries bounds the edges that filling looks at beyond the nearest.
const mostTries = 1 << 26

// For the first plan, filling goes on past its first pass for one in fillingShare of the time left at most. The search
// across a table's gaps does more with the rest.
const fillingShare = 8

// mostTrials bounds the edges that one request is put into and taken out of again.
const mostTrials = 48

// largeFrom is the number of stops from which filling goes by position, and is sparing with far edges.
const largeFrom = 1024

// filler gives unserved stops a place.
type filler struct {
	*sisr.Draft
	deadline time.Time
	run      *backend.Run
	left     []int32 // the leaders of the unserved requests, from the most wanted on
	favour   []int8  // by stop
	used     int32   // the slots before this one
	tries    int
	isGreedy bool        // it serves optional requests at any price
	isLate   func() bool // to go on past the first pass
	thrift
	longRoutes
}

// filled lays out routes, and gives each unserved stop its cheapest edge or idle vehicle: first the favoured,
// then by falling priority. In a table, a stop that is served may open the way to others, so there it goes on
// while that helps.
func filled(run *backend.Run, m *model, routes []vrp.Route, favoured []int32) *sisr.Plan {
	return newFiller(run, m, routes, favoured).serveAll()
}

// toppedUp is filled for routes that have room for some stops only. Those that add least for their priority go first.
func toppedUp(run *backend.Run, m *model, routes []vrp.Route) *sisr.Plan {
	f := newFiller(run, m, routes, nil)
	for f.mayGoOn() && f.serveCheapest() {
		f.dropServed()
	}
	if f.Table == nil { // where near edges have failed, far ones seldom fit
		const farTries = mostTries / 16
		f.tries = max(f.tries, mostTries-farTries)
	}
	return f.serveAll()
}

func newFiller(run *backend.Run, m *model, routes []vrp.Route, favoured []int32) *filler {
	f := &filler{
		Draft: sisr.NewFilling(m.Model, routes), run: run, deadline: m.deadline,
		left: m.AllStops(), used: int32(len(routes)), isLate: never,
	}
	if !m.deadline.IsZero() {
		f.isLate = after(time.Now().Add(time.Until(m.deadline) / fillingShare))
	}
	f.longFrom = m.longFrom()
	for slot := range f.used {
		f.noteGain(slot, 0)
	}
	f.dropServed()
	if f.isLarge() && m.Table == nil {
		// Stops that come from all over each send a route on a long detour, which uses up its time.
		sortByPosition(run, f.left, func(stop int) geodesy.Site { return m.Estimate.Places[stop] })
	}
	f.favour = make([]int8, m.Stops)
	for _, stop := range favoured {
		f.favour[stop] = 1
	}
	slices.SortStableFunc(f.left, f.byWant)
	return f
}

// serveCheapest serves the stops whose near edges are among the cheapest, and reports whether there were any.
func (f *filler) serveCheapest() bool {
	const margin = 1.25
	const triesForJudging = 2 // an edge
	priceOf := func(stop int32) float64 {
		price := math.Inf(1)
		f.Serve(stop, f.limitFor(stop), f.used, func(best *sisr.Insertion) bool {
			own := *best // which is not made
			f.TryNearest(&own)
			if own.IsFound() {
				price = min(price, float64(max(own.Price, 0))/float64(max(f.Data[stop].Priority, 1)))
			}
			return false
		})
		return price
	}
	nearOnly := func(best *sisr.Insertion) bool {
		f.tryNearest(best)
		return false
	}
	least := math.Inf(1)
	for _, stop := range f.left {
		least = min(least, priceOf(stop))
	}
	served := false
	for _, stop := range f.left {
		if price := priceOf(stop); !math.IsInf(price, 1) && price <= least*margin && f.mayGoOn() {
			served = f.serveBy(stop, nearOnly) || served
			if f.hasLongRoute() {
				f.tries += triesForJudging * int(f.longest)
			}
		}
	}
	const looks, sides = 2, 2 // at each stop, and of each of its nearest
	f.tries += len(f.left) * looks * sides * sisr.Placed
	return served
}

func (f *filler) serveAll() *sisr.Plan {
	for more := true; more; {
		for tier := range runsOf(f.left, f.byTier) {
			f.forBulk = tier
			for equals := range runsOf(tier, f.byWant) {
				f.serveEquals(equals)
			}
		}
		f.tries += len(f.left) * (2*sisr.Placed + len(f.Vehicles))
		mayOpenWays := f.Table != nil || f.Has(rule.Intricate)
		more = mayOpenWays && f.mayGoOn() && (f.dropServed() || f.Table != nil && f.bridgeOne() && f.dropServed())
	}
	f.MeasurePeaks()
	return f.Plan
}

// serveEquals serves stops that are wanted alike. In a large plan, the routes first take those near them, before far
// ones use up their time.
func (f *filler) serveEquals(stops []int32) {
	for _, stop := range stops {
		if f.isLarge() && f.stillWaits(stop) {
			f.serveNear(stop)
		}
	}
	for _, stop := range stops {
		if f.stillWaits(stop) {
			f.serve(stop)
		}
	}
}

// runsOf yields the runs of sorted stops that compare as equal.
func runsOf(stops []int32, compare func(a, b int32) int) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		for rest := stops; len(rest) > 0; {
			equals := 1
			for equals < len(rest) && compare(rest[0], rest[equals]) == 0 {
				equals++
			}
			if !yield(rest[:equals]) {
				return
			}
			rest = rest[equals:]
		}
	}
}

// byWant orders stops from the most wanted on.
func (f *filler) byWant(a, b int32) int {
	return cmp.Or(f.byTier(a, b), f.byPriority(a, b), cmp.Compare(f.PositionOf(a), f.PositionOf(b)))
}

func (f *filler) byTier(a, b int32) int {
	return cmp.Or(cmp.Compare(f.tier(a), f.tier(b)), cmp.Compare(f.favour[b], f.favour[a]))
}

func (f *filler) byPriority(a, b int32) int {
	return cmp.Compare(f.Data[b].Priority, f.Data[a].Priority)
}

// tier puts locked stops first and optional ones last, and within each those first that can begin a route.
func (f *filler) tier(stop int32) (tier int) {
	for _, isLater := range []bool{!f.Data[stop].IsLocked(), f.Data[stop].IsOptional(), !f.MayBeAlone(stop)} {
		tier *= 2
		if isLater {
			tier++
		}
	}
	return tier
}

func (f *filler) isLarge() bool { return f.Stops >= largeFrom }

func (f *filler) mayGoOn() bool { return f.tries < mostTries && f.run.Err() == nil && !f.isLate() }

// dropServed brings left up to date, and reports whether that changed it.
func (f *filler) dropServed() bool {
	before := len(f.left)
	f.left = slices.DeleteFunc(f.left, func(stop int32) bool { return !f.IsWaiting(stop) || f.LeaderOf(stop) != stop })
	return len(f.left) < before
}

// serve looks at far edges only if no near one fits.
func (f *filler) serve(stop int32) {
	f.serveBy(stop, func(best *sisr.Insertion) bool {
		f.tryNearest(best)
		if !best.IsFound() && f.tries < mostTries {
			f.tryFar(best)
		}
		return true
	})
}

// tryNearest is TryNearest, unless that might lead to a route that is spared.
func (f *filler) tryNearest(best *sisr.Insertion) {
	if !f.hasLongRoute() || f.mayJudge() {
		f.TryNearest(best)
	}
}

// limitFor returns the price from which on a request is better left out.
func (f *filler) limitFor(stop int32) geo.Cost {
	if data := &f.Data[stop]; data.IsOptional() && !f.isGreedy {
		return data.Prize
	}
	return rule.NoLimit
}

// serveBy is sisr.Draft.Serve, and reports whether the plan took the request.
func (f *filler) serveBy(leader int32, scan func(*sisr.Insertion) (mayStart bool)) bool {
	trials := 0
	stop := f.Serve(leader, f.limitFor(leader), f.used, func(best *sisr.Insertion) bool {
		if best.Stop == leader {
			trials++
		}
		if trials > mostTrials { // the rest are for idle vehicles
			return true
		}
		mayStart := scan(best)
		if best.IsFound() && f.hasLongRoute() {
			f.judged += int(f.longest)
		}
		return mayStart
	})
	if stop == vrp.NoStop {
		return false
	}
	f.used = max(f.used, f.Links[stop].Slot+1)
	f.noteGain(f.Links[stop].Slot, 1)
	f.noteEdgesOf(stop)
	return true
}
