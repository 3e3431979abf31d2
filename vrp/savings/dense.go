package savings

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
)

// A pair's two stops share 32 bits, and a sort counts its pairs in as many.
const (
	placeBits      = 16 //kernel:share
	maxDensePlaces = 1<<placeBits - 1
)

var errUnsorted = errors.New("internal error: the sorted savings are out of order")

// denseStages are the steps of Dense over all pairs, on the host or on the card.
type denseStages interface {
	distances()
	savings(r *routes)
	sort()
	isSorted() bool
	merge(r *routes)
}

// The share of the work that is done when a stage begins.
const (
	savingsBegin = 0.3
	sortBegins   = 0.35
	checkBegins  = 0.9
	mergeBegins  = 0.93
)

// Dense follows the method to the letter: it works out and sorts the savings of all pairs, in timed
// stages. It takes any costs, and refuses at once what would not fit into memory.
func Dense(run *backend.Run, p *vrp.Problem) (*vrp.Plan, error) {
	if err := p.Features().Refuse("savings", Supports); err != nil {
		return nil, err
	}
	defer run.Require("savings", "savings")()
	on, open := run.Host(), openHostStages
	if run.Card() != nil {
		on, open = backend.GPU, openDeviceStages
	}
	run.Stage("allocate", backend.CPU)
	stages, err := open(run, p.Costs, grid{places: p.Costs.Len(), symmetric: p.Costs.Symmetric()})
	if err != nil {
		return nil, err
	}
	run.Stage("distances", on)
	stages.distances()
	out, back := depotLegs(run, p)
	r, err := shuttleTrips(run, p, out, back)
	if err != nil {
		return nil, err
	}
	r.joinDuplicates(run, func(stop int32) int32 { return stop })
	sorted := false
	for _, stage := range []struct {
		name string
		do   func()
	}{
		{"savings", func() { stages.savings(r) }},
		{"sort", stages.sort},
		{"check of the sort", func() { sorted = stages.isSorted() }},
	} {
		run.Stage(stage.name, on)
		stage.do()
		if run.Err() != nil {
			return nil, run.Err()
		}
	}
	if !sorted {
		return nil, errUnsorted
	}
	stages.merge(r)
	if run.Err() != nil {
		return nil, run.Err()
	}
	run.Stage("routes", backend.CPU)
	plan := r.plan()
	rescue(run, p, plan)
	return plan, run.Err()
}

// grid lays out the pairs row by row: those with i < j if the costs are symmetric, otherwise all.
// Kernel twin: Grid.
type grid struct {
	places    int
	symmetric bool
}

func (g grid) firstColumn(row int) int {
	if g.symmetric {
		return row + 1
	}
	return 0
}

func (g grid) rowStart(row int) int {
	if g.symmetric {
		return row*g.places - row*(row+1)/2
	}
	return row * g.places
}

func (g grid) pairs() int { return g.rowStart(g.places) }

// chunks cuts the rows into runs of about so many pairs. Run k goes from row cuts[k] to row cuts[k+1].
func (g grid) chunks(pairs int) (cuts []int) {
	cuts = []int{0}
	for row := 1; row <= g.places; row++ {
		if row == g.places || g.rowStart(row)-g.rowStart(cuts[len(cuts)-1]) >= pairs {
			cuts = append(cuts, row)
		}
	}
	return cuts
}

// checkFit refuses a grid that needs more memory than check finds free.
func (g grid) checkFit(bytes uint64, check func(what string, bytes uint64) error) error {
	const hint = "without the option dense, coordinates give the same plan in little memory"
	what := fmt.Sprintf("dense savings for %s places", humanize.Comma(int64(g.places)))
	if err := check(what, bytes); err != nil {
		return fmt.Errorf("%w; %s", err, hint)
	}
	if g.places > maxDensePlaces {
		return fault.TooLarge("%s needs %s of memory, and passes the limit of %s places; %s",
			what, humanize.Bytes(bytes), humanize.Comma(maxDensePlaces), hint)
	}
	return nil
}

// savingOf returns what going from i straight on to j saves.
//
//kernel:share
func savingOf(back, out, leg geo.Cost) geo.Cost {
	if leg >= geo.Unreachable {
		return never
	}
	return back + out - leg
}
