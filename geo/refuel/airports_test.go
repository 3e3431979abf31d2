package refuel_test

import (
	"fmt"
	"slices"
	"testing"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/refuel"
	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

const nauticalMile = 1852e3

func airports(t *testing.T, run *backend.Run, legRange geo.Cost, where ...solve.Condition) ([]string, *refuel.Network) {
	where = append(where, solve.Condition{Column: "type", Values: []string{"large_airport", "medium_airport"}})
	in, err := format.Read(t.Context(), testkit.Data(t, "airports/world.csv.gz"), solve.Options{Where: where})
	if err != nil {
		t.Fatal(err)
	}
	costs, _ := geo.NewFormula(in.Points, geo.WGS84, "", nil)
	network, err := refuel.New(run, costs, costs.Len(), nil, legRange)
	if err != nil {
		t.Fatal(err)
	}
	return in.IDs, network
}

func TestRealGaps(t *testing.T) {
	run := testkit.Start(backend.MCPU)
	defer run.Close()

	ids, world := airports(t, run, 1400*nauticalMile)
	easterIsland := slices.Index(ids, "SCIP")
	_, possible := world.Landings(slices.Index(ids, "EDDF"), easterIsland)
	if _, cost := world.Nearest(easterIsland); possible || fmt.Sprintf("%.1f", float64(cost)/nauticalMile) != "1405.7" {
		t.Errorf("Easter Island: possible %t, nearest field at %d mm", possible, cost)
	}

	_, germany := airports(t, run, 103e6, solve.Condition{Column: "country", Values: []string{"DE"}})
	ranges, err := germany.LeastRanges(run, 0)
	if err != nil || len(ranges) != 75 || fmt.Sprintf("%.3f", float64(slices.Max(ranges))/1e6) != "103.341" {
		t.Errorf("Germany connects from %v: %v", ranges, err)
	}
}
