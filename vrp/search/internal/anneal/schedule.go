package anneal

import (
	"iter"
	"math"
	"time"

	"geotour/vrp/internal/work"
)

// Schedule cools a search down as its budget is used up.
type Schedule struct {
	work.Budget
	Stops            int32
	Hottest, Coldest float64 // in a stop's spacing
	Chains           int
	Lenient          bool    // routes may be overloaded for a while
	StrictShare      float64 // at the end, which is kept free for annealing without overloads

	whole     *Schedule // of which this is a part, or nil
	began     time.Time
	done      int64   // proposals
	timeShare float64 // of the time to the deadline, when the clock was last read
}

func (s *Schedule) begin() { s.began = time.Now() }

// Parts splits the budget into annealings of so many proposals, each with random numbers of its own. Each is
// to be run before the next is taken.
func (s *Schedule) Parts(length int64) iter.Seq[*Schedule] {
	return func(yield func(*Schedule) bool) {
		for s.begin(); s.share() < 1; s.readClock() {
			part := new(*s)
			part.whole, part.done, part.timeShare = s, 0, 0
			part.Seed, part.Iterations = s.Seed+uint64(s.done)<<20, length
			if s.Iterations > 0 {
				part.Iterations = min(length, s.Iterations-s.done)
			}
			more := yield(part)
			s.done += part.done
			if !more {
				return
			}
		}
	}
}

// Done returns the work so far.
func (s *Schedule) Done() work.Done { return work.Done{Iterations: s.done, Batch: s.Batch} }

// left returns how many proposals may yet be made.
func (s *Schedule) left() int64 {
	if s.Iterations == 0 {
		return math.MaxInt64
	}
	return s.Iterations - s.done
}

// progress is the share of the whole budget.
func (s *Schedule) progress() float64 {
	if s.whole == nil {
		return s.share()
	}
	whole := *s.whole
	whole.done += s.done
	whole.readClock()
	return whole.share()
}

// share returns how much of the budget is used up.
func (s *Schedule) share() float64 {
	if s.Iterations == 0 {
		return s.timeShare
	}
	return max(s.timeShare, float64(s.done)/float64(s.Iterations))
}

// lenientShare returns how much of the time for overloads is over after a share of the annealing.
func (s *Schedule) lenientShare(share float64) float64 { return share / (1 - s.StrictShare) }

func (s *Schedule) readClock() {
	if !s.Deadline.IsZero() {
		s.timeShare = float64(time.Since(s.began)) / float64(max(s.Deadline.Sub(s.began), 1))
	}
}

// temperature returns that of the next round, in 65,536ths of a stop's spacing. It falls geometrically. A
// search with few proposals for each stop starts cooler, as it could not mend what heat undoes.
func (s *Schedule) temperature() int64 {
	const rootVisitsPerHeat = 10
	hot := min(s.Hottest, max(math.Sqrt(s.visits())/rootVisitsPerHeat, s.Coldest))
	return int64(1 << temperatureBits * hot * power(s.Coldest/hot, s.share()))
}

// visits returns how many proposals a chain is expected to make for each stop.
func (s *Schedule) visits() float64 {
	expected := float64(s.Iterations)
	if s.timeShare > 0 {
		expected = float64(s.done) / s.share()
	}
	return expected / float64(s.Stops) / float64(s.Chains)
}

// power is math.Pow for an exponent from 0 to 1. Square roots and products round alike on every processor.
func power(base, exponent float64) float64 {
	const exponentBits = 12
	if exponent == 1 {
		return base
	}
	result := 1.0
	for range exponentBits {
		base, exponent = math.Sqrt(base), 2*exponent
		if exponent >= 1 {
			result, exponent = result*base, exponent-1
		}
	}
	return result
}
