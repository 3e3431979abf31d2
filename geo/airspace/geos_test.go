package airspace

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/paulmach/orb"

	"geotour/internal/fault"
)

func TestAnErrorOfGEOSIsAValue(t *testing.T) {
	unclosed := []orb.MultiPolygon{nil, {{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}}}}
	err := new(merged).fill(unclosed, new(atomic.Bool))
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), "repair area 2") || !strings.Contains(err.Error(), "closed") {
		t.Errorf("got %v", err)
	}
}
