// Package tariff rounds times and prices, alike for the search and for the check.
package tariff

import "geotour/geo"

// Drive returns the time for a leg of so many steps at a pace. Kernel twin: Vehicle::drive.
func Drive(steps geo.Cost, pace float64) int64 {
	time := float64(float64(steps)*pace) + 0.5
	if time > float64(geo.Unreachable) {
		return int64(geo.Unreachable)
	}
	return int64(time)
}

// Price returns what a route with legs of that cost counts in a vrp.Score. Kernel twin: Vehicle::price.
func Price(cost, fixed geo.Cost, rate float64) geo.Cost { return fixed + geo.Cost(float64(cost)*rate) }
