package brkga_test

import (
	"context"
	"fmt"
	"log"

	"geotour/brkga"
)

// Each key says whether to pack an item. The best load within 10 kg is 4 kg and 6 kg, worth 40 + 50.
func ExampleSolve() {
	weights, values := []float64{5, 4, 6, 3}, []float64{10, 40, 50, 30}
	knapsack := brkga.Problem{Keys: len(weights), Maximise: true, Decode: func(_ int, keys []float32) (float64, error) {
		var weight, value float64
		for item, key := range keys {
			if key >= 0.5 && weight+weights[item] <= 10 {
				weight += weights[item]
				value += values[item]
			}
		}
		return value, nil
	}}
	result, err := brkga.Solve(context.Background(), knapsack, brkga.Settings{Generations: 20})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Cost)
	// Output: 90
}

func ExampleSorter() {
	var sorter brkga.Sorter
	fmt.Println(sorter.Order([]float32{0.7, 0.1, 0.4}))
	// Output: [1 2 0]
}
