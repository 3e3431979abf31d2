package calibrate

import (
	"errors"
	"math"
	"time"

	"geotour/backend"
	"geotour/gpu"
	"geotour/internal/fault"
	"geotour/internal/memory"
)

// The sides of grids that pass any cache. A grid that does not fit is halved.
const hostSide, cardSide, leastSide = 4096, 8192, 1024

// Bandwidth sets the stencil beside a plain copy of φ, both in bytes read and written a second. For a
// cell, the stencil has to read φ and E and write φ.
type Bandwidth struct {
	Backend   backend.Kind `json:"backend"`
	Precision string       `json:"precision"`
	Grid      int          `json:"grid"` // its side
	Stencil   float64      `json:"stencil"`
	Copy      float64      `json:"copy"`
	// On the card, Stencil is that of BestShape.
	BestShape string  `json:"best_shape,omitempty"`
	Shapes    []Shape `json:"shapes,omitempty"`
}

// Shape is the stencil's bandwidth with blocks of so many threads across and down, such as 32x8.
type Shape struct {
	Shape   string  `json:"shape"`
	Stencil float64 `json:"stencil"`
}

// Share is the stencil's part of the copy's bandwidth.
func (b Bandwidth) Share() float64 { return b.Stencil / b.Copy }

func (c *calibration) bandwidthSteps() (steps []func() error) {
	measures := []func(*backend.Run) (Bandwidth, error){MeasureBandwidth[float64], MeasureBandwidth[float32]}
	for _, measure := range measures {
		steps = append(steps, func() error {
			for _, kind := range c.Backends {
				err := c.on(kind, c.Threads, func(run *backend.Run) error {
					b, err := measure(run)
					if err == nil {
						c.Bandwidth = append(c.Bandwidth, b)
					}
					return err
				})
				if errors.Is(err, fault.ErrTooLarge) {
					c.warn("no bandwidth for %s: %v", kind, err)
				} else if err != nil {
					return err
				}
			}
			return nil
		})
	}
	return steps
}

// MeasureBandwidth times the stencil and a copy on a large grid of random values.
func MeasureBandwidth[T Real](run *backend.Run) (Bandwidth, error) {
	b := Bandwidth{Backend: run.Host(), Precision: precisionOf[T](), Grid: hostSide}
	measure := onHost[T]
	if run.Card() != nil {
		b.Backend, b.Grid, measure = backend.GPU, cardSide, onCard[T]
	}
	begin(run, "bandwidth")
	run.Report(0)
	noise := make([]T, leastSide*leastSide/4)
	scatter(1, noise)
	for ; ; b.Grid /= 2 {
		s := Defaults.Scheme
		s.N = b.Grid
		if err := measure(run, s, noise, &b); !errors.Is(err, fault.ErrTooLarge) || b.Grid == leastSide {
			return b, err
		}
	}
}

// bytesPerSecond times work that moves so many numbers for each cell.
func bytesPerSecond[T Real](run *backend.Run, s Scheme, numbers int, work func()) float64 {
	least := math.Inf(1)
	for k := 0; k < 3 && run.Err() == nil; k++ {
		began := time.Now()
		work()
		least = min(least, time.Since(began).Seconds())
	}
	return float64(numbers*s.N*s.N*sizeOf[T]()) / max(least, 1e-9)
}

// Numbers read and written for a cell.
const stencilNumbers, copyNumbers = 5, 4

func onHost[T Real](run *backend.Run, s Scheme, noise []T, b *Bandwidth) error {
	if err := memory.Check(s.describe(), uint64(2*stencilNumbers*s.N*s.N*sizeOf[T]())); err != nil { // leaves half free
		return err
	}
	energy, err := makeNumbers[T](run, s, s.N*s.N)
	if err != nil {
		return err
	}
	g, err := newHostGrid(run, s, energy)
	if err != nil {
		return err
	}
	for _, values := range [][]T{g.now, energy} {
		run.For(len(values), len(noise), func(_, lo, hi int) { copy(values[lo:hi], noise) })
	}
	b.Copy = bytesPerSecond[T](run, s, copyNumbers, func() {
		g.eachBand(func(lo, hi int) { copy(g.next[2*s.N*lo:], g.now[2*s.N*lo:2*s.N*hi]) })
	})
	b.Stencil = bytesPerSecond[T](run, s, stencilNumbers, func() { g.advance(1) })
	return run.Err()
}

func onCard[T Real](run *backend.Run, s Scheme, noise []T, b *Bandwidth) error {
	const repeats = 4 // hide the wait for the card
	g, err := newCardGrid[T](run, s, defaultShape)
	if err != nil {
		return err
	}
	for _, values := range []gpu.Slice[T]{g.now, g.energy} {
		values.Upload(noise)
		for filled := len(noise); filled < values.Len(); filled *= 2 {
			values.From(filled).CopyFrom(values, filled)
		}
	}
	b.Copy = bytesPerSecond[T](run, s, repeats*copyNumbers, func() {
		for range repeats {
			g.next.CopyFrom(g.now, g.now.Len())
		}
		g.card.Wait()
	})
	for _, g.shape = range shapesFor(g.card) {
		rate := bytesPerSecond[T](run, s, repeats*stencilNumbers, func() { g.advance(repeats) })
		b.Shapes = append(b.Shapes, Shape{Shape: g.shape.String(), Stencil: rate})
		if rate > b.Stencil {
			b.Stencil, b.BestShape = rate, g.shape.String()
		}
	}
	return run.Err()
}
