package solve

import (
	"cmp"
	"context"
	"math"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/vrp/result"
)

// travelMatrix works out the rows of a matrix whose legs are not straight.
type travelMatrix struct {
	*ways
	columns     *task   // the targets, or else the origins
	columnNodes []int32 // of its places
	cutOff      []result.CutOff
	snapped     []result.Snap
	// stages are those of the preparation, which the first run that has rows reports.
	stages []backend.Stage
}

// prepareTravel prepares the ways, the first time.
func (m *Matrix) prepareTravel(run *backend.Run) error {
	if m.travel != nil || !m.task.travels() {
		return nil
	}
	w, err := m.task.newWays(run, m.targets, nil)
	if err != nil {
		return err
	}
	x := &travelMatrix{ways: w, columns: cmp.Or(m.targets, m.task), snapped: w.snaps()}
	x.columnNodes = nodesFrom(w.places-x.columns.places(), w.places)
	if err := x.findCutOff(run); err != nil {
		return err
	}
	m.travel = x
	return nil
}

func nodesFrom(lo, hi int) []int32 {
	nodes := make([]int32, hi-lo)
	for k := range nodes {
		nodes[k] = int32(lo + k)
	}
	return nodes
}

// legRow is the costs from an origin to the targets that have a position; nil if it has none itself.
type legRow struct {
	origin         int
	lengths, times []geo.Cost
}

// eachLegRow works out n rows in chunks, and visits those of a chunk on all threads.
func (m *Matrix) eachLegRow(run *backend.Run, first, n int, stage string, visit func(legRow)) error {
	const mostCells, parts = 1 << 20, 16
	x, width := m.travel, len(m.travel.columnNodes)
	chunk := min(max(min(mostCells/width, m.Origins.Len()/parts), 16*run.Threads()), n)
	lengths := make([]geo.Cost, chunk*width)
	var times []geo.Cost
	if x.router != nil {
		times = make([]geo.Cost, chunk*width)
	}
	for row, end := first, first+n; row < end; row += chunk {
		m.done = float64(row) / float64(m.Origins.Len())
		rows := min(chunk, end-row)
		lo, _ := m.task.place(row)
		hi, _ := m.task.place(row + rows)
		var err error
		if cells := (hi - lo) * width; x.router != nil {
			err = x.router.Rows(run, lo, lengths[:cells], times[:cells])
		} else {
			err = x.flights(run, nodesFrom(lo, hi), x.columnNodes, lengths[:cells])
		}
		if err != nil {
			return err
		}
		run.Stage(stage, run.Host())
		run.For(rows, max(4096/width, 1), func(_, from, to int) {
			for origin := row + from; origin < row+to; origin++ {
				r := legRow{origin: origin}
				if place, placed := m.task.place(origin); placed {
					if r.lengths = lengths[(place-lo)*width:][:width]; times != nil {
						r.times = times[(place-lo)*width:][:width]
					}
				}
				visit(r)
			}
		})
	}
	return run.Err()
}

// shown returns the costs of a row that the matrix holds, and their steps to the unit.
func (m *Matrix) shown(r legRow) ([]geo.Cost, float64) {
	if m.Options.Values == Times {
		return r.times, perMinute
	}
	return r.lengths, m.travel.perUnit()
}

// layOut writes a row's costs into every stride-th cell of out, with NaN for the targets that have none.
func layOut[T matrix.Number](columns *task, costs []geo.Cost, steps float64, out []T, stride int) {
	if len(costs) < columns.in.Len() {
		for target := range columns.in.Len() {
			out[target*stride] = T(math.NaN())
		}
	}
	for place, cost := range costs {
		value := math.NaN()
		if cost < geo.Unreachable {
			value = float64(cost) / steps
		}
		out[columns.row(place)*stride] = T(value)
	}
}

func fillTravelled[T matrix.Number](run *backend.Run, m *Matrix, block matrix.Block, out []T) error {
	down, across := m.Targets.Len(), 1
	if block.ColumnMajor {
		down, across = 1, block.Rows
	}
	return m.eachLegRow(run, block.First, block.Rows, "distances", func(r legRow) {
		costs, steps := m.shown(r)
		layOut(m.travel.columns, costs, steps, out[(r.origin-block.First)*down:], across)
	})
}

// travelledRows returns full rows in the cells, which have room for them.
func (m *Matrix) travelledRows(run *backend.Run, first, n int, cells []float64) ([]matrix.Row, error) {
	rows := m.fullRows(first, cells[:n*m.Targets.Len()])
	return rows, m.eachLegRow(run, first, n, "distances", func(r legRow) {
		row := &rows[r.origin-first]
		costs, steps := m.shown(r)
		if layOut(m.travel.columns, costs, steps, row.Distances, 1); m.HasMinutes() {
			row.Minutes = make([]float64, len(row.Distances))
			layOut(m.travel.columns, r.times, perMinute, row.Minutes, 1)
		}
	})
}

// nearestTravelled returns the chosen targets. They rank by time if that is shown alone, or beside the fastest ways.
func (m *Matrix) nearestTravelled(run *backend.Run, first, n int) ([]matrix.Row, error) {
	rows := make([]matrix.Row, n)
	return rows, m.eachLegRow(run, first, n, "nearest targets", func(r legRow) {
		costs, steps := m.shown(r)
		ranks := costs
		if m.HasMinutes() && m.Options.Strategy == Fastest {
			ranks = r.times
		}
		places := m.choose(r.origin, costs, steps, ranks)
		targets, distances := make([]int32, len(places)), make([]float64, len(places))
		var minutes []float64
		for k, place := range places {
			if targets[k], distances[k] = int32(m.travel.columns.row(place)), float64(costs[place])/steps; m.HasMinutes() {
				minutes = append(minutes, float64(r.times[place])/perMinute)
			}
		}
		rows[r.origin-first] = matrix.Row{Origin: r.origin, Targets: targets, Distances: distances, Minutes: minutes}
	})
}

// choose returns the places that the options nearest and within keep, the nearest first.
func (m *Matrix) choose(origin int, costs []geo.Cost, steps float64, ranks []geo.Cost) (chosen []int) {
	most, within, worst := cmp.Or(m.Options.Nearest, len(costs)), geo.Unreachable-1, geo.Unreachable
	if m.Options.Within > 0 {
		within = min(within, limitInSteps[geo.Cost](m.Options.Within*steps))
	}
	cut := func() {
		slices.SortFunc(chosen, func(a, b int) int { return cmp.Or(cmp.Compare(ranks[a], ranks[b]), a-b) })
		chosen = chosen[:min(len(chosen), most)]
	}
	for place, cost := range costs {
		if cost > within || ranks[place] >= worst || !m.apart && m.task.row(place) == origin {
			continue
		}
		if chosen = append(chosen, place); len(chosen)/2 > most {
			cut()
			worst = ranks[chosen[most-1]]
		}
	}
	cut()
	return chosen
}

// Prepare does the work that all rows share, such as setting up the roads. The first call that needs it does so
// otherwise.
func (m *Matrix) Prepare(ctx context.Context, progress func(backend.Progress)) (err error) {
	if m.task.travels() && m.travel == nil {
		_, err = m.Each(ctx, Rows{}, progress)
	}
	return err
}

// byRows makes progress count rows, and not the parts of each chunk of them.
func (m *Matrix) byRows(report func(backend.Progress)) func(backend.Progress) {
	if m.done = 0; report == nil || !m.task.travels() {
		return report
	}
	return func(p backend.Progress) {
		p.Fraction = m.done
		report(p)
	}
}

// addTravel completes the report of a run.
func (m *Matrix) addTravel(report *MatrixRun) {
	x := m.travel
	if report.Travel = m.task.travelNames(); x == nil {
		return
	}
	report.Warnings, report.Unreachable, report.Snaps = append(report.Warnings, x.warnings...), x.cutOff, x.snapped
	switch {
	case report.Rows > 0:
		stages := []backend.Stage{}
		for _, stage := range x.stages {
			if at := slices.IndexFunc(report.Stages, func(s backend.Stage) bool { return s.Name == stage.Name }); at >= 0 {
				report.Stages[at].Seconds += stage.Seconds
			} else {
				stages = append(stages, stage)
			}
			report.Seconds.Solve += stage.Seconds
		}
		report.Stages, x.stages = append(stages, report.Stages...), []backend.Stage{}
	case x.stages == nil:
		x.stages = slices.Clone(report.Stages)
	}
}
