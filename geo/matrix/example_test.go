package matrix_test

import (
	"context"
	"fmt"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/matrix"
)

// The places are the corners of a triangle with the sides 3, 4 and 5.
func Example() {
	run, err := backend.Start(context.Background(), backend.CPU, 0, nil)
	if err != nil {
		panic(err)
	}
	defer run.Close()
	m := matrix.New(matrix.Places{Points: []orb.Point{{0, 0}, {3, 0}, {3, 4}}}, matrix.Options{Metric: geo.Plane})

	cells := make([]float64, 3*3)
	if err := matrix.NewFiller[float64](run, m).Fill(matrix.Block{Rows: 3}, cells); err != nil {
		panic(err)
	}
	fmt.Println(cells)

	index, err := matrix.NewIndex(run, m, matrix.Choice{Nearest: 1})
	if err != nil {
		panic(err)
	}
	rows, err := index.Rows(run, 0, 3)
	if err != nil {
		panic(err)
	}
	for _, row := range rows {
		fmt.Println(row.Origin, "is nearest to", row.Targets[0])
	}
	// Output:
	// [0 3 5 3 0 4 5 4 0]
	// 0 is nearest to 1
	// 1 is nearest to 0
	// 2 is nearest to 1
}
