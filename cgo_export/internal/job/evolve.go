package job

import (
	"context"
	"math"
	"time"

	"geotour/backend"
	"geotour/brkga"
	"geotour/internal/memory"
	"geotour/vrp/solve"
)

// SetDecoder takes the decoder for the host, or nil.
func (j *Job) SetDecoder(decode func(thread int, keys []float32) (float64, error)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.input.own.Decode = decode
}

// SetKernel takes over the decoder for the card, or nil.
func (j *Job) SetKernel(kernel *brkga.Kernel) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.input.own.Kernel = kernel
}

func (j *Job) setKnown(rows, columns int, values []float64) error {
	if err := memory.Check("the array known", uint64(4*len(values)+32*rows)); err != nil {
		return err
	}
	known := make([][]float32, rows)
	for row := range known {
		known[row] = make([]float32, columns)
		for k, key := range values[row*columns:][:columns] {
			if known[row][k] = float32(key); key < 1 { // rounding must not make it 1
				known[row][k] = min(float32(key), math.Nextafter32(1, 0))
			}
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.input.own.Known = known
	return nil
}

func runEvolve(ctx context.Context, p *problem, progress func(backend.Progress)) (*outcome, error) {
	began := time.Now()
	r, err := solve.Evolve(ctx, p.own, p.options, progress)
	if err != nil {
		return nil, err
	}
	seconds := time.Since(began).Seconds()
	return &outcome{cost: &r.Cost, tables: map[string]func() *Table{
		"summary":     lazy(func(r *brkga.Result) *Table { return evolutionTable(r, seconds) }, r),
		"keys":        lazy(keysTable, r.Keys),
		"generations": lazy(generationsTable, r.History),
		"warnings":    lazy(warningsTable, r.Warnings),
	}}, nil
}

func evolutionTable(r *brkga.Result, seconds float64) *Table {
	return &Table{
		Rows: 1,
		integers: integers{
			"iterations": func(int) int { return int(r.Generations) },
			"found_in":   func(int) int { return int(r.FoundIn) },
			"cancelled":  func(int) int { return oneIf(r.Stop == brkga.ByCancel) },
			"threads":    func(int) int { return r.Threads },
			"cards":      func(int) int { return r.Cards },
		},
		numbers: numbers{"cost": func(int) float64 { return r.Cost }, "seconds": func(int) float64 { return seconds }},
		texts:   words{"stop": func(int) string { return string(r.Stop) }, "backend": func(int) string { return string(r.Backend) }},
	}
}

func keysTable(keys []float32) *Table {
	return &Table{Rows: len(keys), numbers: numbers{"key": func(k int) float64 { return float64(keys[k]) }}}
}

func generationsTable(rows []brkga.Statistics) *Table {
	return &Table{
		Rows: len(rows),
		integers: integers{
			"generation": func(k int) int { return int(rows[k].Generation) },
			"population": func(k int) int { return rows[k].Population + 1 },
		},
		numbers: numbers{
			"best":   func(k int) float64 { return rows[k].Best },
			"median": func(k int) float64 { return rows[k].Median },
			"worst":  func(k int) float64 { return rows[k].Worst },
		},
	}
}
