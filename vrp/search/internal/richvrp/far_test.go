package richvrp

import (
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
)

func TestOpenGapsHoldTheCheapestOfAllGaps(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 100, func(t *rapid.T) {
		p := drawProblem(t, 9, 60, 300)
		m := testkit.Must(newModel(run, p, p.StopsOutside(nil), never))
		f := newFiller(run, m, nil, nil)
		f.listOpenGaps()
		for _, stop := range f.left {
			if m.table != nil { // where a stop that is put in may give a route's gaps more time
				f.listOpenGaps()
			}
			f.reset()
			all, open := f.spotFor(stop, noLimit, 0), f.spotFor(stop, noLimit, 0)
			f.tryAll(&all, f.used)
			for slot := range f.used {
				f.tryOpenGaps(&open, slot)
			}
			if open.price != all.price {
				t.Fatalf("stop %d costs %d in the open gaps, and %d in all", stop, open.price, all.price)
			}
			f.serve(stop)
		}
	})
}
