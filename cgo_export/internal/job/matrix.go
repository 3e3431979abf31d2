package job

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"sync"

	"geotour/backend"
	"geotour/geo/matrix"
	"geotour/internal/app/format"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// matrixJob is a checked matrix, whose rows later runs work out.
type matrixJob struct {
	*solve.Matrix
	problem *problem
	size    func() format.MatrixSize
	inUse   sync.Mutex // any thread may ask for the size, and a Matrix takes one call at a time
}

func runMatrix(ctx context.Context, p *problem, progress func(backend.Progress)) (*outcome, error) {
	checked, err := p.matrix()
	if err != nil {
		return nil, err
	}
	m := &matrixJob{Matrix: checked, problem: p}
	m.size = sync.OnceValue(m.estimateSize)
	run, err := m.Each(ctx, solve.Rows{}, progress) // no rows, but the places are made ready and the back end is tried
	return m.outcome(run, err)
}

func (p *problem) matrix() (*solve.Matrix, error) {
	targets := &p.targets
	if targets.Points == nil && targets.Columns == nil {
		return solve.NewMatrix(p.stops, nil, p.options)
	}
	idField, rows := p.idFieldOf(targets), targets.Len()
	if targets.Points == nil {
		rows = p.stops.Len()
	}
	if err := name(targets, rows, idField); err != nil {
		return nil, fmt.Errorf("targets: %w", err)
	}
	if targets.Points != nil {
		return solve.NewMatrix(p.stops, targets, p.options)
	}
	m, err := solve.NewMatrix(p.stops, nil, p.options)
	if err != nil {
		return nil, err
	}
	if len(targets.IDs) != rows {
		return nil, fault.Input("there are %d ids for %d targets", len(targets.IDs), rows)
	}
	renamed := *m.Targets
	renamed.IDs, m.Targets = targets.IDs, &renamed
	return m, nil
}

func (m *matrixJob) outcome(run *solve.MatrixRun, err error) (*outcome, error) {
	if err != nil {
		return nil, err
	}
	run.Rows, run.Warnings = m.Origins.Len(), m.problem.withWarnings(run.Warnings)
	o := newOutcome(run, tables{
		"summary": oneRow(run, "threads unit metric backend", columns{
			"origins": run.Rows, "targets": run.Columns, "seconds": run.Seconds.Solve,
			"has_minutes": m.HasMinutes(), "precision": m.Options.Precision, "travel": strings.Join(run.Travel, ","),
		}),
		"size": oneRow(m, "", columns{
			"pairs":     func(int) float64 { return m.size().Pairs },
			"csv_bytes": func(int) float64 { return m.size().Bytes },
		}),
		"fields":      m.fieldsTable(),
		"places":      placesTable(run),
		"snaps":       snapsTable(run.Snaps),
		"unreachable": tableOf(run.Unreachable, "row id is_target reason", nil),
		"stages":      tableOf(run.Stages, "name backend seconds", nil),
		"warnings":    textTable("text", run.Warnings),
	})
	o.matrix, o.files[""] = m, m.writer
	return o, nil
}

// alone makes a step the only user of the matrix.
func (m *matrixJob) alone(do step) step {
	return func(ctx context.Context, progress func(backend.Progress)) (*outcome, error) {
		m.inUse.Lock()
		defer m.inUse.Unlock()
		return do(ctx, progress)
	}
}

func (m *matrixJob) writer(path string) step {
	return m.alone(func(ctx context.Context, progress func(backend.Progress)) (*outcome, error) {
		file, err := format.NewMatrixFile(ctx, path, m.Matrix)
		if err != nil {
			return nil, err
		}
		return m.outcome(file.Write(ctx, progress))
	})
}

// onRows begins a run on n rows of the last result's matrix. Its progress counts those rows alone.
func (j *Job) onRows(first, n int, from func(*matrixJob) (step, error)) error {
	return j.goOn(func(o *outcome) (step, error) {
		m := o.matrix
		if m == nil {
			return nil, BadCall("the last result is no matrix")
		}
		if rows := m.Origins.Len(); first < 0 || n < 0 || n > rows-first {
			return nil, BadCall("%d rows after the first %d are not within the matrix's %d", n, first, rows)
		}
		do, err := from(m)
		return m.alone(func(ctx context.Context, progress func(backend.Progress)) (*outcome, error) {
			return do(ctx, func(p backend.Progress) {
				p.Fraction = min(max((p.Fraction*float64(m.Origins.Len())-float64(first))/float64(max(n, 1)), 0), 1)
				progress(p)
			})
		}), err
	})
}

// StartFill begins to write a block of the last result's matrix to out.
func StartFill[T matrix.Number](j *Job, block matrix.Block, out []T) error {
	return j.onRows(block.First, block.Rows, func(m *matrixJob) (step, error) {
		var short error
		if cells := block.Rows * m.Targets.Len(); cells > len(out) {
			short = fmt.Errorf("%w: it has room for %d values and needs %d", ErrShortBuffer, len(out), cells)
		}
		return func(ctx context.Context, progress func(backend.Progress)) (*outcome, error) {
			return m.outcome(solve.FillMatrix(ctx, m.Matrix, block, out, progress))
		}, cmp.Or(m.CheckArray(), short)
	})
}

func (m *matrixJob) estimateSize() format.MatrixSize {
	m.inUse.Lock()
	defer m.inUse.Unlock()
	size, err := format.CSVSize(context.Background(), m.Matrix)
	if err != nil {
		size.Pairs, size.Bytes = math.NaN(), math.NaN()
	}
	return size
}
