// Package search shortens a plan: one round trip by chains of exchanged legs, several routes by annealing.
package search

import (
	"fmt"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/cvrp"
	"geotour/vrp/search/internal/lk"
	"geotour/vrp/search/internal/richvrp"
)

// Supports are the features that some search knows.
const Supports = richvrp.Supports

// Budget bounds a search. Whichever of Iterations and Deadline comes first ends it.
type Budget struct {
	Seed uint64
	// Iterations counts proposals, or kicks for one tour. Zero means no bound if there is a Deadline, and
	// otherwise a default that depends on the problem alone.
	Iterations int64
	// Batch is how many of them one round makes side by side, up to 65,536. Zero means a default, which depends on the
	// problem alone unless there is a Deadline.
	Batch    int
	Deadline time.Time // zero for none
	// Resumes goes on from the start as it is. Otherwise long routes may be laid out anew, which suits a savings plan.
	Resumes bool
}

// Done is what a search did. Without a deadline, the same seed with these numbers repeats it.
type Done struct {
	Iterations int64
	Batch      int
}

// Improve returns a plan that start does not beat, or else the one round trip that Connect makes of several. Start has
// to pass vrp.Check, as the plans of package savings and of Start do. After a cancel it returns the best so far, and no
// error.
func Improve(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget Budget) (*vrp.Plan, Done, error) {
	plan, done, err := improve(run, p, start, work.Budget{
		Seed: budget.Seed, Iterations: budget.Iterations, Batch: min(budget.Batch, work.MaxBatch),
		Deadline: budget.Deadline, Resumes: budget.Resumes,
	})
	return plan, Done(done), err
}

func improve(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget work.Budget) (*vrp.Plan, work.Done, error) {
	if err := p.Features().Refuse("the search", Supports); err != nil {
		return nil, work.Done{}, err
	}
	if err := checkMemory(run, p, budget.Batch); err != nil {
		return nil, work.Done{}, err
	}
	if p.Fleet == nil || !richvrp.IsSmall(p) { // which has all its plans tried
		var err error
		if start, err = connect(run, p, start, budget); err != nil {
			return nil, work.Done{}, err
		}
	}
	run.Reached(p.Score(start).Cost)
	if p.Fleet != nil {
		return improveFleet(run, p, start, budget)
	}
	if mayServeMore(run, p, start, budget) {
		return improveAsFleet(run, p, start, budget)
	}
	return improveShort(run, p, start, budget, geo.MaxPlaces)
}

func checkMemory(run *backend.Run, p *vrp.Problem, batch int) error {
	if p.Fleet != nil {
		const bytesForStop, bytesForProposal = 1600, 60_000
		forBatch := bytesForProposal * min(batch, p.Costs.Len(), work.MaxFleetBatch)
		return run.ClaimMemory("planning a fleet", uint64(forBatch+p.Costs.Len()*bytesForStop))
	}
	const bytesForStop, bytesForProposal = 1100, 6000
	const bytesForThread, mostCopies = 32, 32 // each has a copy of the plan
	forBatch := bytesForProposal * min(batch, p.Costs.Len())
	need := forBatch + p.Costs.Len()*(bytesForStop+bytesForThread*min(run.Threads(), mostCopies))
	if err := run.ClaimMemory("the search", uint64(need)); err != nil {
		return fmt.Errorf("%w; the method savings needs far less", err)
	}
	return nil
}

// improveShort keeps to the stops that the start serves, and to so many routes.
func improveShort(run *backend.Run, p *vrp.Problem, start *vrp.Plan, budget work.Budget, mostRoutes int) (
	*vrp.Plan, work.Done, error,
) {
	// If one route keeps the limits, so does any shorter one, and only in a table can two be cheaper still.
	if len(start.Routes) != 1 || p.Features().Has(vrp.CostTable) && p.Limits.Any() {
		plan, done, err := cvrp.Improve(run, p, start, budget, mostRoutes)
		if err != nil {
			return nil, done, err
		}
		return withoutIdleTrips(p, plan), done, nil
	}
	route, done, err := lk.ImprovePath(run, p.Costs, p.Depot, p.Depot, start.Routes[0], budget)
	return &vrp.Plan{Routes: []vrp.Route{route}, Unserved: start.Unserved}, done, err
}
