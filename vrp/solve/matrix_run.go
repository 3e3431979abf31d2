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
	"geotour/vrp/result"
)

// FillMatrix writes a block of the full matrix to the start of out. NaN stands where a place has no
// position or cannot be reached.
func FillMatrix[T matrix.Number](ctx context.Context, m *Matrix, block matrix.Block, out []T, progress func(backend.Progress)) (*MatrixRun, error) {
	if err := cmp.Or(m.CheckArray(), m.checkRows(block.First, block.Rows)); err != nil {
		return nil, err
	}
	cells := block.Rows * m.Targets.Len()
	if len(out) < cells {
		return nil, fault.Input("%d rows of %d distances do not fit into %d numbers", block.Rows, m.Targets.Len(), len(out))
	}
	e := m.task.fillEffort(cells)
	if m.hasOwnCosts() || m.task.travels() {
		e = hostOnly(e.shared)
	}
	return m.run(ctx, e, block.Rows, progress, func(run *backend.Run) error {
		if m.travel != nil {
			return fillTravelled(run, m, block, out)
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
	inBatch := max(min(cmp.Or(rows.Cells, 1<<19)/m.MostInRow(), rows.Count), 1)
	return m.run(ctx, hostOnly(float64(rows.Count*m.MostInRow())*secondsForCell), rows.Count, progress, func(run *backend.Run) error {
		batchAt := m.batches(run, inBatch)
		loop := func(n int, body func(lo, hi int)) {
			run.For(n, max(n/(8*run.Threads()), 1), func(_, lo, hi int) { body(lo, hi) })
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
		return func(first, n int) ([]matrix.Row, error) { return m.travelledRows(run, first, n, cells) }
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
		rows = append(rows, matrix.Row{Origin: first + len(rows), Distances: distances, HasSelf: !m.apart})
	}
	return rows
}

func (m *Matrix) chosenRows(run *backend.Run, first, n int) ([]matrix.Row, error) {
	if m.travel != nil {
		return m.nearestTravelled(run, first, n)
	}
	if m.index == nil {
		run.Stage("index", run.Host())
		var err error
		if m.index, err = matrix.NewIndex(run, m.matrix, matrix.Choice{Nearest: m.Options.Nearest, Within: m.Options.Within}); err != nil {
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

// Sample visits a few evenly spaced rows on one core, and returns how many rows each stands for.
func (m *Matrix) Sample(ctx context.Context, visit func(matrix.Row)) (weight float64, err error) {
	const mostCells = 1 << 22
	rows, n := m.Origins.Len(), 16
	if m.Options.Within > 0 { // such rows differ widely in length
		n = 512
	}
	n = max(min(n, rows, mostCells/m.MostInRow()), 1)
	if err := m.Prepare(ctx, nil); err != nil {
		return 0, err
	}
	asked := m.task.Backend
	m.task.Backend = backend.CPU
	defer func() { m.task.Backend = asked }()
	_, err = m.run(ctx, effort{}, 0, nil, func(run *backend.Run) error {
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

func (m *Matrix) run(ctx context.Context, e effort, rows int, progress func(backend.Progress), work func(*backend.Run) error) (_ *MatrixRun, err error) {
	defer fault.Recover(&err)
	t, began := *m.task, time.Now()
	t.warnings = slices.Clip(t.warnings)
	report := &MatrixRun{Rows: rows, Columns: m.Targets.Len(), Metric: result.MeasureOf(m.Origins, t.Metric), Unit: m.Unit()}
	err = t.onBackend(t.withTravel(e), func(kind backend.Kind) error {
		run, err := backend.Start(ctx, kind, t.Threads, m.byRows(progress))
		if err != nil {
			return err
		}
		defer func() { report.Backend, report.Threads, report.Stages = kind, run.Threads(), run.Close() }()
		run.Stage("prepare", run.Host())
		prepared, err := m.prepare(run.Loop)
		if err := cmp.Or(err, run.Err()); err != nil {
			return err
		}
		m.matrix = prepared
		if err := m.prepareTravel(run); err != nil {
			return err
		}
		return work(run)
	})
	if err != nil {
		return nil, err
	}
	report.Warnings, report.Seconds.Solve = append([]string{}, t.warnings...), time.Since(began).Seconds()
	m.addTravel(report)
	return report, nil
}
