// Package lk shortens one round trip, or one path with fixed or free ends (path.go).
//
// It first ranks each stop's possible legs by shortest spanning trees (ascent.go, candidates.go). A population of
// tours (populate.go) then descends by chains of exchanged legs (chain.go), is kicked (kick.go), and is crossed by
// edge assembly (crossover.go). All of that works in rounds (rounds.go): each proposal changes its own copy of a frozen
// tour, and those that fit together are merged. So the threads and the card change the time, never the tour.
package lk

import (
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/mst"
	"geotour/vrp/internal/work"
)

// finishTime is about what it takes for each place to turn a ring into a route and measure that.
const finishTime = 50 * time.Nanosecond

// Supports are the features that this search knows.
const Supports = vrp.OneTour

// ImprovePath returns a way from one place through the stops of start to another, which is no longer. Either
// end may be vrp.Nowhere, and both may be the same place. The budget's iterations are kicks. After a cancel it
// returns the best so far; an error means that the card failed, or that memory is short.
func ImprovePath(run *backend.Run, costs geo.Costs, from, to int, start vrp.Route,
	budget work.Budget) (vrp.Route, work.Done, error) {
	run.Stage("prepare search", run.Host())
	timed := clock{Clock: mst.Clock{Run: run, Deadline: budget.Deadline}, quiet: budget.Quiet, price: budget.Price}
	timed.Reached(start.Length)
	if !timed.Deadline.IsZero() {
		timed.Deadline = timed.Deadline.Add(-finishTime * time.Duration(len(start.Stops)))
	}
	way := terminals{from: from, to: to}
	places, others := withoutDuplicates(timed, costs, way.lead(start.Stops))
	places, done, err := reorder(timed, costs, way, places, start.Length, budget)
	if device := run.Card(); device != nil && err == nil {
		err = device.Err()
	}
	if err != nil {
		return start, done, err
	}
	best := start
	if places != nil {
		places = others.restore(places)
		if length := measure(run, costs, way.finish(places)); length < start.Length {
			best.Stops, best.Length = slices.Clip(places[flag(way.fixed()[0]):]), length
		}
	}
	timed.Reached(best.Length)
	return best, done, nil
}

// reorder takes the places that terminals.lead gives, and returns them in a better order, or nil if the run stops
// before the search begins.
func reorder(run clock, costs geo.Costs, way terminals, places []int32, length geo.Cost,
	budget work.Budget) ([]int32, work.Done, error) {
	done := work.Done{Batch: max(budget.Batch, 1)}
	if stops := places[flag(way.fixed()[0]):]; len(stops) < mostEnumerated {
		return way.lead(shortestOrder(costs, way, stops)), done, nil
	}
	if run.Stopped() {
		return nil, done, nil
	}
	g := newGraph(run.Run, costs, way, places, length)
	order, done, err := shorten(run, g, length, budget)
	switch {
	case order == nil:
		return nil, done, err
	case g.isPath():
		return g.pathAlong(order)[:len(places)], done, nil
	}
	return g.tripAlong(order), done, nil
}

// shorten takes the length of the graph's first tour. It returns the nodes of another, or nil if the run stops first.
func shorten(run clock, g *graph, length geo.Cost, budget work.Budget) ([]int32, work.Done, error) {
	defer run.Require("the search", "lk", "lk_ascent")()
	e, done := effortFor(budget, g.nodes), work.Done{Batch: max(budget.Batch, 1)}
	usesDevice, err := e.house(run, g)
	if err != nil {
		return nil, done, err
	}
	var onDevice *deviceGraph
	if usesDevice {
		defer run.Card().Scope()()
		onDevice = newDeviceGraph(run, g)
	}
	u := newGuide(run, g, onDevice, e.steps)
	if u == nil {
		return nil, done, nil
	}
	var population rounds = newHostRounds(run, u)
	if usesDevice {
		population = newDeviceRounds(onDevice, u, e.members, deviceWidth(run.Run))
	}
	s := newSearch(run, u, population, e, budget.Seed, length)
	order := s.breed()
	return order, work.Done{Iterations: s.kicked, Batch: s.kickBatch()}, nil
}

// measure returns the length of a walk, even after a cancel.
func measure(run *backend.Run, costs geo.Costs, walk []int32) (length geo.Cost) {
	legs := make([]geo.Cost, max(len(walk)-1, 0))
	fill := func(lo, hi int) { costs.Legs(walk[lo:hi], walk[lo+1:], legs[lo:hi]) }
	run.Loop(len(legs), fill)
	if run.Err() != nil && len(legs) > 0 {
		fill(0, len(legs))
	}
	for _, leg := range legs {
		length += leg
	}
	return length
}
