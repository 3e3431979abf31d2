package solve

import (
	"cmp"
	"math"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/vrp"
	"geotour/vrp/internal/breeding"
	"geotour/vrp/internal/build"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/site"
	"geotour/vrp/internal/travel"
	"geotour/vrp/internal/work"
)

// The times here are in seconds, rounded from `make bench`. They only have to tell which back end is quickest.

// effort estimates a job, in seconds of one core unless said otherwise.
type effort struct {
	serial, shared float64 // on the host alone
	// With a card: what is left for the host, the card's time as far as its memory sets it, and its arithmetic.
	gpuSerial, gpuShared, gpuSeconds, gpuMultiplyAdds float64
	// everyday marks a job so common that the lack of a card is no news.
	everyday bool
	// measured is the like of it that a calibration times, if there is one.
	measured backend.Job
}

// hostOnly is an effort that no card shortens.
func hostOnly(shared float64) effort { return effort{shared: shared, gpuSerial: math.Inf(1)} }

// plus adds another part of a job.
func (e effort) plus(more effort) effort {
	return effort{
		serial: e.serial + more.serial, shared: e.shared + more.shared, everyday: e.everyday || more.everyday,
		gpuSerial: e.gpuSerial + more.gpuSerial, gpuShared: e.gpuShared + more.gpuShared,
		gpuSeconds: e.gpuSeconds + more.gpuSeconds, gpuMultiplyAdds: e.gpuMultiplyAdds + more.gpuMultiplyAdds,
		measured: e.measured,
	}
}

// beatsHost reports whether a card with that float64 rate is quicker, counting a start-up of so many seconds.
func (e effort) beatsHost(threads, rate, start float64) bool {
	return start+e.gpuSerial+e.gpuShared/threads+e.gpuSeconds+e.gpuMultiplyAdds/rate < e.serial+e.shared/threads
}

// planningEffort is that of a whole run.
func planningEffort(j job) effort {
	e := savingsEffort(j)
	e.measured = measuredLike(j)
	switch o := j.options; {
	case o.Method == Savings:
	case o.Method == Genetic:
		e = e.plus(geneticEffort(o, j.model.Places.Len()))
	case j.model.Features.Within(vrp.OneTour):
		e = e.plus(tourEffort(o, j.model.Places.Len()))
	default:
		e = e.plus(routesEffort(o, j.model, j.model.Places.Len()))
	}
	if wantsBound(j.options) {
		if math.IsInf(e.gpuSerial, 1) { // the card may pay for the proof alone
			e.gpuSerial, e.gpuShared = e.serial, e.shared
		}
		e = e.plus(proofEffort(j.options, j.places))
	}
	return e.plus(travelEffort(j.means))
}

// measuredLike returns the job of a calibration that runs the same kernels, or none.
func measuredLike(j job) backend.Job {
	like := backend.Job{Places: j.model.Places.Len()}
	switch method := j.options.Method; {
	case method == Genetic || wantsBound(j.options):
	case method != Savings && j.model.Features.Within(vrp.OneTour):
		like.Name = "tour"
	case !j.model.IsShort:
	case method == Savings:
		like.Name = "savings"
	default:
		like.Name = "routes"
	}
	return like
}

// travelEffort is that of the tables, which are filled on the host.
func travelEffort(means *travel.Means) (e effort) {
	const seconds = 0.1 // enough to be worth all cores
	if means.ShapesLegs() {
		e.shared, e.gpuShared = seconds, seconds
	}
	return e
}

// distanceEffort returns a core's time and a card's multiply-adds of float64, with square roots and divisions, for one
// distance.
func distanceEffort(places *site.Places) (seconds, multiplyAdds float64) {
	const sphereSeconds, sphereMultiplyAdds, wgs84Seconds, wgs84MultiplyAdds, lanes = 2.5e-9, 45, 20e-9, 300, 8
	seconds, multiplyAdds = sphereSeconds, sphereMultiplyAdds
	if places.Metric == geo.WGS84 && places.Table == nil {
		seconds, multiplyAdds = wgs84Seconds, wgs84MultiplyAdds
	}
	if geodesy.VectorCode() == "plain" {
		seconds *= lanes
	}
	return seconds, multiplyAdds
}

// fillEffort is that of writing so many cells of a matrix into fresh memory.
func fillEffort(places *site.Places, cells float64) effort {
	const toWrite, toSetUpCard, toCopyBack, onCard = 1.5e-9, 0.05, 4e-9, 0.2e-9
	distance, multiplyAdds := distanceEffort(places)
	return effort{
		shared: cells * (distance + toWrite), gpuSerial: toSetUpCard, gpuShared: cells * toCopyBack,
		gpuSeconds: cells * onCard, gpuMultiplyAdds: cells * multiplyAdds,
		measured: backend.Job{Name: "matrix", Places: int(math.Sqrt(cells))},
	}
}

func savingsEffort(j job) effort {
	n := float64(j.model.Places.Len())
	distance, multiplyAdds := distanceEffort(j.places)
	switch {
	case !j.model.IsShort: // joins among near neighbours, on the host
		const toJoin, toFind = 2e-6, 10e-6
		return effort{serial: n * toJoin, shared: n * toFind, gpuSerial: n * toJoin, gpuShared: n * toFind}
	case j.isDense():
		const toSort, toSetUpCard, toJoin, toSortOnCard = 50e-9, 0.003, 2e-6, 1e-9
		pairs := n * n / 2
		return effort{
			shared:    pairs * (toSort + distance),
			gpuSerial: toSetUpCard + n*toJoin, gpuSeconds: pairs * toSortOnCard, gpuMultiplyAdds: pairs * multiplyAdds,
		}
	}
	const (
		toJoin, toFind, distances                         = 0.2e-6, 0.7e-6, 5  // for a stop, on the host alone
		toJoinBeside, toFindBeside, distancesBeside       = 0.15e-6, 0.4e-6, 2 // and beside a card
		toSetUpCard, bandsPerRoot, perBand, cardDistances = 0.002, 1.5, 70e-6, 4
	)
	return effort{
		serial: n * toJoin, shared: n * (toFind + distances*distance),
		gpuSerial: toSetUpCard + n*toJoinBeside, gpuShared: n * (toFindBeside + distancesBeside*distance),
		gpuSeconds: bandsPerRoot * math.Sqrt(n) * perBand, gpuMultiplyAdds: cardDistances * n * multiplyAdds,
	}
}

// isByTheClock reports whether only time bounds a search. A card then takes as long as it needs for the host's work.
func isByTheClock(o *Options) bool { return o.Seconds > 0 && o.Iterations == 0 }

// stopsOnRoute is the guess where nothing says how many there are.
const stopsOnRoute = 10

// routesEffort is that of the searches for several routes.
func routesEffort(o *Options, model *build.Model, n int) effort {
	const toList, shortProposal, shortCardRound, fleetProposal, fleetCardRound = 10e-6, 5e-6, 120e-6, 10e-6, 280e-6
	const intricateFactor, fewestChained = 4, 8 // so few stops are soon solved
	proposal, cardRound, widest, usual := shortProposal, shortCardRound, float64(n)/stopsOnRoute, work.ForRoutes(n)
	width := work.WidthForRoutes(n)
	if !model.IsShort { // a proposal claims whole routes
		proposal, cardRound, widest = fleetProposal, fleetCardRound, likelyRoutes(model, float64(n))
		usual, width = work.ForFleet(n, int(widest)), work.WidthForFleet(n, int(widest))
		if model.Features.Has(vrp.Timetabled | vrp.Shipments | vrp.Reloads) { // which walk through routes
			proposal, cardRound = proposal*intricateFactor, cardRound*intricateFactor
		}
	}
	iterations, batch := float64(cmp.Or(int64(o.Iterations), usual.Iterations)), float64(cmp.Or(o.Batch, usual.Batch))
	onHost, onCard := iterations*proposal, iterations/min(batch, float64(width.ForCard))*cardRound
	chains := float64(width.ChainsIn(work.Budget{Iterations: int64(iterations), Batch: int(batch)}))
	busy := max(batch/work.FewProposals, chains) // threads
	if isByTheClock(o) && o.Batch == 0 && n > fewestChained {
		chains = float64(width.MostChains())
		busy *= chains
	}
	if isByTheClock(o) {
		onHost = o.Seconds * min(threadsFor(o.Threads), busy)
		onCard = onHost / proposal / min(chains*widest, float64(width.ForCard)) * cardRound
	}
	e := effort{shared: float64(n) * toList, gpuSeconds: onCard}
	if busy < 2 {
		e.serial = onHost
	} else {
		e.shared += onHost * max(threadsFor(o.Threads)/busy, 1)
	}
	return e
}

// likelyRoutes guesses how many routes a plan has: as many as stops and loads need, or else by stopsOnRoute.
func likelyRoutes(model *build.Model, stops float64) float64 {
	fleet, v := model.Outline, model.Outline.Vehicles[0]
	routes, most := 1.0, stops
	if !model.AsNeeded {
		most = float64(model.Size)
	}
	if v.MaxStops > 0 {
		routes = stops / float64(v.MaxStops)
	}
	for kind, demand := range fleet.Demand {
		total := 0.0
		for _, load := range demand {
			total += float64(load)
		}
		routes = max(routes, total/float64(max(v.Capacity[kind], 1))/float64(1+v.Reloads))
	}
	if fleet.Balance || fleet.Windows != nil || v.MaxLength > 0 || v.MaxDuration > 0 || v.Shift != calendar.Always {
		routes = max(routes, stops/stopsOnRoute)
	}
	return max(min(routes/float64(1+len(v.LaterShifts)), most), 1)
}

// tourEffort is that of the search for one tour. A cell is a stop of one tour in its population.
func tourEffort(o *Options, n int) effort {
	const (
		perStop, perCell, perKick, kicksShare = 20e-6, 14e-6, 55e-6, 0.25
		// Beside a card, the host finds the first tree and the first tours.
		serialPerStop, sharedPerCell = 1e-6, 0.4e-6
		// A card's rounds last as long as their slowest proposals, however few there are.
		cardAtLeast, cardPerRound, cardPerCell, cardPerKick = 0.05, 3e-3, 0.08e-6, 0.3e-6
		multiplyAddsPerCell, multiplyAddsPerKick            = 1e5, 5e5
	)
	budget := cmp.Or(int64(o.Iterations), work.KicksFor(n))
	if isByTheClock(o) {
		budget = int64(min(kicksShare*o.Seconds*threadsFor(o.Threads)/perKick, math.MaxInt32))
	}
	members := work.MembersFor(n, budget)
	stops, cells, kicks := float64(n), float64(members*n), float64(budget)
	batch := float64(cmp.Or(o.Batch, members*work.KickSlots(n)))
	e := effort{serial: stops * serialPerStop, shared: stops*perStop + cells*perCell + kicks*perKick, everyday: true}
	if batch < 2 { // too few to share out
		e.serial, e.shared = e.serial+e.shared, 0
	}
	if cells < work.FewestCellsOnDevice {
		return e.plus(hostOnly(0))
	}
	e.gpuSerial, e.gpuShared = stops*serialPerStop, cells*sharedPerCell
	e.gpuSeconds = cardAtLeast + cells*cardPerCell + max(kicks*cardPerKick, kicks/batch*cardPerRound)
	e.gpuMultiplyAdds = cells*multiplyAddsPerCell + kicks*multiplyAddsPerKick
	return e
}

func geneticEffort(o *Options, n int) effort {
	// A core decodes a stop in onCore, and a card in onCard for up to atOnce individuals.
	const onCore, onCard, atOnce = 2.5e-6, 35e-6, 2000
	s := breeding.WithDefaults(n-1, geneticSettings(o, timeLimit(o, time.Now(), 0)))
	individuals := float64(s.Population) * float64(max(s.Populations, 1))
	forHost, forCard := float64(n)*onCore*individuals, float64(n)*onCard*math.Ceil(individuals/atOnce)
	generations := float64(cmp.Or(s.Generations, 2*s.Stall))
	if isByTheClock(o) {
		generations = o.Seconds * threadsFor(o.Threads) / forHost
	}
	return effort{shared: generations * forHost, gpuSeconds: generations * forCard}
}

// boundSeconds estimates a core's time for the two parts of a bound.
func boundSeconds(places *site.Places) (ascent, allLegs float64) {
	const leastAscent, ascentPerPlace, mostAscent, legsPerPlace, perCell = 0.05, 2e-4, 20, 1.5e-4, 1e-7
	n := float64(places.Len())
	allLegs = n * legsPerPlace
	if places.Table != nil {
		allLegs = n * n * perCell
	}
	return leastAscent + min(n*ascentPerPlace, mostAscent), allLegs
}

func proofEffort(o *Options, places *site.Places) effort {
	const speedOfCard, mostBranched, toBranchOn100, growth = 200, 1024, 0.2, 8
	ascent, rest := boundSeconds(places)
	if n := float64(places.Len()); o.Method == Exact && n <= mostBranched {
		rest += toBranchOn100 * math.Pow(n/100, growth)
	}
	return effort{shared: ascent + rest, gpuShared: ascent, gpuSeconds: rest / speedOfCard}
}
