package roads_test

import (
	"context"
	"fmt"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
)

// A street of 300 m is one-way, so the way back takes the other two sides of the triangle: 400 m and 500 m.
// At 36 km/h, each 10 m take a second.
func ExampleRouter_Path() {
	layer, err := roads.NewLayer(roads.Rules{DefaultSpeed: 36})
	if err != nil {
		panic(err)
	}
	layer.Add(orb.MultiLineString{{{0, 0}, {300, 0}}}, "yes", "")
	layer.Add(orb.MultiLineString{{{300, 0}, {300, 400}, {0, 0}}}, "no", "")

	run, err := backend.Start(context.Background(), backend.CPU, 0, nil)
	if err != nil {
		panic(err)
	}
	defer run.Close()
	stops := roads.Stops{Points: []orb.Point{{0, 0}, {300, 0}}}
	router, err := roads.New(run, layer.Lines, stops, roads.Options{Metric: geo.Plane})
	if err != nil {
		panic(err)
	}
	for from := range 2 {
		points, length, time := router.Path(from, 1-from)
		fmt.Println(points, float64(length)/router.Scale(), "m", time/roads.TimeScale, "s")
	}
	// Output:
	// [[0 0] [300 0]] 300 m 30 s
	// [[300 0] [300 400] [0 0]] 900 m 90 s
}
