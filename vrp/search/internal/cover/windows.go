package cover

import (
	"slices"

	"geotour/vrp"
	"geotour/vrp/internal/rule"
)

// windowsOf returns when the quickest vehicle can arrive by a leg between two stops, and the window that it meets
// there.
func (g *graph) windowsOf(from, to int32) (arrival, window vrp.Window) {
	f, times := g.problem.Fleet, g.problem.Costs
	if f.Times != nil {
		times = f.Times
	}
	a, b := int(g.places[from]), int(g.places[to])
	takes := f.ServiceOf(a) + rule.Drive(times.Cost(a, b), g.pace)
	left := spanOf(f, a)
	return vrp.Window{Opens: left.Opens + takes, Closes: left.Closes + takes}, spanOf(f, b)
}

// spanOf returns the time from a stop's first window to its last.
func spanOf(f *vrp.Fleet, stop int) vrp.Window {
	span := f.WindowOf(stop)
	if later := f.LaterWindowsOf(stop); len(later) > 0 {
		span.Closes = later[len(later)-1].Closes
	}
	return span
}

func (g *graph) hasWindows(from, to int32) bool {
	return g.problem.Fleet.Windows != nil && !g.isVehicle(from) && !g.isVehicle(to)
}

// isTooLate reports whether the windows of two stops rule out the leg between them.
func (g *graph) isTooLate(from, to int32) bool {
	if !g.hasWindows(from, to) {
		return false
	}
	arrival, window := g.windowsOf(from, to)
	return arrival.Opens > window.Closes
}

// isTooEarly reports whether a leg always ends in a wait.
func (g *graph) isTooEarly(from, to int32) bool {
	if !g.hasWindows(from, to) {
		return false
	}
	arrival, window := g.windowsOf(from, to)
	return arrival.Closes < window.Opens
}

// withoutWaits returns the graph less the legs that always end in a wait, which a tight fleet has no time for. It
// returns the graph itself if some stop that is no dead end needs one.
func (g *graph) withoutWaits(dead []bool, stopped func() bool) *graph {
	if !g.Has(vrp.Windows) || g.Has(vrp.Days|vrp.Breaks) {
		return g
	}
	prompt := g.without(dead)
	for from := range g.nodes() {
		prompt.out[from] = slices.DeleteFunc(prompt.out[from], func(to int32) bool { return g.isTooEarly(from, to) })
	}
	if _, conflicts := prompt.without(dead).prune(dead, stopped); conflicts != nil {
		return g
	}
	return prompt
}
