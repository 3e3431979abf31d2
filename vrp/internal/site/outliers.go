package site

import (
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/vrp/internal/say"
)

const (
	// sampledPoints is how many points show where most lie.
	sampledPoints = 500
	// A point is astray from so many times the usual distance to the middle, and near within so many.
	astray, nearby = 10, 4
	// leastSpread is in degrees, as the stops of one town may well have a depot in the next.
	leastSpread = 0.25
)

// warnOfOutliers names stops that a geocoder has put at 0, 0, and those that lie among the others only with their
// axes swapped.
func (p *Places) warnOfOutliers(warnings *say.Warnings) {
	if p.Metric == geo.Plane || p.Table != nil || len(p.Points) < 2 {
		return
	}
	middle, spread := middleOf(p.Points)
	isZeroMeant := slices.ContainsFunc(p.Points, suitsZero)
	var atZero, swapped []string
	for place, point := range p.Points {
		switch {
		case point == orb.Point{} && !isZeroMeant:
			atZero = append(atZero, p.Describe(Place(place)))
		case math.Abs(point.Lon()) <= 90 && degreesApart(point, middle) > astray*spread &&
			degreesApart(orb.Point{point.Lat(), point.Lon()}, middle) <= nearby*spread:
			swapped = append(swapped, p.Describe(Place(place)))
		}
	}
	if atZero != nil {
		warnings.Add("stops at 0, 0, where geocoders put what they cannot find: %s; "+
			"leave the position empty if it is unknown", say.Some(atZero))
	}
	if swapped != nil {
		warnings.Add("stops far from the others, which would lie among them with longitude and latitude swapped: %s",
			say.Some(swapped))
	}
}

// suitsZero reports whether a point shows that 0, 0 is meant, as it lies in the open sea there or on a grid's axis.
func suitsZero(p orb.Point) bool {
	const openSea, grid = 1, 10 // degrees
	apart := degreesApart(p, orb.Point{})
	return apart > 0 && (apart <= openSea || apart <= grid && p.Lon()*p.Lat() == 0)
}

// middleOf returns the median position, and the median distance to it in degrees.
func middleOf(points []orb.Point) (middle orb.Point, spread float64) {
	median := func(of func(orb.Point) float64) float64 {
		var values []float64
		for k := 0; k < len(points); k += len(points)/sampledPoints + 1 {
			values = append(values, of(points[k]))
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	middle = orb.Point{median(orb.Point.Lon), median(orb.Point.Lat)}
	return middle, max(median(func(p orb.Point) float64 { return degreesApart(p, middle) }), leastSpread)
}

func degreesApart(a, b orb.Point) float64 {
	east := math.Abs(a.Lon() - b.Lon())
	return max(min(east, math.Abs(360-east)), math.Abs(a.Lat()-b.Lat()))
}
