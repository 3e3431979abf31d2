package solve

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/internal/fault"
	"geotour/vrp/internal/travel"
	"geotour/vrp/result"
)

// FillMatrix writes a block of the full matrix to the start of out. NaN stands where a place has no
// position or cannot be reached.
func FillMatrix[T matrix.Number](
	ctx context.Context, m *Matrix, block matrix.Block, out []T, progress func(backend.Progress),
) (*MatrixRun, error) {
	if err := cmp.Or(m.CheckArray(), m.checkRows(block.First, block.Rows)); err != nil {
		return nil, err
	}
	columns := m.Targets.Len()
	if len(out) < block.Rows*columns {
		return nil, fault.Input("%d rows of %d distances do not fit into %d numbers", block.Rows, columns, len(out))
	}
	e := fillEffort(m.origins, float64(block.Rows*columns))
	if m.hasOwnCosts() || m.means.ShapesLegs() {
		e = hostOnly(e.shared)
	}
	return m.run(ctx, m.Options.Backend, e, block.Rows, progress, func(run *backend.Run) error {
		if m.travel != nil {
			return travel.FillBlock(run, m.travel, block, out)
		}
		return matrix.NewFiller[T](run, m.matrix).Fill(block, out)
	})
}

// Rows says which rows Each goes through, and how.
type Rows struct {
	First, Count int
	// Cells bounds the distances of one batch, which has one row at least; half a million if 0.
	Cells int
	// Stage names the time that Visit takes; "visit" if empty.
	Stage string
	// Visit gets the batches in order, and a loop that spreads a batch's rows over the run's threads.
	// The rows last until it returns.
	Visit func(batch []matrix.Row, loop geo.Loop) error
}

// Each works the rows out batch by batch, so that a matrix of any size passes through little memory. With
// the options nearest or within, rows have only the chosen targets; in the square form, NaN for the others.
func (m *Matrix) Each(ctx context.Context, rows Rows, progress func(backend.Progress)) (*MatrixRun, error) {
	if err := m.checkRows(rows.First, rows.Count); err != nil {
		return nil, err
	}
	const secondsForCell = 20e-9 // whoever visits the rows sets the pace, and no card helps with that
	const usualCells, turnsForThread = 1 << 19, 8
	inBatch := max(min(cmp.Or(rows.Cells, usualCells)/m.MostInRow(), rows.Count), 1)
	e := hostOnly(float64(rows.Count*m.MostInRow()) * secondsForCell)
	return m.run(ctx, m.Options.Backend, e, rows.Count, progress, func(run *backend.Run) error {
		batchAt := m.batches(run, inBatch)
		loop := func(n int, body func(lo, hi int)) {
			run.For(n, max(n/(turnsForThread*run.Threads()), 1), func(_, lo, hi int) { body(lo, hi) })
		}
		for first, last := rows.First, rows.First+rows.Count; first < last; first += inBatch {
			batch, err := batchAt(first, min(inBatch, last-first))
			if err != nil {
				return err
			}
			run.Stage(cmp.Or(rows.Stage, "visit"), run.Host())
			if err := rows.Visit(batch, loop); err != nil {
				return err
			}
		}
		return run.Err()
	})
}

// batches returns what works out a batch of up to so many rows.
func (m *Matrix) batches(run *backend.Run, most int) func(first, n int) ([]matrix.Row, error) {
	var cells []float64
	if !m.isChosen() || m.Options.Form == Square {
		cells = make([]float64, most*m.Targets.Len())
	}
	if m.isChosen() {
		return func(first, n int) ([]matrix.Row, error) {
			rows, err := m.chosenRows(run, first, n)
			if err != nil || m.Options.Form != Square {
				return rows, err
			}
			return m.fullRows(first, spread(rows, m.Targets.Len(), cells)), nil
		}
	}
	if m.travel != nil {
		return func(first, n int) ([]matrix.Row, error) {
			rows := m.fullRows(first, cells[:n*m.Targets.Len()])
			return rows, m.travel.FillRows(run, rows)
		}
	}
	filler := matrix.NewFiller[float64](run, m.matrix)
	return func(first, n int) ([]matrix.Row, error) {
		err := filler.Fill(matrix.Block{First: first, Rows: n}, cells)
		return m.fullRows(first, cells[:n*m.Targets.Len()]), err
	}
}

// fullRows cuts cells that lie in row order into rows.
func (m *Matrix) fullRows(first int, cells []float64) []matrix.Row {
	rows := make([]matrix.Row, 0, len(cells)/m.Targets.Len())
	for distances := range slices.Chunk(cells, m.Targets.Len()) {
		rows = append(rows, matrix.Row{Origin: first + len(rows), Distances: distances, HasSelf: m.targets == nil})
	}
	return rows
}

func (m *Matrix) chosenRows(run *backend.Run, first, n int) ([]matrix.Row, error) {
	if m.travel != nil {
		return m.travel.Rows(run, first, n)
	}
	if m.index == nil {
		run.Stage("index", run.Host())
		var err error
		if m.index, err = matrix.NewIndex(run, m.matrix, m.choice()); err != nil {
			return nil, err
		}
	}
	return m.index.Rows(run, first, n)
}

// spread puts the chosen distances into their columns, and returns the cells that the rows take up.
func spread(rows []matrix.Row, columns int, cells []float64) []float64 {
	cells = cells[:len(rows)*columns]
	for at := range cells {
		cells[at] = math.NaN()
	}
	for k, row := range rows {
		for target, distance := range row.Pairs() {
			cells[k*columns+target] = distance
		}
	}
	return cells
}

// Prepare does the work that all rows share, such as setting up the roads. The first call that needs it does so
// otherwise.
func (m *Matrix) Prepare(ctx context.Context, progress func(backend.Progress)) (err error) {
	if m.means.ShapesLegs() && m.travel == nil {
		_, err = m.Each(ctx, Rows{}, progress)
	}
	return err
}

// Sample visits a few evenly spaced rows on one core, and returns how many rows each stands for.
func (m *Matrix) Sample(ctx context.Context, visit func(matrix.Row)) (weight float64, err error) {
	const mostCells, fewRows, manyRows = 1 << 22, 16, 512
	rows, n := m.Origins.Len(), fewRows
	if m.Options.Within > 0 { // such rows differ widely in length
		n = manyRows
	}
	n = max(min(n, rows, mostCells/m.MostInRow()), 1)
	if err := m.Prepare(ctx, nil); err != nil {
		return 0, err
	}
	_, err = m.run(ctx, backend.CPU, effort{}, 0, nil, func(run *backend.Run) error {
		batchAt := m.batches(run, 1)
		for k := range n {
			batch, err := batchAt((2*k+1)*rows/(2*n), 1)
			if err != nil {
				return err
			}
			visit(batch[0])
		}
		return nil
	})
	return float64(rows) / float64(n), err
}

// run does some work on so many rows.
func (m *Matrix) run(
	ctx context.Context, asked backend.Kind, e effort, rows int, progress func(backend.Progress),
	work func(*backend.Run) error,
) (_ *MatrixRun, err error) {
	defer fault.Recover(&err)
	began, warnings := time.Now(), m.warnings.Clone()
	r := &MatrixRun{
		Rows: rows, Columns: m.Targets.Len(), Metric: result.MeasureOf(m.Origins, m.Options.Metric), Unit: m.Unit(),
		Travel: m.means.Names,
	}
	ctx, e = m.Options.WithDevice(ctx), e.plus(travelEffort(m.means))
	err = onBackend(ctx, asked, m.Options.Threads, e, &warnings, func(kind backend.Kind) error {
		run, err := backend.Start(ctx, kind, m.Options.Threads, m.byRows(progress))
		if err != nil {
			return err
		}
		defer func() { r.Backend, r.Threads, r.Stages = kind, run.Threads(), run.Close() }()
		if err := m.prepare(run); err != nil {
			return err
		}
		if err := work(run); err != nil {
			return err
		}
		warnings = append(warnings, run.Warnings()...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	r.Warnings = warnings
	r.Seconds.Solve = time.Since(began).Seconds()
	if m.travel != nil {
		m.addTravel(r)
	}
	return r, nil
}

// byRows makes progress count rows, and not the parts of each chunk of them.
func (m *Matrix) byRows(report func(backend.Progress)) func(backend.Progress) {
	if report == nil || !m.means.ShapesLegs() {
		return report
	}
	if m.travel != nil {
		m.travel.Done = 0
	}
	return func(p backend.Progress) {
		p.Fraction = cmp.Or(m.travel, &travel.Matrix{}).Done
		report(p)
	}
}

func (m *Matrix) addTravel(r *MatrixRun) {
	r.Warnings = append(r.Warnings, m.travel.Warnings...)
	r.Unreachable, r.Snaps = m.travel.Unreachable, m.travel.Snaps
	switch {
	case r.Rows > 0:
		stages := []backend.Stage{}
		for _, stage := range m.stages {
			if at := slices.IndexFunc(r.Stages, func(s backend.Stage) bool { return s.Name == stage.Name }); at >= 0 {
				r.Stages[at].Seconds += stage.Seconds
			} else {
				stages = append(stages, stage)
			}
			r.Seconds.Solve += stage.Seconds
		}
		r.Stages = append(stages, r.Stages...)
		m.stages = []backend.Stage{}
	case m.stages == nil:
		m.stages = slices.Clone(r.Stages)
	}
}
