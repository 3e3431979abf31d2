package neighbours

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/geo"
	"geotour/internal/testkit"
)

func TestFewPlacesListTheirNearestAmongThemselves(t *testing.T) {
	testkit.Check(t, 50, func(t *rapid.T) {
		const n, k = 200, 4
		costs := scatter(rapid.Uint64().Draw(t, "seed"), n, rapid.SampledFrom([]int{1e6, 5}).Draw(t, "lines"), geo.Sphere)
		space, places := costs.Estimate(nil), rapid.SliceOfNDistinct(rapid.Int32Range(0, n-1), 1, 60, rapid.ID).Draw(t, "places")
		byChord := AmongFew(space, places, k)
		byCost := AmongFewByCost(places, k, func(from, to int32) geo.Cost { return costs.Cost(int(from), int(to)) })
		for at, place := range places {
			self := int(place)
			among := func(far func(other int) float64) func(int) float64 {
				return func(other int) float64 {
					if !slices.Contains(places, int32(other)) {
						return math.Inf(1)
					}
					return far(other)
				}
			}
			wantNearest(t, byChord[at*k:][:k], self, n, among(func(other int) float64 { return chord(space, self, other) }))
			wantNearest(t, byCost[at*k:][:k], self, n, among(func(other int) float64 { return float64(costs.Cost(self, other)) }))
		}
	})
}
