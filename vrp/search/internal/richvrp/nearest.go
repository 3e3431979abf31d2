package richvrp

import (
	"unsafe"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/hugepage"
	"geotour/vrp/internal/neighbours"
)

const (
	// listed is the length of a stop's list of nearest stops. Kernel twin: LISTED.
	listed = 64
	// Up to pairedUpTo stops, windows count in what is near, which takes a look at all pairs.
	pairedUpTo = 4000
)

// listNearest returns for each of some stops its nearest among them, filled up with the stop itself. The
// lists are nil if the run is cancelled or late comes to hold.
func (m *model) listNearest(run *backend.Run, stops []int32, hurried bool, late func() bool) ([][listed]int32, error) {
	var flat []int32
	var err error
	switch {
	case hurried && m.estimate == nil: // a table's rows are far quicker to read than its columns
		flat, err = neighbours.ByCost(run, len(stops), listedInHurry, func(i, j int) geo.Cost { return m.remoteness(stops[i], stops[j]) }, late)
	case hurried && m.windowed:
		flat, err = m.nearestInBlocks(run, stops)
	case m.estimate == nil || m.windowed && len(stops) <= pairedUpTo:
		flat, err = neighbours.ByCost(run, len(stops), listed, func(i, j int) geo.Cost {
			return min(m.remoteness(stops[i], stops[j]), m.remoteness(stops[j], stops[i]))
		}, late)
	default:
		space := *m.estimate
		space.Places = make([]geodesy.Site, len(stops))
		for k, stop := range stops {
			space.Places[k] = m.estimate.Places[stop]
		}
		shape := neighbours.Shape{Nearest: listed}
		if hurried {
			shape.Nearest = listedInHurry
		}
		flat, err = neighbours.InSpace(run, &space, shape, late)
	}
	if flat == nil || err != nil {
		return nil, err
	}
	width := len(flat) / len(stops)
	var lists [][listed]int32
	if width == listed { // in place
		lists = unsafe.Slice((*[listed]int32)(flat), len(stops))
	} else {
		lists = hugepage.Make[[listed]int32](len(stops))
	}
	for k, stop := range stops {
		for at := range listed {
			if at < width && flat[k*width+at] != neighbours.None {
				lists[k][at] = stops[flat[k*width+at]]
			} else {
				lists[k][at] = stop
			}
		}
	}
	return lists, nil
}

// remoteness is the cost of a leg, and more if its windows force a wait or rule it out (after Vidal, Crainic,
// Gendreau and Prins, 2013).
func (m *model) remoteness(from, to int32) geo.Cost {
	leg, v := m.leg(from, to), &m.vehicles[0]
	if !m.windowed || leg >= geo.Unreachable || v.pace == 0 {
		return leg
	}
	a, b, drive := &m.facts[from].visit, &m.facts[to].visit, v.drive(m.inTable(m.times, from, to, leg))
	wait, late := max(b.ready-b.work-(a.latest+a.work+drive), 0), max(a.ready+drive-b.latest, 0)
	if wait|late == 0 {
		return leg
	}
	pace := v.pace
	if m.times != nil {
		pace = float64(drive+1) / float64(leg+1)
	}
	return leg + geo.Cost(min(float64(wait/5+late)/pace, float64(geo.MaxCost)))
}
