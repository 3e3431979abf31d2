package fleet

import (
	"geotour/backend"
	"geotour/internal/fault"
)

func newCardRounds(*backend.Run, *plan, int) (rounds, error) {
	return nil, fault.GPU("the GPU does not search fleets")
}
