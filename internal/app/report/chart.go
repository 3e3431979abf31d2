package report

import (
	"fmt"
	"math"
	"strings"

	"geotour/backend"
	"geotour/vrp/solve"
)

// chart plots each run's best cost against time, in a view box of 1000 by 380.
type chart struct {
	Left, Right, Top, Bottom float64
	TimeUnit                 string
	Times, Costs             []tick
	Curves                   []curve
}

type tick struct {
	At    float64
	Label string
}

type curve struct {
	Backend          backend.Kind
	Path             string
	EndX, EndY, KeyX float64
}

// drawChart returns nil if no run has a history.
func drawChart(runs []*solve.Result) *chart {
	least, most, longest := math.Inf(1), math.Inf(-1), 1e-6
	for _, run := range runs {
		for _, m := range run.History {
			least, most, longest = min(least, m.Cost), max(most, m.Cost), max(longest, m.Seconds)
		}
	}
	if least > most {
		return nil
	}
	c := &chart{Left: 120, Right: 970, Top: 40, Bottom: 330, TimeUnit: "seconds"}
	perSecond := 1.0
	if longest < 0.5 {
		c.TimeUnit, perSecond = "milliseconds", 1000
	}
	margin := max((most-least)/50, most/10_000, 1e-6)
	times := newAxis(0, longest*perSecond, c.Left, c.Right)
	costs := newAxis(max(least-margin, 0), most+margin, c.Bottom, c.Top)
	c.Times, c.Costs = times.ticks(), costs.ticks()
	for k, run := range runs {
		const keyWidth = 90
		line := curve{Backend: run.Backend, KeyX: c.Right - keyWidth*float64(len(runs)-k)}
		var path strings.Builder
		for at, m := range run.History {
			step := "H%vV%v" // a cost holds until the next is reached
			if at == 0 {
				step = "M%v %v"
			}
			line.EndX, line.EndY = times.place(m.Seconds*perSecond), costs.place(m.Cost)
			fmt.Fprintf(&path, step, line.EndX, line.EndY)
		}
		if line.Path = path.String(); line.Path != "" {
			c.Curves = append(c.Curves, line)
		}
	}
	return c
}

// axis spreads the multiples first to last of a round step between two places of the view box.
type axis struct{ first, last, step, from, to float64 }

func newAxis(low, high, from, to float64) axis {
	const mostSteps = 7
	power := math.Pow(10, math.Floor(math.Log10((high-low)/mostSteps)))
	step := power
	for _, factor := range []float64{2, 5, 10} {
		if (high-low)/step > mostSteps {
			step = factor * power
		}
	}
	return axis{first: math.Floor(low / step), last: math.Ceil(high / step), step: step, from: from, to: to}
}

func (a axis) place(value float64) float64 {
	return math.Round(10*(a.from+(a.to-a.from)*(value/a.step-a.first)/(a.last-a.first))) / 10
}

func (a axis) ticks() (all []tick) {
	format := fmt.Sprintf("%%.%df", max(0, int(math.Ceil(-math.Log10(a.step)-1e-9))))
	for k := a.first; k <= a.last; k++ {
		all = append(all, tick{At: a.place(k * a.step), Label: sprintf(format, k*a.step)})
	}
	return all
}
