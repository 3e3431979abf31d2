package format

import (
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/internal/app/format/geojson"
	"geotour/internal/app/format/internal/render"
	"geotour/internal/app/format/npy"
	"geotour/internal/app/format/sheet"
	"geotour/internal/app/gather"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// matrixEncoder turns a matrix into a file's bytes. It may rely on a writer that remembers its first error.
type matrixEncoder interface {
	Head(w io.Writer)
	Rows(w io.Writer, batch []matrix.Row, loop geo.Loop) error
}

// MatrixFile is a matrix that is ready to be written.
type MatrixFile struct {
	render.MatrixSize

	path    string
	matrix  *solve.Matrix
	encoder matrixEncoder
}

// CheckMatrixPath refuses a file name whose extension names no format for matrices.
func CheckMatrixPath(path string) error {
	if !slices.Contains([]string{".csv", ".npy", ".geojson"}, strings.ToLower(filepath.Ext(path))) {
		return fault.Input("cannot write %s: a matrix's file name ends in .csv or .npy, or for lines in .geojson; "+
			"QGIS writes other formats", path)
	}
	return nil
}

// NewMatrixFile checks that the format of the file's extension can hold the matrix, and finds its size.
func NewMatrixFile(ctx context.Context, path string, m *solve.Matrix) (_ *MatrixFile, err error) {
	if err := CheckMatrixPath(path); err != nil {
		return nil, err
	}
	f := &MatrixFile{path: path, matrix: m}
	if strings.EqualFold(filepath.Ext(path), ".npy") {
		if err := m.CheckArray(); err != nil {
			return nil, fault.Input("cannot write %s: %w; write a .csv file", path, err)
		}
		array := npy.NewMatrix(m)
		f.encoder, f.MatrixSize = array, array.Size()
		return f, nil
	}
	if m.Options.Precision != solve.Float64 {
		return nil, fault.Input("option precision: %s applies to .npy files only", m.Options.Precision)
	}
	if err := CheckMatrixIDs(ctx, m); err != nil {
		return nil, err
	}
	if f.encoder = sheet.NewMatrix(m); strings.EqualFold(filepath.Ext(path), ".geojson") {
		if m.Options.Form != solve.Long || m.Origins.Points == nil {
			return nil, fault.Input("cannot write %s: lines need positions, and the option form as long", path)
		}
		f.encoder = geojson.NewLines(m)
	}
	f.MatrixSize, err = sampledSize(ctx, f.encoder, m)
	return f, err
}

// sampledSize estimates a size from a sample of rows.
func sampledSize(ctx context.Context, e matrixEncoder, m *solve.Matrix) (render.MatrixSize, error) {
	var bytes, pairs float64
	counter := render.WriterFunc(func(p []byte) (int, error) {
		bytes += float64(len(p))
		return len(p), ctx.Err()
	})
	e.Head(counter)
	head := bytes
	weight, err := m.Sample(ctx, func(row matrix.Row) {
		inTurn := func(n int, body func(lo, hi int)) { body(0, n) }
		_ = e.Rows(counter, []matrix.Row{row}, inTurn) // Sample reports a cancel
		for _, distance := range row.Pairs() {
			if !render.IsChosen(m) || !math.IsNaN(distance) {
				pairs++
			}
		}
	})
	return render.MatrixSize{Pairs: math.Round(pairs * weight), Bytes: math.Round(head + (bytes-head)*weight)}, err
}

// CSVSize returns the size of a matrix as CSV.
func CSVSize(ctx context.Context, m *solve.Matrix) (render.MatrixSize, error) {
	return sampledSize(ctx, sheet.NewMatrix(m), m)
}

// String states the size for people.
func (f *MatrixFile) String() string {
	rows, columns := f.matrix.Size()
	about := ""
	if render.IsChosen(f.matrix) {
		about = "about "
	}
	return fmt.Sprintf("a matrix of %s by %s with %s%s distances takes about %s",
		humanize.Comma(int64(rows)), humanize.Comma(int64(columns)),
		about, humanize.Comma(int64(f.Pairs)), humanize.Bytes(uint64(f.Bytes)))
}

// CheckRoom refuses a file that its disk has no room for. An older file stays until the new one is whole, so
// its room does not count.
func (f *MatrixFile) CheckRoom() error {
	file, target, err := createBeside(f.path)
	if err != nil {
		return err
	}
	discard(file)
	free := math.Inf(1)
	if usage, err := disk.Usage(filepath.Dir(target)); err == nil && usage.Total > 0 { // some file systems do not tell
		free = float64(usage.Free)
	}
	if f.Bytes > free {
		return fault.TooLarge("cannot write %s: %s, and the disk has %s free; "+
			"keep fewer pairs with the options nearest or within. A tour needs no matrix",
			f.path, f, humanize.Bytes(uint64(free)))
	}
	return nil
}

// Write works the matrix out and writes it, whole or not at all, in memory that does not grow with its size.
func (f *MatrixFile) Write(ctx context.Context, progress func(backend.Progress)) (run *solve.MatrixRun, err error) {
	if err := f.CheckRoom(); err != nil {
		return nil, err
	}
	err = WriteFile(ctx, f.path, func(w io.Writer) (err error) {
		f.encoder.Head(w)
		run, err = f.matrix.Each(ctx, solve.Rows{
			Count: f.matrix.Origins.Len(), Stage: "write",
			Visit: func(batch []matrix.Row, loop geo.Loop) error { return f.encoder.Rows(w, batch, loop) },
		}, progress)
		if lines, hasTail := f.encoder.(*geojson.Lines); hasTail {
			lines.Tail(w)
		}
		return err
	})
	return run, err
}

// CheckMatrixIDs refuses ids that are blank or repeated. They are the keys of a matrix as a table.
func CheckMatrixIDs(ctx context.Context, m *solve.Matrix) error {
	if err := checkKeys(ctx, m.Origins); err != nil || m.Targets == m.Origins {
		return err
	}
	if err := checkKeys(ctx, m.Targets); err != nil {
		return fmt.Errorf("targets: %w", err)
	}
	return nil
}

func checkKeys(ctx context.Context, in *solve.Input) error {
	const advice = "a matrix names its places by id, so choose an id field that has a different value for each"
	rows := make(map[string]int, len(in.IDs))
	for row, id := range in.IDs {
		if row%gather.RowsPerLook == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if id == "" {
			return fault.Input("%s has no id; %s", in.Describe(row), advice)
		}
		if first, repeated := rows[id]; repeated {
			return fault.Input("%s and %s share their id; %s", in.Describe(first), in.Describe(row), advice)
		}
		rows[id] = row
	}
	return nil
}

// MatrixSize is how large a matrix will be.
type MatrixSize = render.MatrixSize
