package main

import (
	"github.com/paulmach/orb"

	"geotour/geo/roads"
)

// madeTown returns a square of streets with side² junctions about 100 m apart, and stops spread over it. Every
// 8th street is a main road and every 64th a motorway. Of the others' blocks, 4 in 10 are missing and 1 in 10 is
// one-way, which leaves about 2.6 streets to a junction.
func madeTown(side, stops int) ([]roads.Line, []orb.Point) {
	const block = 0.0009 // degrees
	r, junctions := seeded(), make([]orb.Point, side*side)
	for k := range junctions {
		junctions[k] = orb.Point{block * (float64(k%side) + 0.7*r.Float64()), block * (float64(k/side) + 0.7*r.Float64())}
	}
	lines := make([]roads.Line, 0, 3*len(junctions)/2)
	add := func(from, to, street int) {
		line := roads.Line{Points: []orb.Point{junctions[from], junctions[to]}, Forward: 30, Backward: 30}
		switch chance := r.IntN(20); {
		case street%64 == 0:
			line.Forward, line.Backward = 110, 110
		case street%8 == 0:
			line.Forward, line.Backward = 60, 60
		case chance < 8:
			return
		case chance == 8:
			line.Forward = 0
		case chance == 9:
			line.Backward = 0
		}
		lines = append(lines, line)
	}
	for k := range junctions {
		if k%side+1 < side {
			add(k, k+1, k/side)
		}
		if k/side+1 < side {
			add(k, k+side, k%side)
		}
	}
	points := make([]orb.Point, stops)
	for k := range points {
		points[k] = orb.Point{block * float64(side) * r.Float64(), block * float64(side) * r.Float64()}
	}
	return lines, points
}
