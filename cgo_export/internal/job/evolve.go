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
			known[row][k] = float32(key)
			if key < 1 { // rounding must not make it 1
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
	return &outcome{cost: &r.Cost, tables: tables{
		"summary": oneRow(r, "cost found_in stop backend threads cards", columns{
			"iterations": r.Generations, "cancelled": r.Stop == brkga.ByCancel, "seconds": time.Since(began).Seconds(),
		}),
		"keys": tableOf(r.Keys, "", columns{"key": func(k int) float64 { return float64(r.Keys[k]) }}),
		"generations": tableOf(r.History, "generation best median worst",
			columns{"population": func(k int) int { return r.History[k].Population + 1 }}),
		"warnings": textTable("text", r.Warnings),
	}}, nil
}
