package result

import (
	"fmt"
	"reflect"
	"slices"

	"geotour/backend"
	"geotour/vrp/option"
)

// Comparison is one problem solved on several back ends.
type Comparison struct {
	Runs    []*Result `json:"runs"` // at least one, in the order asked for
	Skipped []Skipped `json:"skipped"`
	Equal   bool      `json:"equal"` // whether all runs gave one plan
	// EqualWork says that no time limit or cancel ended a search, so that the plans have to be equal.
	EqualWork bool `json:"equal_work"`
	// EqualTime says that a time limit, and neither iterations nor a cancel, bounded each search.
	EqualTime bool `json:"equal_time"`
	// Winner is the fastest back end with EqualWork, and the one with the best plan with EqualTime. It is
	// empty without a rival, with neither view, or if the best plans are as good as each other.
	Winner backend.Kind `json:"winner"`
	// SpeedUps are each run's speed over the first run's: by time, or without EqualWork by iterations a second.
	SpeedUps []float64 `json:"speed_ups"`
	// SerialShare is the share of cpu's time that, by Amdahl's law, mcpu's threads did not divide. It is
	// nil unless both ran, mcpu on two threads or more.
	SerialShare *float64 `json:"serial_share"`
	// GPUStartSeconds is the start-up that this comparison paid before the gpu run, outside that run's time.
	GPUStartSeconds float64 `json:"gpu_start_seconds"`
	Pair            *Pair   `json:"pair"`   // if the options name one
	Tables          *Tables `json:"tables"` // for up to 20 stops
}

// Skipped is a back end that could not run.
type Skipped struct {
	Backend backend.Kind `json:"backend"`
	Reason  string       `json:"reason"`
}

// Pair is the leg between two stops, and what it saves over going through the first vehicle's depot.
// Nil is unreachable, or a saving without a depot.
type Pair struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Distance *float64 `json:"distance"`
	Saving   *float64 `json:"saving"`
}

// Tables hold every Pair, origins down and targets across. Savings is nil on the diagonal and for depots.
type Tables struct {
	IDs       []string     `json:"ids"`
	Distances [][]*float64 `json:"distances"`
	Savings   [][]*float64 `json:"savings"`
}

// Add takes a run in.
func (c *Comparison) Add(run *Result) {
	c.Runs = append(c.Runs, run)
	first := c.Runs[0]
	c.Equal = c.Equal && run.HasPlanOf(first) && reflect.DeepEqual(run.LowerBound, first.LowerBound)
	c.EqualWork = c.EqualWork && !run.Cancelled
	c.EqualTime = c.EqualTime && !run.Cancelled
}

// Conclude fills in the speed-ups, the winner and the serial share, once all runs are in.
func (c *Comparison) Conclude() {
	for _, run := range c.Runs {
		c.SpeedUps = append(c.SpeedUps, c.speedUp(c.Runs[0], run))
	}
	c.Winner = c.winner()
	if cpu, mcpu := c.on(backend.CPU), c.on(backend.MCPU); cpu != nil && mcpu != nil && mcpu.Threads > 1 {
		c.SerialShare = new(serialShare(c.speedUp(cpu, mcpu), mcpu.Threads))
	}
}

// on returns a back end's result, or nil if it did not run.
func (c *Comparison) on(kind backend.Kind) *Result {
	for _, result := range c.Runs {
		if result.Backend == kind {
			return result
		}
	}
	return nil
}

func (c *Comparison) speedUp(base, other *Result) float64 {
	const clockTick = 1e-9
	ratio := max(base.Seconds.Solve, clockTick) / max(other.Seconds.Solve, clockTick)
	if !c.EqualWork && base.Method == option.Exact && base.Subsets > 0 {
		ratio *= float64(max(other.Subsets, 1)) / float64(base.Subsets)
	} else if !c.EqualWork {
		ratio *= float64(max(other.Iterations, 1)) / float64(max(base.Iterations, 1))
	}
	return ratio
}

// serialShare solves Amdahl's law, 1 / speedUp = s + (1 - s) / threads, for s.
func serialShare(speedUp float64, threads int) float64 {
	return min(max((float64(threads)/speedUp-1)/float64(threads-1), 0), 1)
}

// winner returns the fastest back end at equal work, or the one with the best plan at equal time.
func (c *Comparison) winner() backend.Kind {
	switch {
	case len(c.Runs) < 2:
		return ""
	case c.EqualWork:
		return c.Runs[slices.Index(c.SpeedUps, slices.Max(c.SpeedUps))].Backend
	case !c.EqualTime:
		return ""
	}
	for _, run := range c.Runs {
		rival := func(other *Result) bool { return other != run && !run.Score.Beats(other.Score) }
		if !slices.ContainsFunc(c.Runs, rival) {
			return run.Backend
		}
	}
	return ""
}

// Verdict answers the comparison's question in a sentence: who is faster at equal work, or whose tour is
// shorter in equal time.
func (c *Comparison) Verdict() string {
	switch {
	case len(c.Runs) == 1:
		return fmt.Sprintf("Only %s ran, so there is no other plan to compare.", c.Runs[0].Backend)
	case c.EqualWork && !c.Equal:
		return "Equal work, but the plans DIFFER."
	case c.EqualWork:
		return "Equal work: " + c.whoIsFaster() + ". The plans are equal."
	case c.EqualTime:
		return "Equal time: " + c.whoseIsBetter() + "."
	default:
		return "Neither the work nor the time was fixed, so the plans may differ."
	}
}

func (c *Comparison) whoIsFaster() string {
	fastest, slowest := slices.Max(c.SpeedUps), slices.Min(c.SpeedUps)
	if fastest == slowest {
		return "no back end is faster"
	}
	last := c.Runs[slices.Index(c.SpeedUps, slowest)]
	return fmt.Sprintf("%s is the fastest, %.2f times as fast as %s", c.winner(), fastest/slowest, last.Backend)
}

func (c *Comparison) whoseIsBetter() string {
	best, worst := c.on(c.winner()), c.Runs[0]
	for _, run := range c.Runs {
		if worst.Score.Beats(run.Score) {
			worst = run
		}
	}
	switch {
	case c.Equal:
		return "the plans are equal"
	case best == nil:
		return "the plans differ, and none is better than all others"
	case best.Score.Unserved == worst.Score.Unserved && best.Score.Routes < worst.Score.Routes:
		return fmt.Sprintf("%s needs the fewest vehicles, %d against %s's %d",
			best.Backend, best.Score.Routes, worst.Backend, worst.Score.Routes)
	case best.Score.Unserved != worst.Score.Unserved || best.Cost >= worst.Cost:
		return fmt.Sprintf("%s has the best plan", best.Backend)
	}
	saved := 100 * (worst.Cost - best.Cost) / worst.Cost
	percent := fmt.Sprintf("%.3f%%", saved)
	if percent == "0.000%" {
		percent = "under 0.001%"
	}
	switch {
	case best.Priced:
		return fmt.Sprintf("%s has the cheapest plan, %s cheaper than %s's", best.Backend, percent, worst.Backend)
	case len(best.Routes) == 1:
		return fmt.Sprintf("%s has the shortest tour, %s shorter than %s's", best.Backend, percent, worst.Backend)
	default:
		return fmt.Sprintf("%s has the shortest routes, %s shorter than %s's", best.Backend, percent, worst.Backend)
	}
}
