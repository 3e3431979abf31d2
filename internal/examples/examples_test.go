package examples_test

import (
	"context"
	"fmt"
	"log"

	"geotour/brkga"
	"geotour/internal/examples"
)

// Taking the largest coin each time would give five: 100, 25, 2, 2 and 1.
func ExampleChange() {
	change := examples.Change{Amount: 130, Values: []int32{100, 25, 10, 2, 1}}
	result, err := brkga.Solve(context.Background(), change.Problem(), brkga.Settings{Stall: 100})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Cost, "coins")
	change.Pay(result.Keys, func(value, count int32) {
		if count > 0 {
			fmt.Println(count, "of", value)
		}
	})
	// Output:
	// 4 coins
	// 1 of 100
	// 3 of 10
}

// The shortest first arc leads to node 1, whose ways are 1+8+1, 1+2+9 and a dead end.
func ExampleGraph() {
	graph := examples.Graph{
		0: {{1, 1}, {2, 3}, {6, 11}},
		1: {{3, 2}, {4, 8}, {5, 1}},
		2: {{3, 1}, {4, 4}},
		3: {{6, 9}},
		4: {{2, 1}, {6, 1}},
		5: {{0, 1}},
		6: nil,
	}
	result, err := brkga.Solve(context.Background(), graph.Problem(), brkga.Settings{Generations: 50})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(graph.Walk(result.Keys))
	// Output: [0 2 4 6] 8
}

// Along one road, the shortest way goes to -3 first, and the customers wait 3+10+11+12+13 = 49 minutes.
// Serving the four neighbours first makes that 4+5+6+7+17.
func ExampleLeastWaiting() {
	road := []int32{0, 6, -3, 4, 7, 5}
	var minutes []int32
	for _, from := range road {
		for _, to := range road {
			minutes = append(minutes, max(from-to, to-from))
		}
	}
	result, err := brkga.Solve(context.Background(), examples.LeastWaiting(len(road)-1, minutes), brkga.Settings{Generations: 50})
	if err != nil {
		log.Fatal(err)
	}
	for _, customer := range new(brkga.Sorter).Order(result.Keys) {
		fmt.Print(road[customer+1], ", ")
	}
	fmt.Println(result.Cost, "minutes")
	// Output: 4, 5, 6, 7, -3, 39 minutes
}
