package solve

import (
	"cmp"
	"errors"
	"math"

	"geotour/backend"
	"geotour/geo"
	"geotour/gpu"
	"geotour/internal/geodesy"
	"geotour/vrp"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/work"
)

// The times here are rounded from `make bench`. They only have to tell which back end is quickest.
const (
	gpuStartSeconds = 0.4
	// Below helpersPayFrom seconds of shared work, waking threads gains nothing.
	helpersPayFrom = 0.002
	// multiplyAdds of float64 in one distance on the card, with square roots and divisions.
	sphereMultiplyAdds, wgs84MultiplyAdds = 45, 300
)

// effort estimates a job, in seconds of one core unless said otherwise.
type effort struct {
	serial, shared float64 // on the host alone
	// With a card: what is left for the host, the card's time as far as its memory sets it, and its arithmetic.
	gpuSerial, gpuShared, gpuSeconds, gpuMultiplyAdds float64
	// everyday marks a job so common that the lack of a card is no news.
	everyday bool
}

// hostOnly is an effort that no card shortens.
func hostOnly(shared float64) effort { return effort{shared: shared, gpuSerial: math.Inf(1)} }

// distanceEffort returns a core's seconds and a card's multiply-adds for one distance.
func (t *task) distanceEffort() (seconds, multiplyAdds float64) {
	seconds, multiplyAdds = 2.5e-9, sphereMultiplyAdds
	if t.Metric == geo.WGS84 && t.table == nil {
		seconds, multiplyAdds = 20e-9, wgs84MultiplyAdds
	}
	if geodesy.VectorCode() == "plain" {
		seconds *= 8
	}
	return seconds, multiplyAdds
}

// planningEffort is that of savings and of the search after it.
func (t *task) planningEffort() effort {
	e, n := t.savingsEffort(), t.places()
	if t.Method == Savings {
		return e
	}
	if t.Method == Genetic {
		return t.geneticEffort(e)
	}
	if t.features().Within(vrp.OneTour) {
		return t.tourEffort(e)
	}
	const secondsToList = 10e-6
	secondsToPropose, secondsOfCardRound, widest := 5e-6, 150e-6, float64(n)/10
	e.shared += float64(n) * secondsToList
	usual := work.ForRoutes(n)
	if !t.takesShortForm() { // a proposal claims whole routes
		secondsToPropose, secondsOfCardRound, widest = 10e-6, 280e-6, t.likelyRoutes()
		usual = work.ForFleet(n, int(widest))
	}
	iterations, batch := float64(cmp.Or(int64(t.Iterations), usual.Iterations)), float64(cmp.Or(t.Batch, usual.Batch))
	onHost, onCard := iterations*secondsToPropose, iterations/min(batch, work.DeviceBatch)*secondsOfCardRound
	if t.Seconds > 0 && t.Iterations == 0 { // the card takes as long as it needs for the work of the host
		onHost = t.Seconds * min(t.threads(), max(batch/work.FewProposals, 1))
		onCard = onHost / secondsToPropose / min(widest, work.DeviceBatch) * secondsOfCardRound
	}
	if batch < 2*work.FewProposals { // too few to share out
		e.serial += onHost
	} else {
		e.shared += onHost * max(t.threads()*work.FewProposals/batch, 1)
	}
	e.gpuSeconds += onCard
	return e
}

// tourEffort adds the search for one tour. A cell is a stop of one tour in its population.
func (t *task) tourEffort(e effort) effort {
	const (
		coreSecondsPerStop, coreSecondsPerCell, coreSecondsPerKick = 20e-6, 14e-6, 55e-6
		// Beside a card, the host finds the first tree and the first tours.
		serialSecondsPerStop, sharedSecondsPerCell = 1e-6, 0.4e-6
		// A card's rounds last as long as their slowest proposals, however few there are.
		cardSecondsAtLeast, cardSecondsPerRound  = 0.05, 3e-3
		cardSecondsPerCell, cardSecondsPerKick   = 0.08e-6, 0.3e-6
		multiplyAddsPerCell, multiplyAddsPerKick = 1e5, 5e5
	)
	n := t.places()
	budget := cmp.Or(int64(t.Iterations), work.KicksFor(n))
	if t.Seconds > 0 && t.Iterations == 0 { // the card takes as long as it needs for the work of the host
		const kicksShare = 0.25
		budget = int64(min(kicksShare*t.Seconds*t.threads()/coreSecondsPerKick, math.MaxInt32))
	}
	e.everyday = true
	members := work.MembersFor(n, budget)
	stops, cells, kicks := float64(n), float64(members*n), float64(budget)
	batch := float64(cmp.Or(t.Batch, members*work.KickSlots(n)))
	onHost := stops*coreSecondsPerStop + cells*coreSecondsPerCell + kicks*coreSecondsPerKick
	e.serial += stops * serialSecondsPerStop
	if batch < 2 { // too few to share out
		e.serial += onHost
	} else {
		e.shared += onHost
	}
	if cells < work.FewestCellsOnDevice {
		e.gpuSerial = math.Inf(1)
		return e
	}
	e.gpuSerial += stops * serialSecondsPerStop
	e.gpuShared += cells * sharedSecondsPerCell
	e.gpuSeconds += cardSecondsAtLeast + cells*cardSecondsPerCell + max(kicks*cardSecondsPerKick, kicks/batch*cardSecondsPerRound)
	e.gpuMultiplyAdds += cells*multiplyAddsPerCell + kicks*multiplyAddsPerKick
	return e
}

// likelyRoutes guesses how many routes a plan has: as many as stops and loads need, or else one to ten stops.
func (t *task) likelyRoutes() float64 {
	stops := float64(t.places())
	routes, most := 1.0, stops
	if !t.asNeeded {
		most = float64(t.fleetSize)
	}
	v := t.vehicles[0]
	if v.maxStops > 0 {
		routes = stops / float64(v.maxStops)
	}
	for kind, demand := range t.demand {
		total := 0.0
		for _, load := range demand {
			total += float64(load)
		}
		routes = max(routes, total/float64(max(v.capacity[kind], 1)))
	}
	if t.Balance || t.windows != nil || v.maxLength > 0 || v.maxDuration > 0 || v.hours != calendar.Always {
		routes = max(routes, stops/10)
	}
	return max(min(routes, most), 1)
}

func (t *task) savingsEffort() effort {
	n := float64(t.places())
	distance, multiplyAdds := t.distanceEffort()
	if !t.takesShortForm() { // joins among near neighbours, on the host
		return effort{serial: n * 2e-6, shared: n * 10e-6, gpuSerial: n * 2e-6, gpuShared: n * 10e-6}
	}
	if t.isDense() {
		pairs := n * n / 2
		return effort{shared: pairs * (50e-9 + distance), gpuSerial: 0.003 + n*2e-6, gpuSeconds: pairs * 1e-9, gpuMultiplyAdds: pairs * multiplyAdds}
	}
	bands := 1.5 * math.Sqrt(n)
	return effort{
		serial: n * 0.2e-6, shared: n * (0.7e-6 + 5*distance),
		gpuSerial: 0.002 + n*0.15e-6, gpuShared: n * (0.4e-6 + 2*distance), gpuSeconds: bands * 70e-6, gpuMultiplyAdds: 4 * n * multiplyAdds,
	}
}

// fillEffort is that of writing so many cells into fresh memory.
func (t *task) fillEffort(cells int) effort {
	n := float64(cells)
	distance, multiplyAdds := t.distanceEffort()
	return effort{shared: n * (distance + 1.5e-9), gpuSerial: 0.05, gpuShared: n * 4e-9, gpuSeconds: n * 0.2e-9, gpuMultiplyAdds: n * multiplyAdds}
}

func (t *task) threads() float64 {
	return float64(min(cmp.Or(t.Threads, backend.Cores()), backend.Cores()))
}

// beatsHost reports whether a card with that float64 rate is quicker, counting a start-up of so many seconds.
func (e effort) beatsHost(threads, rate, start float64) bool {
	return start+e.gpuSerial+e.gpuShared/threads+e.gpuSeconds+e.gpuMultiplyAdds/rate < e.serial+e.shared/threads
}

// onBackend does a job on the back end that the options name, or else on the quickest. There, work that
// the GPU fails at goes to the host, with a warning.
func (t *task) onBackend(e effort, job func(backend.Kind) error) error {
	if t.Backend != "" && t.Backend != backend.Auto {
		return job(t.Backend)
	}
	host, start := backend.MCPU, gpuStartSeconds
	if t.threads() == 1 || e.shared < helpersPayFrom {
		host = backend.CPU
	}
	if gpu.Started() {
		start = 0
	}
	// Asking for the card takes a good part of its start-up, so first see whether any card could win.
	if !e.beatsHost(t.threads(), math.Inf(1), start) {
		return job(host)
	}
	cards, err := gpu.Devices()
	if err != nil && e.everyday {
		return job(host)
	}
	if err == nil && e.beatsHost(t.threads(), cards[0].Float64Rate, start) {
		if err = job(backend.GPU); !errors.Is(err, ErrGPU) && !errors.Is(err, ErrTooLarge) {
			return err
		}
	}
	if err != nil {
		t.warn("using %s: %v", host, err)
	}
	return job(host)
}
