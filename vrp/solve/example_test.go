package solve_test

import (
	"context"
	"fmt"
	"log"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/vrp/solve"
)

func airports() *solve.Input {
	return &solve.Input{
		IDs:    []string{"EDDF", "EDDM", "EDDH", "EDDB", "EDDS", "EDDK"},
		Points: []orb.Point{{8.561, 50.037}, {11.786, 48.354}, {9.988, 53.630}, {13.494, 52.362}, {9.222, 48.690}, {7.143, 50.866}},
	}
}

func Example() {
	stops := &solve.Input{
		IDs:    []string{"EDDF", "EDDM", "EDDH", "EDDS"},
		Points: []orb.Point{{8.561, 50.037}, {11.786, 48.354}, {9.988, 53.630}, {9.222, 48.690}},
	}
	result, err := solve.Solve(context.Background(), stops, solve.Options{Depot: "EDDF"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	for visit := range result.Visits(result.Routes[0]) {
		fmt.Printf("%s after %.0f km\n", result.Input.ID(visit.Row), visit.Distance)
	}
	// Output:
	// EDDF after 0 km
	// EDDH after 412 km
	// EDDM after 1012 km
	// EDDS after 1205 km
	// EDDF after 1362 km
}

// A fleet is a table too, with the columns that a file of vehicles has.
func ExampleSolve_fleet() {
	stops := airports()
	stops.Columns = []solve.Column{{Name: "demand", Numbers: []float64{0, 400, 700, 500, 300, 200}}}
	stops.Fleet = &solve.Input{Columns: []solve.Column{
		{Name: "name", Text: []string{"large", "small"}},
		{Name: "capacity", Numbers: []float64{1400, 800}},
	}}
	result, err := solve.Solve(context.Background(), stops, solve.Options{Speed: 300, Shift: "08:00-18:00"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, route := range result.Routes {
		fmt.Printf("%s: %d stops, %.0f kg, back at %s\n", route.Name, len(route.Stops), route.Load, result.Clock.Format(route.Return))
	}
	// Output:
	// large: 3 stops, 1400 kg, back at 12:01:07
	// small: 2 stops, 700 kg, back at 10:10:09
}

func ExampleCheck() {
	plan := solve.GivenPlan{Routes: [][]int{{4, 1, 3}, {2, 5}}}
	verdict, err := solve.Check(context.Background(), airports(), solve.Options{MaxStops: 2}, plan)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Valid, verdict.Broken)
	// Output: false [route 1 has 3 stops, over the limit of 2]
}

func ExampleFillMatrix() {
	m, err := solve.NewMatrix(airports(), nil, solve.Options{Unit: geo.NauticalMiles})
	if err != nil {
		log.Fatal(err)
	}
	_, columns := m.Size()
	firstRow := make([]float64, columns)
	if _, err := solve.FillMatrix(context.Background(), m, matrix.Block{Rows: 1}, firstRow, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", firstRow)
	// Output: [0.0 162.2 222.3 232.7 84.9 73.7]
}

func ExampleMatrix_Each() {
	m, err := solve.NewMatrix(airports(), nil, solve.Options{Nearest: 1})
	if err != nil {
		log.Fatal(err)
	}
	show := func(batch []matrix.Row, _ geo.Loop) error {
		for _, row := range batch {
			for target, km := range row.Pairs() {
				fmt.Printf("%s to %s: %.0f km\n", m.Origins.ID(row.Origin), m.Targets.ID(target), km)
			}
		}
		return nil
	}
	if _, err := m.Each(context.Background(), solve.Rows{Count: 2, Visit: show}, nil); err != nil {
		log.Fatal(err)
	}
	// Output:
	// EDDF to EDDK: 137 km
	// EDDM to EDDS: 193 km
}
