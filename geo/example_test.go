package geo_test

import (
	"fmt"

	"github.com/paulmach/orb"

	"geotour/geo"
)

func ExampleMetric_Distance() {
	frankfurt, munich := orb.Point{8.561, 50.037}, orb.Point{11.786, 48.354}
	fmt.Printf("%.1f km\n", geo.WGS84.Distance(frankfurt, munich)/geo.Kilometres.Metres())
	// Output: 300.4 km
}
