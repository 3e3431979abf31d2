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
