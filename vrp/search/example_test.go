package search_test

import (
	"context"
	"fmt"
	"log"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
	"geotour/vrp/savings"
	"geotour/vrp/search"
)

// Savings gives the first plan, and the search shortens it. Each trip is a triangle with the sides 3, 4 and 5.
func ExampleImprove() {
	costs, err := geo.NewFormula([]orb.Point{{0, 0}, {3, 0}, {3, 4}, {-3, 0}, {-3, -4}}, geo.Plane, geo.RoundNearest, nil)
	if err != nil {
		log.Fatal(err)
	}
	problem := &vrp.Problem{Costs: costs, Limits: vrp.Limits{MaxStops: 2}}
	run, err := backend.Start(context.Background(), backend.MCPU, 0, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer run.Close()
	plan, err := savings.Sweep(run, problem)
	if err == nil {
		plan, _, err = search.Improve(run, problem, plan, search.Budget{Iterations: 100})
	}
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(len(plan.Routes), plan.Cost(), vrp.Check(problem, plan))
	// Output: 2 24 <nil>
}
