package solve

import (
	"fmt"
	"slices"

	"geotour/backend"
)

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
	case len(best.Unserved) != len(worst.Unserved) || best.Cost >= worst.Cost:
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
