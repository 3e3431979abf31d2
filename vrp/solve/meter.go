package solve

import (
	"cmp"

	"geotour/backend"
)

// Shares of a job's progress.
const (
	legsShare      = 0.5  // for the stages that fill the tables, if there are any
	stageShare     = 0.6  // their number is not known, so each takes a part of what is left
	firstPlanShare = 0.05 // of the rest, if a search follows
	// Before the certificate comes so much of the rest.
	beforeExact, beforeBound = 0.2, 0.5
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
	steps    float64 // to the unit; 0 until there is a plan
}

func newMeter(j job, report func(backend.Progress)) *meter {
	m := &meter{report: report, isAtLegs: j.means.ShapesLegs(), planning: 1, to: 1}
	if m.isAtLegs {
		m.forLegs = legsShare
	}
	if searches(j.options) {
		m.to = firstPlanShare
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

func (m *meter) beginSearch(stepsPerCost float64) {
	m.from, m.to = firstPlanShare, m.planning
	m.steps = stepsPerCost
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
		p.Cost /= cmp.Or(m.steps, 1)
	}
	if m.report != nil {
		m.report(p)
	}
}
