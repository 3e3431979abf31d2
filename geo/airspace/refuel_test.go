package airspace_test

import (
	"fmt"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/airspace"
	"geotour/geo/refuel"
	"geotour/internal/testkit"
)

// The two stops are 8 apart, but the detour of 12 is past the range of 11. So the hop lands at the field.
func TestADetourPastTheRangeLandsToRefuel(t *testing.T) {
	run := testkit.StartFor(t, backend.MCPU)
	stopsThenFields, lands := []orb.Point{{-4, 0}, {4, 0}, {0, -7.5}}, []bool{false, false, true}
	space := testkit.Must(airspace.New(run, areasOf(box(-1, -4, 1, 9)), stopsThenFields, airspace.Options{Metric: geo.Plane}))
	detours := testkit.Must(space.Table(run))
	network := testkit.Must(refuel.New(run, detours, 2, lands, geo.Cost(11*detours.Scale())))
	hops := testkit.Must(network.Table(run))
	landings, _ := network.Landings(0, 1)
	if got := fmt.Sprint(float64(hops.Cost(0, 1))/hops.Scale(), landings, space.Path(0, landings[0])); got != "17 [2] [[-4 0] [0 -7.5]]" {
		t.Errorf("got %s", got)
	}
}
