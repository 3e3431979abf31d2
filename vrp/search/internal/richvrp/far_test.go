package richvrp

import (
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp/internal/rule"
	"geotour/vrp/internal/vrptest"
)

func TestOpenEdgesHoldTheCheapestOfAllEdges(t *testing.T) {
	run := testkit.StartFor(t, backend.CPU)
	testkit.Check(t, 100, func(t *rapid.T) {
		p := vrptest.Problem(t, 9, 60, 300)
		m := testkit.Must(newModel(run, p, p.StopsOutside(nil), never))
		f := newFiller(run, m, nil, nil)
		f.listOpenEdges()
		for _, stop := range f.left {
			if m.Table != nil { // where a stop that is put in may give a route's edges more time
				f.listOpenEdges()
			}
			f.Reset()
			all, open := f.NewInsertion(stop, rule.NoLimit, 0), f.NewInsertion(stop, rule.NoLimit, 0)
			f.tryAll(&all)
			for slot := range f.used {
				f.tryOpenEdges(&open, slot)
			}
			if open.Price != all.Price {
				t.Fatalf("stop %d costs %d in the open edges, and %d in all", stop, open.Price, all.Price)
			}
			f.serve(stop)
		}
	})
}
