package savings

import (
	"geotour/backend"
	"geotour/geo"
)

func openCardStages(run *backend.Run, costs geo.Costs, g grid) (denseStages, error) {
	return nil, errUnsorted
}
func newCardFinder(run *backend.Run, f *front) finder { return nil }
