// Package search shortens a plan: one round trip by chains of exchanged legs, several routes by annealing.
package search

import (
	"fmt"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/search/internal/anneal"
	"geotour/vrp/search/internal/fleet"
	"geotour/vrp/search/internal/routes"
	"geotour/vrp/search/internal/tour"
	"geotour/vrp/search/internal/work"
)

// Budget bounds a search.
type Budget = work.Budget

// Done is what a search did.
type Done = work.Done

// MaxBatch bounds a Budget's Batch.
const MaxBatch = anneal.MaxBatch

// Improve returns a plan that a valid start does not beat. After a cancel it returns the best so far, and no
// error.
func Improve(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget Budget) (*vrp.Plan, Done, error) {
	if err := checkMemory(run, p); err != nil {
		return nil, Done{}, err
	}
	run.Reached(p.Score(start).Cost)
	if p.Fleet != nil {
		return improveFleet(run, p, start, budget)
	}
	if mayServeMore(p, start) {
		return improveAsFleet(run, p, start, budget)
	}
	return improvePlain(run, p, start, budget, geo.MaxPlaces)
}

func checkMemory(run *backend.Run, p *vrp.Problem) error {
	const bytesForStop, bytesForFleetStop, bytesForThread, mostCopies = 1100, 1600, 32, 32
	if p.Fleet != nil {
		return backend.CheckMemory("planning a fleet", uint64(p.Costs.Len()*bytesForFleetStop))
	}
	need := p.Costs.Len() * (bytesForStop + bytesForThread*min(run.Threads(), mostCopies))
	if err := backend.CheckMemory("the search", uint64(need)); err != nil {
		return fmt.Errorf("%w; the method savings needs far less", err)
	}
	return nil
}

// improvePlain keeps to the stops that the start serves, and to so many routes.
func improvePlain(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget Budget, mostRoutes int) (*vrp.Plan, Done, error) {
	// If one route keeps the limits, so does any shorter one, and only in a table can two be cheaper still.
	if _, isTable := p.Costs.(*geo.Table); len(start.Routes) != 1 || isTable && p.Limits.Any() {
		plan, done, err := routes.Improve(run, p, start, budget, mostRoutes)
		if err != nil {
			return nil, done, err
		}
		return withoutIdleTrips(p, plan), done, nil
	}
	route, done, err := tour.ImprovePath(run, p.Costs, p.Depot, p.Depot, start.Routes[0], budget)
	return &vrp.Plan{Routes: []vrp.Route{route}, Unserved: start.Unserved}, done, err
}

// RouteDefaults returns the work that a search for several routes does on so many stops, unless told.
func RouteDefaults(stops int) Done { return routes.Defaults(stops) }

// FleetDefaults is RouteDefaults for a fleet whose plan has so many routes.
func FleetDefaults(stops, routes int) Done { return fleet.Defaults(stops, routes) }
