package richvrp

import (
	"cmp"
	"slices"

	"geotour/geo"
	"geotour/vrp"
)

// shortlist returns, rising, as many stops as the whole fleet has room for: those with the most priority for the
// room that they take, then the small ones, then the near ones. Savings alone would pick by position.
func (m *model) shortlist() []int32 {
	// The stops themselves count as one more kind of load.
	room := make([]float64, m.Kinds+1)
	for k := range m.Vehicles {
		v := &m.Vehicles[k]
		for kind, capacity := range append(v.Capacity[:m.Kinds:m.Kinds], vrp.Load(v.MaxStops)) {
			room[kind] += float64(float64(v.Count) * float64(capacity))
		}
	}
	need := func(stop int32, kind int) float64 {
		if kind == int(m.Kinds) {
			return 1
		}
		return float64(m.Demand(stop, int32(kind)))
	}
	stops, shares := m.AllStops(), make([]float64, m.Stops)
	for kind := range room {
		total := 0.0
		for _, stop := range stops {
			total += need(stop, kind)
		}
		for stop := int32(0); stop < m.Stops && total > room[kind]; stop++ {
			shares[stop] += (need(stop, kind) + 1) / (room[kind] + 1)
		}
	}
	if shares[0] == 0 {
		return stops
	}
	slices.SortStableFunc(stops, func(a, b int32) int {
		first, second := &m.Data[a], &m.Data[b]
		return cmp.Or(cmp.Compare(float64(second.Priority)/shares[b], float64(first.Priority)/shares[a]),
			cmp.Compare(shares[a], shares[b]), cmp.Compare(first.Alone, second.Alone))
	})
	var listed []int32
	for _, stop := range stops {
		fits := m.Data[stop].Alone < geo.Unreachable
		for kind := range room {
			fits = fits && need(stop, kind) <= room[kind]
		}
		if !fits {
			continue
		}
		for kind := range room {
			room[kind] -= need(stop, kind)
		}
		listed = append(listed, stop)
	}
	slices.Sort(listed)
	return listed
}
