package matrix

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
)

// sample is a matrix with what it was made from, for the plain twin.
type sample struct {
	*Matrix
	from, to Places
	own      bool
	metric   geo.Metric
}

func (s sample) want(origin, target int) float64 {
	if s.from.Missing[origin] || s.to.Missing[target] {
		return math.NaN()
	}
	return s.metric.Distance(s.from.Points[origin], s.to.Points[target]) * s.scale
}

// drawPlaces mixes scattered points with equal ones, a lattice full of ties, and antipodes.
func drawPlaces(r *rand.Rand, n int) Places {
	p, size := Places{make([]orb.Point, n), make([]bool, n)}, []float64{1, 1, 0.01}[r.IntN(3)]
	for k := range n {
		earlier := p.Points[r.IntN(k+1)]
		switch r.IntN(6) {
		case 0:
			p.Points[k] = earlier
		case 1:
			p.Points[k] = orb.Point{float64(r.IntN(9)-4) * 45 * size, float64(r.IntN(9)-4) * 22.5 * size}
		case 2:
			p.Points[k] = orb.Point{math.Remainder(earlier[0]+180+r.NormFloat64(), 360), -earlier[1]}
		default:
			p.Points[k] = orb.Point{(360*r.Float64() - 180) * size, (180*r.Float64() - 90) * size}
		}
		p.Missing[k] = r.IntN(40) == 0
	}
	return p
}

func drawSample(t *rapid.T, most int) sample {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	size := func() int { return 1 + r.IntN(1+most>>(3*r.IntN(3))) }
	s := sample{from: drawPlaces(r, size()), own: rapid.Bool().Draw(t, "own targets")}
	s.metric = rapid.SampledFrom([]geo.Metric{geo.WGS84, geo.Sphere, geo.Plane}).Draw(t, "metric")
	var targets *Places
	if s.to = s.from; !s.own {
		s.to = drawPlaces(r, size())
		targets = &s.to
	}
	s.Matrix = New(s.from, Options{Targets: targets, Metric: s.metric, Scale: rapid.SampledFrom([]float64{1, 1.0 / 1852}).Draw(t, "scale")})
	return s
}

func checkFill[T Number](t rapid.TB, run *backend.Run, s sample, block Block, tileBytes int) {
	const sentinel = -7
	_, columns := s.Size()
	out, filler := slices.Repeat([]T{sentinel}, block.Rows*columns+1), NewFiller[T](run, s.Matrix)
	if filler.device != nil {
		filler.device.tileBytes = tileBytes
	}
	if err := filler.Fill(block, out); err != nil {
		t.Fatal(err)
	}
	for cell, got := range out[:len(out)-1] {
		origin, target := block.First+cell/columns, cell%columns
		if block.ColumnMajor {
			origin, target = block.First+cell%block.Rows, cell/block.Rows
		}
		if want := T(s.want(origin, target)); math.Float64bits(float64(got)) != math.Float64bits(float64(want)) {
			t.Fatalf("from %d to %d: got %v, want %v", origin, target, got, want)
		}
	}
	if out[len(out)-1] != sentinel {
		t.Fatal("the cell after the block was written")
	}
}

func TestFillEqualsThePlainRecipeToTheBit(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 150, func(t *rapid.T) {
			s, run := drawSample(t, 400), testkit.Start(kind)
			defer run.Close()
			rows, _ := s.Size()
			block := Block{First: rapid.IntRange(0, rows-1).Draw(t, "first"), ColumnMajor: rapid.Bool().Draw(t, "column major")}
			block.Rows = rows - block.First - rapid.IntRange(0, rows-block.First).Draw(t, "rows left out")
			tile := rapid.SampledFrom([]int{1 << 10, 1 << 14, largestTile}).Draw(t, "bytes of a tile")
			checkFill[float64](t, run, s, block, tile)
			checkFill[float32](t, run, s, block, tile)
		})
	})
}

func TestFillOfManyPages(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		run, places := testkit.Start(kind), drawPlaces(rand.New(rand.NewPCG(1, 1)), 3001)
		defer run.Close()
		s := sample{New(places, Options{Metric: geo.Sphere}), places, places, true, geo.Sphere}
		checkFill[float64](t, run, s, Block{First: 1, Rows: 3000}, largestTile)
	})
}

// scan is the plain twin of Index.
func (s sample) scan(origin int, choice Choice) (chosen []neighbour) {
	for target := range s.to.Points {
		if d := s.want(origin, target); !math.IsNaN(d) && (!s.own || target != origin) && (choice.Within == 0 || d <= choice.Within) {
			chosen = append(chosen, neighbour{d, int32(target)})
		}
	}
	slices.SortFunc(chosen, compareNeighbours)
	if choice.Nearest > 0 {
		return chosen[:min(len(chosen), choice.Nearest)]
	}
	return chosen
}

func neighbours(row Row) (chosen []neighbour) {
	for target, distance := range row.Pairs() {
		chosen = append(chosen, neighbour{distance, int32(target)})
	}
	return chosen
}

func TestIndexEqualsAScan(t *testing.T) {
	testkit.Check(t, 200, func(t *rapid.T) {
		s, run := drawSample(t, 300), testkit.Start(backend.MCPU)
		defer run.Close()
		origins, targets := s.Size()
		choice := Choice{Nearest: rapid.SampledFrom([]int{1, 0, 3, 10, 100, 1000}).Draw(t, "nearest")}
		if edge := s.want(0, rapid.IntRange(0, targets-1).Draw(t, "target on the edge")); rapid.Bool().Draw(t, "within") && edge > 0 {
			choice.Within = edge
		}
		rows, err := chosenRows(run, s.Matrix, choice, origins)
		if err != nil {
			t.Fatal(err)
		}
		for origin, row := range rows {
			if got, want := neighbours(row), s.scan(origin, choice); !slices.Equal(got, want) {
				t.Fatalf("origin %d: got %v, want %v", origin, got, want)
			}
		}
	})
}

func TestSummaryLeavesOutSelfAndGaps(t *testing.T) {
	row := Row{Distances: []float64{2, 0, 4, math.NaN(), 4, 4, 5, 5, 7, 9}, Origin: 1, HasSelf: true}
	if got, want := row.Summary(), (Summary{Mean: 5, Deviation: 2, Min: 2, Max: 9}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := (Row{Distances: []float64{0}, HasSelf: true}).Summary(); !math.IsNaN(got.Mean) || !math.IsNaN(got.Max) {
		t.Errorf("got %+v for a place alone", got)
	}
}

func TestMatrixOfATableKeepsDirectionAndGaps(t *testing.T) {
	table, err := geo.NewTable(context.Background(), 3, []float64{0, 5, 0.5, 1, 0, math.NaN(), 3, 2, 0})
	if err != nil {
		t.Fatal(err)
	}
	m, run, out := OfCosts(table, nil, 2), testkit.Start(backend.CPU), make([]float64, 6)
	defer run.Close()
	if err := NewFiller[float64](run, m).Fill(Block{First: 1, Rows: 2, ColumnMajor: true}, out); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(out[:4], []float64{2, 6, 0, 4}) || !math.IsNaN(out[4]) || out[5] != 0 {
		t.Errorf("got %v", out)
	}
	rows, err := chosenRows(run, m, Choice{Nearest: 2}, 2)
	if err != nil || !slices.Equal(neighbours(rows[0]), []neighbour{{1, 2}, {10, 1}}) || !slices.Equal(neighbours(rows[1]), []neighbour{{2, 0}}) {
		t.Errorf("got %v, %v", rows, err)
	}
}

func chosenRows(run *backend.Run, m *Matrix, choice Choice, n int) ([]Row, error) {
	index, err := NewIndex(run, m, choice)
	if err != nil {
		return nil, err
	}
	return index.Rows(run, 0, n)
}
