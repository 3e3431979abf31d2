//go:build !cgo

package airspace

import (
	"errors"
	"sync/atomic"

	"github.com/paulmach/orb"
)

func (*merged) fill([]orb.MultiPolygon, *atomic.Bool) error {
	return errors.New("areas to avoid need GEOS, and this build of geotour has no cgo")
}
