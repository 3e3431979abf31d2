package gather

import (
	"errors"
	"testing"

	"geotour/geo"
	"geotour/vrp/solve"
)

func TestTooManyStops(t *testing.T) {
	full := &Stops{Origins: make([]int, geo.MaxPlaces)}
	if err := full.Add(nil, 0); !errors.Is(err, solve.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
