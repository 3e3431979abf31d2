package job

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/internal/memory"
	"geotour/vrp/solve"
)

const pairBytes = 24 // with a travel time

type pair struct {
	origin, target int32
	distance       float64
}

// gathered is some rows of a matrix, as pairs or as statistics.
type gathered struct {
	matrix     *matrixJob
	form       solve.Form
	first      int
	pairs      []pair
	minutes    []float64 // by pair, if the matrix has them
	statistics []matrix.Summary
}

// StartRows begins to make a table of n rows of the last result's matrix.
func (j *Job) StartRows(first, n int) error {
	return j.onRows(first, n, func(m *matrixJob) (step, error) {
		return func(ctx context.Context, progress func(backend.Progress)) (*outcome, error) {
			g := &gathered{matrix: m, form: m.Options.Form, first: first}
			name, table, visit := "pairs", pairsTable, g.addPairs
			if g.form == solve.Summary {
				name, table, visit = "statistics", statisticsTable, g.addStatistics
			} else if m.Options.Within == 0 || g.form == solve.Square {
				if err := g.makeRoom(n * m.MostInRow()); err != nil {
					return nil, err
				}
			}
			o, err := m.outcome(m.Each(ctx, solve.Rows{First: first, Count: n, Stage: name, Visit: visit}, progress))
			if err == nil {
				o.tables[name] = table(g)
			}
			return o, err
		}, nil
	})
}

func (g *gathered) makeRoom(more int) error {
	if len(g.pairs)+more <= cap(g.pairs) {
		return nil
	}
	more = max(more, len(g.pairs))
	if err := memory.Check("the table of pairs", pairBytes*uint64(len(g.pairs)+more)); err != nil {
		return fmt.Errorf("%w; take fewer rows at a time, write a file, "+
			"or keep fewer pairs with the options nearest or within", err)
	}
	g.pairs = slices.Grow(g.pairs, more)
	return nil
}

func (g *gathered) addPairs(batch []matrix.Row, _ geo.Loop) error {
	for _, row := range batch {
		if err := g.makeRoom(len(row.Distances)); err != nil {
			return err
		}
		cells := row.Pairs()
		if g.form == solve.Square {
			cells = slices.All(row.Distances)
		}
		for target, distance := range cells {
			g.pairs = append(g.pairs, pair{origin: int32(row.Origin), target: int32(target), distance: distance})
		}
		row.Distances = row.Minutes
		for _, minutes := range row.Pairs() {
			g.minutes = append(g.minutes, minutes)
		}
	}
	return nil
}

func (g *gathered) addStatistics(batch []matrix.Row, loop geo.Loop) error {
	g.statistics = append(g.statistics, make([]matrix.Summary, len(batch))...)
	loop(len(batch), func(lo, hi int) {
		for _, row := range batch[lo:hi] {
			g.statistics[row.Origin-g.first] = row.Summary()
		}
	})
	return nil
}

func pairsTable(g *gathered) *Table {
	t := tableOf(g.pairs, "", columns{
		"origin_row": func(k int) int { return int(g.pairs[k].origin) },
		"target_row": func(k int) int { return int(g.pairs[k].target) },
		"distance":   func(k int) float64 { return g.pairs[k].distance },
		"minutes": func(k int) float64 {
			if g.minutes == nil {
				return math.NaN()
			}
			return g.minutes[k]
		},
	})
	maps.Copy(t.columns, tableOf(g.pairs, "", g.lineColumns()).columns)
	return t
}

func statisticsTable(g *gathered) *Table {
	return tableOf(g.statistics, "mean min max", columns{
		"origin_row": func(k int) int { return g.first + k },
		"stddev":     func(k int) float64 { return g.statistics[k].Deviation },
	})
}
