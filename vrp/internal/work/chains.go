package work

import (
	"time"
)

// So many chains anneal side by side, with so many stops together at most.
const mostChains, mostChainedStops = 16, 64_000

// Width says how the annealing of some stops spreads over a machine.
type Width struct {
	Stops int
	// One chain loses few claims in a Narrow batch, and gains little from one beyond Wide.
	Narrow, Wide int
	// A thread needs so many proposals of a round, and a card works on so many at once.
	ForThread, ForCard int
	// A core makes about so many proposals in a second, and a card so many rounds.
	CoreRate, CardRounds float64
}

// MostChains returns how many it takes to fill a card.
func (w Width) MostChains() int {
	return max(min(w.ForCard/w.Wide, mostChains, mostChainedStops/max(w.Stops, 1)), 1)
}

// ChainsOn returns how many chains it takes to keep so many threads busy.
func (w Width) ChainsOn(threads int) int {
	return max(min(threads/max(w.Narrow/w.ForThread, 1), w.MostChains()), 1)
}

// ChainsIn returns among how many chains a budget's batch is shared. Counted work is split only where each chain
// still cools slowly.
func (w Width) ChainsIn(b Budget) int {
	const leastPerStop = 2000
	chains := min(b.Batch/w.Narrow, w.MostChains())
	if b.Iterations > 0 {
		chains = int(min(int64(chains), b.Iterations/(leastPerStop*int64(w.Stops))))
	}
	return max(chains, 1)
}

// Expected returns about how many proposals a budget allows, on so many threads or on a card.
func (w Width) Expected(b Budget, threads int, onCard bool) float64 {
	if b.Deadline.IsZero() {
		return float64(b.Iterations)
	}
	rate := w.CoreRate * float64(min(threads, b.Batch))
	if onCard {
		rate = w.CardRounds * float64(min(b.Batch, w.ForCard))
	}
	inTime := rate * time.Until(b.Deadline).Seconds()
	if b.Iterations > 0 {
		return min(inTime, float64(b.Iterations))
	}
	return inTime
}

// MayOverload reports whether so many proposals, in chains that share a batch, have the time to work overloads off.
// Where a whole region is full, they go only by new routes, which must merge again. So a large plan needs more for each
// stop, and a very large one never gains.
func (w Width) MayOverload(proposals float64, batch, chains int) bool {
	const leastPerStop, stopsPerMore, mostStops, leastRounds = 300, 10, 25_000, 2000
	perStop := float64(max(leastPerStop, w.Stops/stopsPerMore))
	return w.Stops <= mostStops && proposals >= max(perStop*float64(w.Stops*chains), float64(leastRounds*batch))
}

// WidthForRoutes is that of the search for routes, whose proposals claim stops.
func WidthForRoutes(stops int) Width {
	const coreRate, cardRounds = 150e3, 8e3
	return Width{
		Stops: stops, Narrow: ForRoutes(stops).Batch, Wide: max(3*stops/4, 1),
		ForThread: FewProposals, ForCard: DeviceBatch, CoreRate: coreRate, CardRounds: cardRounds,
	}
}

// WidthForFleet is that of the search for fleets, whose proposals claim whole routes.
func WidthForFleet(stops, routes int) Width {
	const (
		routesPerNarrow, widePerRoute = 2, 4
		coreRate, cardRounds          = 80e3, 3e3
	)
	return Width{
		Stops: stops, Narrow: max(routes/routesPerNarrow, 1), Wide: widePerRoute * max(routes, 1),
		ForThread: FewFleetProposals, ForCard: FleetDeviceBatch, CoreRate: coreRate, CardRounds: cardRounds,
	}
}
