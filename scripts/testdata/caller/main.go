// Command caller plans a round trip through six airports, from a module of its own.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/paulmach/orb"

	"geotour/vrp/solve"
)

func main() {
	airports := &solve.Input{
		IDs:    []string{"EDDF", "EDDM", "EDDH", "EDDB", "EDDS", "EDDK"},
		Points: []orb.Point{{8.561, 50.037}, {11.786, 48.354}, {9.988, 53.630}, {13.494, 52.362}, {9.222, 48.690}, {7.143, 50.866}},
	}
	result, err := solve.Solve(context.Background(), airports, solve.Options{Depot: "EDDF"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("round trip of %.1f km: EDDF", result.Length)
	for _, row := range result.Routes[0].Stops {
		fmt.Print(" ", airports.ID(row))
	}
	fmt.Println()
}
