package sisr

import (
	"unsafe"

	"geotour/geo"
	"geotour/vrp/internal/rule"
	"geotour/vrp/internal/timetable"
)

// room is for the subroutes of drafts, each as wide as the model says.
type room struct {
	places    []int32
	edges     []rule.Edge
	summaries []rule.Summary
	segments  []rule.LoadSegment
	calls     []timetable.Call // for one subroute of each draft
	legs      []geo.Cost       // the same, on the host
}

// roomSizes counts the values in a room.
type roomSizes struct{ places, summaries, segments, calls int }

func (m *Model) roomFor(drafts, subroutes, width int) roomSizes {
	sizes := roomSizes{places: drafts * subroutes * width}
	if m.Has(rule.Intricate) {
		sizes.summaries = sizes.places
		sizes.segments = sizes.places * int(m.Segments())
		sizes.calls = drafts * width * int(1+m.MostLandings)
	}
	return sizes
}

func (s roomSizes) bytes() int {
	return s.places*int(unsafe.Sizeof(rule.Edge{})+4) + s.summaries*int(unsafe.Sizeof(rule.Summary{})) +
		s.segments*int(unsafe.Sizeof(rule.LoadSegment{})) + s.calls*int(unsafe.Sizeof(timetable.Call{}))
}

func (s roomSizes) onHost() room {
	return room{
		places: make([]int32, s.places), edges: make([]rule.Edge, s.places),
		summaries: make([]rule.Summary, s.summaries), segments: make([]rule.LoadSegment, s.segments),
		calls: make([]timetable.Call, s.calls),
	}
}
