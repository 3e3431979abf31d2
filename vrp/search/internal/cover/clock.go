package cover

import (
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/mst"
)

const (
	// A first plan that gaps have cut short is owed so much work for any table, and more for each cell, whatever the
	// deadline. A tour among three random legs out of each place takes half of that.
	owedForTable, owedForCell = 20_000_000, 64
	// sampledStops of those that are left out tell whether gaps are why.
	sampledStops = 64
)

// clock ends a search at the deadline, but not before it has done the work that is owed.
type clock struct {
	run      *backend.Run
	deadline time.Time // zero for none
	owed     int64
}

// owedWork goes by the share of a plan's unserved stops that gaps may have left out. Where room is short, the deadline
// holds.
func owedWork(p *vrp.Problem, plan *vrp.Plan) int64 {
	places := p.Costs.Len()
	row, sampled := make([]geo.Cost, places), min(len(plan.Unserved), sampledStops)
	var stranded int64
	for k := range sampled {
		left, gaps := plan.Unserved[k*len(plan.Unserved)/sampled], 0
		p.Costs.Row(int(left.Stop), 0, row)
		for _, cost := range row {
			if cost >= geo.Unreachable {
				gaps++
			}
		}
		if left.Reason == vrp.NoWay || left.Reason == vrp.NoRoom && gaps*fewGaps >= places {
			stranded++
		}
	}
	return (owedForTable + owedForCell*int64(places)*int64(places)) * stranded / int64(max(sampled, 1))
}

// deadlineAfter returns the deadline that holds after so much work: none while more is owed.
func (c clock) deadlineAfter(work int64) time.Time {
	if work < c.owed {
		return time.Time{}
	}
	return c.deadline
}

func (c clock) isUp(work int64) bool { return until(c.run, c.deadlineAfter(work))() }

// early returns the clock for a stage that leaves half of the time to later ones, and a quarter of the owed work.
func (c clock) early() clock {
	if !c.deadline.IsZero() {
		c.deadline = c.deadline.Add(-time.Until(c.deadline) / 2)
	}
	c.owed -= c.owed / 4
	return c
}

func until(run *backend.Run, deadline time.Time) (stopped func() bool) {
	return mst.Clock{Run: run, Deadline: deadline}.Halted
}
