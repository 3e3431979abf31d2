package solve

import (
	"fmt"
	"testing"

	"geotour/internal/planted"
)

func TestAFleetThatCanServeEveryoneDoesByDefault(t *testing.T) {
	for seed := range uint64(12) {
		shape := planted.Shape{Trucks: 4 + int(seed), StopsEach: 3 + int(seed%5), Load: 33, Window: 30 * float64(seed%2)}
		stops := shape.Stops(seed)
		in := &Input{Points: stops.Points, Columns: []Column{{Name: "demand", Numbers: stops.Demands}}}
		if shape.Window > 0 {
			in.Columns = append(in.Columns, Column{Name: "window_start", Numbers: stops.Opens}, Column{Name: "window_end", Numbers: stops.Closes})
		}
		r := solved(t, in, fmt.Sprintf("--metric plane --vehicles %d --capacity 33 --speed 60 --service 10", shape.Trucks))
		if len(r.Unserved) > 0 {
			t.Errorf("%+v: %d stops are unserved", shape, len(r.Unserved))
		}
	}
}

func TestAFleetWithTooLittleTimeGivesUpSoon(t *testing.T) {
	in := &Input{Points: planted.Shape{Trucks: 6, StopsEach: 10, Load: 33}.Stops(1).Points}
	r := solved(t, in, "--metric plane --vehicles 4 --speed 6e9 --service 10 --shift 0-145")
	if len(r.Unserved) != 4 || r.Iterations > 200_000 {
		t.Errorf("%d stops are unserved after %d proposals, want 4 and few", len(r.Unserved), r.Iterations)
	}
}
