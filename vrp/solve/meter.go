package solve

import (
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/vrp"
)

// Shares of a job's progress.
const (
	legsShare      = 0.5  // for the stages that fill the tables, if there are any
	stageShare     = 0.6  // their number is not known, so each takes a part of what is left
	firstPlanShare = 0.05 // of the rest, if a search follows
	// Before the certificate comes so much of the rest.
	beforeExact, beforeBound = 0.2, 0.5
	// overtime is where the progress waits while work goes on past the time limit.
	overtime = 0.99
)

// meter turns a run's progress into the job's: costs in its unit, and one fraction over all steps.
type meter struct {
	report  func(backend.Progress)
	forLegs float64 // their share

	isAtLegs    bool
	stage       string
	start, last float64 // how much of the legs was done at the start of the stage, and at the last report

	planning float64 // the share before the certificate
	from, to float64 // the fractions that the step at work spans

	began   time.Time
	seconds float64 // the time limit, or 0
	isTimed bool    // the time is the only budget

	steps    float64 // to the unit; 0 until there is a plan
	unit     string
	showCost bool
	lowest   float64 // of the costs so far
}

func newMeter(j job, began time.Time, report func(backend.Progress)) *meter {
	m := &meter{report: report, isAtLegs: j.means.ShapesLegs(), planning: 1, to: 1, began: began, lowest: math.Inf(1)}
	if m.isAtLegs {
		m.forLegs = legsShare
	}
	if searches(j.options) {
		m.to = firstPlanShare
		m.seconds, m.isTimed = j.options.Seconds, j.options.Seconds > 0 && j.options.Iterations == 0
	}
	switch {
	case !wantsBound(j.options):
	case j.options.Method == Savings:
		m.planning = firstPlanShare
	case j.options.Method == Exact:
		m.planning = beforeExact
	default:
		m.planning = beforeBound
	}
	return m
}

func (m *meter) endLegs() { m.isAtLegs = false }

func (m *meter) beginSearch(p *planner) {
	m.from, m.to = firstPlanShare, m.planning
	m.steps, m.unit, m.showCost = p.PerCost, p.CostUnit(), !p.mayGetDearer()
}

func (m *meter) beginProof() { m.from, m.to = m.planning, 1 }

func (m *meter) pass(p backend.Progress) {
	if m.isAtLegs {
		if p.Stage != m.stage {
			m.stage, m.start = p.Stage, m.last
		}
		m.last = max(m.last, m.start+(1-m.start)*stageShare*p.Fraction)
		p.Fraction = m.forLegs * m.last
	} else {
		p.Fraction = m.forLegs + (1-m.forLegs)*(m.from+(m.to-m.from)*p.Fraction)
	}
	if m.seconds > 0 {
		spent := min(time.Since(m.began).Seconds()/m.seconds, overtime)
		if m.isTimed || spent > p.Fraction {
			p.Fraction = spent
		}
	}
	p.HasCost = p.HasCost && m.showCost
	if p.HasCost {
		m.lowest = min(m.lowest, p.Cost/m.steps)
		p.Cost, p.CostUnit = m.lowest, m.unit
	} else {
		p.Cost = 0
	}
	if m.report != nil {
		m.report(p)
	}
}

// mayGetDearer reports whether a plan that beats the first may cost more, as it serves more stops or meets a goal that
// ranks before the cost.
func (p *planner) mayGetDearer() bool {
	// Under these, a stop that is impossible alone may yet be served, or counts in the cost.
	const reopening = vrp.CostTable | vrp.Days | vrp.Breaks | vrp.Halts | vrp.Prizes
	features, fleet := p.Full.Features(), p.Full.Fleet
	reopens := features.Has(reopening) || fleet != nil && fleet.NeedsThoroughTimetable()
	mayCome := func(left vrp.Unserved) bool {
		return left.Reason == vrp.NoRoom || left.Reason < vrp.NoRoom && reopens
	}
	return features.Has(vrp.Balance|vrp.FewestVehicles) || slices.ContainsFunc(p.plan.Unserved, mayCome)
}
