package richvrp

import (
	"cmp"
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/internal/geodesy"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/sisr"
)

// mostTries bounds the edges that filling looks at beyond the nearest.
const mostTries = 1 << 26

// For the first plan, filling goes on past its first pass for one in fillingShare of the time left at most. The search across
// a table's gaps does more with the rest.
const fillingShare = 8

// largeFrom is the number of stops from which filling goes by position, and is sparing with far edges.
const largeFrom = 1024

// filler gives unserved stops a place.
type filler struct {
	*sisr.Draft
	deadline time.Time
	run      *backend.Run
	left     []int32 // the unserved stops, from the most wanted on
	favour   []int8  // by stop
	used     int32   // the slots before this one
	tries    int
	isLate   func() bool // to go on past the first pass
	thrift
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
		f.tries = max(f.tries, mostTries-mostTries/16)
	}
	return f.serveAll()
}

func newFiller(run *backend.Run, m *model, routes []vrp.Route, favoured []int32) *filler {
	f := &filler{
		Draft: sisr.NewDraft(sisr.NewPlan(m.Model, routes, m.MostRoutes())), run: run, deadline: m.deadline,
		left: m.AllStops(), used: int32(len(routes)), isLate: never,
	}
	if !m.deadline.IsZero() {
		f.isLate = after(time.Now().Add(time.Until(m.deadline) / fillingShare))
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
	priceOf := func(stop int32) (sisr.Insertion, float64) {
		f.Reset()
		best := f.NewInsertion(stop, rule.NoLimit, 0)
		f.TryNearest(&best)
		if !best.IsFound() {
			return best, math.Inf(1)
		}
		return best, float64(max(best.Price, 0)) / float64(max(f.Data[stop].Priority, 1))
	}
	least := math.Inf(1)
	for _, stop := range f.left {
		_, price := priceOf(stop)
		least = min(least, price)
	}
	served := false
	for _, stop := range f.left {
		if best, price := priceOf(stop); best.IsFound() && price <= least*margin {
			served = f.commit(&best) || served
		}
	}
	f.tries += len(f.left) * 4 * sisr.Placed
	return served
}

func (f *filler) serveAll() *sisr.Plan {
	for more := true; more; {
		for rest := f.left; len(rest) > 0; {
			equals := 1
			for equals < len(rest) && f.byWant(rest[0], rest[equals]) == 0 {
				equals++
			}
			f.serveEquals(rest[:equals])
			rest = rest[equals:]
		}
		f.tries += len(f.left) * (2*sisr.Placed + len(f.Vehicles))
		more = f.Table != nil && f.mayGoOn() && (f.dropServed() || f.bridgeOne() && f.dropServed())
	}
	f.MeasureLongest()
	return f.Plan
}

// serveEquals serves stops that are wanted alike. In a large plan, the routes first take those near them, before far
// ones use up their time.
func (f *filler) serveEquals(stops []int32) {
	for _, stop := range stops {
		if f.isLarge() && f.run.Err() == nil {
			f.serveNear(stop)
		}
	}
	for _, stop := range stops {
		if f.Links[stop].Slot == sisr.Unserved && f.run.Err() == nil {
			f.serve(stop)
		}
	}
}

// byWant orders stops from the most wanted on.
func (f *filler) byWant(a, b int32) int {
	return cmp.Or(cmp.Compare(f.favour[b], f.favour[a]), cmp.Compare(f.Data[b].Priority, f.Data[a].Priority))
}

func (f *filler) isLarge() bool { return f.Stops >= largeFrom }

func (f *filler) mayGoOn() bool { return f.tries < mostTries && f.run.Err() == nil && !f.isLate() }

// dropServed brings left up to date, and reports whether that changed it.
func (f *filler) dropServed() bool {
	before := len(f.left)
	f.left = slices.DeleteFunc(f.left, func(stop int32) bool { return f.Links[stop].Slot != sisr.Unserved })
	return len(f.left) < before
}

// serve looks at far edges only if no near one fits.
func (f *filler) serve(stop int32) {
	f.Reset()
	best := f.NewInsertion(stop, rule.NoLimit, 0)
	f.TryNearest(&best)
	if !best.IsFound() && f.tries < mostTries {
		f.tryFar(&best)
	}
	f.commitOrStartRoute(&best)
}

// commitOrStartRoute gives a stop an idle vehicle if that beats its insertion, and else the insertion.
func (f *filler) commitOrStartRoute(best *sisr.Insertion) {
	if f.StartRoute(best, f.used) {
		f.used++
	}
	f.commit(best)
}

// commit puts a stop into its insertion, if it has one, and reports whether the plan took it.
func (f *filler) commit(best *sisr.Insertion) bool {
	if !f.Serve(best) {
		return false
	}
	f.noteEdgesOf(best.Stop)
	return true
}
