package matrix

import (
	"math"
	"slices"
	"unsafe"

	"geotour/backend"
	"geotour/internal/geodesy"
	"geotour/internal/hugepage"
)

const (
	smallGrain    = 1 << 14 // cells
	smallOutput   = 1 << 23 // cells, below which whole pages would be too coarse a share
	narrowedCells = 1024
)

// Number is a type of cell. A float32 is the float64, rounded.
type Number interface{ float32 | float64 }

// Block is some rows of a matrix, with all their columns.
type Block struct {
	First, Rows int
	// ColumnMajor lays the cells out column by column, as Fortran does.
	ColumnMajor bool
}

// Filler writes blocks of a matrix during one run.
type Filler[T Number] struct {
	matrix *Matrix
	run    *backend.Run
	device *deviceFiller[T]
}

// NewFiller returns a Filler that works on the run's back end.
func NewFiller[T Number](run *backend.Run, m *Matrix) *Filler[T] {
	f := &Filler[T]{matrix: m, run: run}
	if m.costs != nil {
		return f
	}
	defer run.Require("the matrix", "matrix")()
	if run.Card() != nil {
		f.device = &deviceFiller[T]{run: run, tileBytes: largestTile}
	}
	return f
}

// Fill writes the block to the start of out. Progress counts the matrix's rows up to those that are done.
func (f *Filler[T]) Fill(block Block, out []T) error {
	m := f.matrix
	rows, columns := m.Size()
	l := layout{
		down:   stretch{side: m.origins, first: block.First, n: block.Rows},
		across: stretch{side: m.targets, first: 0, n: columns}, scale: m.scale,
	}
	if block.ColumnMajor { // every recipe is symmetric to the bit
		l.down, l.across = l.across, l.down
	}
	out = out[:block.Rows*columns]
	if len(out) == 0 {
		return nil
	}
	hugepage.Advise(out)
	report := func(cells int) {
		f.run.Report((float64(block.First) + float64(cells)/float64(columns)) / float64(rows))
	}
	if f.device != nil {
		f.device.fill(l, out, report)
	} else {
		f.run.Stage("distances", f.run.Host())
		eachPage(f.run, out, len(out) >= smallOutput, func(worker, lo, hi int) {
			if m.costs == nil {
				compute(l, lo, out[lo:hi])
			} else {
				lookUp(m, block, lo, out[lo:hi])
			}
			if worker == 0 {
				report(hi)
			}
		})
	}
	if f.run.Err() == nil {
		blankMissing(l, out)
	}
	return f.run.Err()
}

// stretch is some places of a side.
type stretch struct {
	*side
	first, n int
}

// layout is a block as it lies in memory: one line of cells for each place down.
type layout struct {
	down, across stretch
	scale        float64
}

func (l layout) site(line int) *geodesy.Site { return &l.down.All()[l.down.first+line] }

// eachPage shares the cells out among the threads. With whole set, a share is a large memory page, so that
// no two threads wait for the system to clear the same one.
func eachPage[T Number](run *backend.Run, cells []T, whole bool, body func(worker, lo, hi int)) {
	grain, skew := smallGrain, 0
	if whole {
		grain, skew = hugepage.Size/sizeOf[T](), intoPage(cells)
	}
	run.For(len(cells)+skew, grain, func(worker, lo, hi int) { body(worker, max(lo-skew, 0), hi-skew) })
}

// intoPage returns how many cells would fit before the first one in its large page.
func intoPage[T Number](cells []T) int {
	return int(uintptr(unsafe.Pointer(unsafe.SliceData(cells)))%hugepage.Size) / sizeOf[T]()
}

func sizeOf[T Number]() int { return int(unsafe.Sizeof(T(0))) }

// compute fills out with the layout's cells from one on. Kernel twin: fill_rows.
func compute[T Number](l layout, cell int, out []T) {
	var wide [narrowedCells]float64
	for len(out) > 0 {
		line, column := cell/l.across.n, cell%l.across.n
		n := min(l.across.n-column, len(out))
		if direct, is := any(&out).(*[]float64); is {
			l.across.Row(l.site(line), l.across.first+column, l.scale, (*direct)[:n])
		} else {
			n = min(n, narrowedCells-(l.across.first+column)%narrowedCells)
			l.across.Row(l.site(line), l.across.first+column, l.scale, wide[:n])
			for k, distance := range wide[:n] {
				out[k] = T(distance)
			}
		}
		cell, out = cell+n, out[n:]
	}
}

func (s stretch) missingWithin() []int {
	lo, _ := slices.BinarySearch(s.missing, s.first)
	hi, _ := slices.BinarySearch(s.missing, s.first+s.n)
	return s.missing[lo:hi]
}

func blankMissing[T Number](l layout, out []T) {
	width, blank := l.across.n, T(math.NaN())
	for _, place := range l.down.missingWithin() {
		for column := range width {
			out[(place-l.down.first)*width+column] = blank
		}
	}
	if missing := l.across.missingWithin(); len(missing) > 0 {
		for line := range slices.Chunk(out, width) {
			for _, place := range missing {
				line[place-l.across.first] = blank
			}
		}
	}
}
