package routes

import (
	"math"
	"time"

	"geotour/backend"
	"geotour/vrp/search/internal/work"
)

// MaxBatch bounds the proposals of a round. Kernel twin: MAX_BATCH.
const MaxBatch = 1 << 16

const (
	cardBatch = 3072 // about the warps that the largest cards run at once
	coldest   = 0.025
)

// Defaults returns the work for so many stops: instant for a few dozen, and seconds for thousands. The batch
// is small enough that few accepted proposals lose a claim.
func Defaults(stops int) work.Done {
	iterations := min(600*int64(stops), int64(20_000*math.Sqrt(float64(stops))), 6_000_000)
	return work.Done{Iterations: iterations, Batch: min(max(stops/20, 1), 4096)}
}

// largestBatch is where more proposals would only lose their claims.
func largestBatch(stops int32) int { return max(int(stops), 64) }

// defaultBatch suits the back end when there is a deadline:
// one core loses none with a batch of 1, and a card needs thousands of proposals to be busy.
func defaultBatch(run *backend.Run, stops int32, timed bool) int {
	n := int(stops)
	switch {
	case !timed:
		return Defaults(n).Batch
	case run.Card() != nil:
		return cardBatch
	case run.Threads() == 1 || n < 20*2*fewProposals:
		return 1
	default:
		return min(n/20, 32*run.Threads())
	}
}

// schedule cools the search down as its budget is used up.
type schedule struct {
	work.Budget
	stops     int32
	hottest   float64
	began     time.Time
	done      int64   // proposals
	timeShare float64 // of the time to the deadline, when the clock was last read
}

// newSchedule starts hotter for long routes, whose shape is slow to change, and for a batch so large that
// many accepted proposals lose their claims.
func newSchedule(budget work.Budget, stops int32, routes int) *schedule {
	n := float64(stops)
	forRoutes, forBatch := min(n/float64(routes)/70, 0.9), min(4*float64(budget.Batch)/n, 0.8)
	return &schedule{Budget: budget, stops: stops, hottest: 0.55 + forRoutes + forBatch, began: time.Now()}
}

// share returns how much of the budget is used up.
func (s *schedule) share() float64 {
	if s.Iterations == 0 {
		return s.timeShare
	}
	return max(s.timeShare, float64(s.done)/float64(s.Iterations))
}

func (s *schedule) readClock() {
	if !s.Deadline.IsZero() {
		s.timeShare = float64(time.Since(s.began)) / float64(max(s.Deadline.Sub(s.began), 1))
	}
}

// temperature returns that of the next round, in 65,536ths of a stop's spacing. It falls geometrically. A
// search with few proposals for each stop starts cooler, as it could not mend what heat undoes.
func (s *schedule) temperature() int64 {
	share := s.share()
	expected := float64(s.Iterations)
	if s.timeShare > 0 {
		expected = float64(s.done) / share
	}
	visits := expected / float64(s.stops)
	hot := min(s.hottest, max(math.Sqrt(visits)/10, coldest))
	return int64(65536 * hot * power(coldest/hot, share))
}

// power is math.Pow for an exponent from 0 to 1. Square roots and products round alike on every processor.
func power(base, exponent float64) float64 {
	result := 1.0
	for range 12 {
		base, exponent = math.Sqrt(base), 2*exponent
		if exponent >= 1 {
			result, exponent = result*base, exponent-1
		}
	}
	return result
}
