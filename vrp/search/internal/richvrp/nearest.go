package richvrp

import (
	"unsafe"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/hugepage"
	"geotour/vrp"
	"geotour/vrp/internal/neighbours"
	"geotour/vrp/search/internal/sisr"
)

// Up to pairedUpTo stops, windows count in what is near, which takes a look at all pairs.
const pairedUpTo = 4000

// timeWeights say how much a wait and lateness add to a stop's remoteness, beside the same time of driving.
type timeWeights struct{ wait, late float64 }

var (
	// A first plan wants the stops that follow each other well.
	forFirstPlan = timeWeights{wait: 0.2, late: 1}
	// The search also wants the routes that pass nearby at another time, as it frees room on them.
	forSearch = timeWeights{wait: 0.07, late: 0.3}
)

// listNearest returns for each of some stops its nearest among them, filled up with the stop itself. The
// lists are nil if the run is cancelled or late comes to hold.
func (m *model) listNearest(run *backend.Run, stops []int32, hurried bool, late func() bool) ([]sisr.Nearest, error) {
	var flat []int32
	var err error
	switch {
	case hurried && m.Table != nil: // a table's rows are far quicker to read than its columns
		flat, err = neighbours.ByCost(run, len(stops), listedInHurry, func(i, j int) geo.Cost {
			return m.remoteness(stops[i], stops[j])
		}, late)
	case hurried && m.Has(vrp.Windows):
		flat, err = m.nearestInBlocks(run, stops)
	case m.Table != nil || m.Has(vrp.Windows) && len(stops) <= pairedUpTo:
		flat, err = neighbours.ByCost(run, len(stops), sisr.Listed, func(i, j int) geo.Cost {
			return min(m.remoteness(stops[i], stops[j]), m.remoteness(stops[j], stops[i]))
		}, late)
	default:
		space := m.Estimate
		space.Places = make([]geodesy.Site, len(stops))
		for k, stop := range stops {
			space.Places[k] = m.Estimate.Places[stop]
		}
		shape := neighbours.Shape{Nearest: sisr.Listed}
		if hurried {
			shape.Nearest = listedInHurry
		}
		flat, err = neighbours.InSpace(run, &space, shape, late)
	}
	if flat == nil || err != nil {
		return nil, err
	}
	width := len(flat) / len(stops)
	var lists []sisr.Nearest
	if width == sisr.Listed { // in place
		lists = unsafe.Slice((*sisr.Nearest)(flat), len(stops))
	} else {
		lists = hugepage.Make[sisr.Nearest](len(stops))
	}
	for k, stop := range stops {
		for at := range sisr.Listed {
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
	leg, v := m.Leg(from, to), &m.Vehicles[0]
	if !m.Has(vrp.Windows) || leg >= geo.Unreachable || v.Pace == 0 {
		return leg
	}
	a, b, drive := &m.Visits[from], &m.Visits[to], m.Drive(v, from, to, leg)
	wait, late := max(b.Ready-b.Work-(a.Latest+a.Work+drive), 0), max(a.Ready+drive-b.Latest, 0)
	if wait|late == 0 {
		return leg
	}
	pace := v.Pace
	if m.TimeTable != nil {
		pace = float64(drive+1) / float64(leg+1)
	}
	misfit := float64(m.weights.wait*float64(wait)) + float64(m.weights.late*float64(late))
	return leg + geo.Cost(min(misfit/pace, float64(geo.MaxCost)))
}
