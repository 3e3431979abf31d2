package calibrate

import (
	"fmt"
	"math"
	"time"

	"geotour/backend"
	"geotour/internal/fault"
)

const (
	largestGrid = 46_340 // its cells can be counted in 32 bits
	// runaway is the factor by which the norm may grow.
	runaway = 2
	// The norm is looked at after firstLook steps, and then ever more seldom, so that it costs little.
	firstLook, lookFactor = 256, 16
	// A batch of steps has about batchCells of work, of which starting a step counts as stepCells.
	batchCells, stepCells = 1 << 25, 1 << 15
)

// Scheme is the explicit step φ ← φ − iδ(−∇²φ + Eφ) on an N × N grid that wraps round at its edges.
type Scheme struct {
	N       int
	Spacing float64 // Δ
	Step    float64 // δ
	Steps   int64
}

// Check refuses a scheme that makes no sense.
func (s Scheme) Check() error {
	if err := checkCount("schroedinger: the grid's side", int64(s.N), 1, largestGrid); err != nil {
		return err
	}
	for k, value := range []float64{s.Spacing, s.Step} {
		if !(value > 0) || math.IsInf(value, 0) {
			return fault.Input("schroedinger: the %s is %v, and has to be a number above 0",
				[]string{"spacing", "time step"}[k], value)
		}
	}
	return checkCount("schroedinger: steps", s.Steps, 0, largestCount)
}

// checkScheme also refuses a scheme whose constants a precision cannot hold.
func checkScheme[T Real](s Scheme) error {
	switch w := weightsOf[T](s); {
	case s.Check() != nil:
		return s.Check()
	case math.IsInf(float64(8*w.curvature), 0):
		return fault.Input("schroedinger: the spacing %v is too small for %T", s.Spacing, w.step)
	case w.step == 0 || math.IsInf(float64(w.step), 0):
		return fault.Input("schroedinger: the time step %v does not fit into %T", s.Step, w.step)
	}
	return nil
}

// weights are a step's constants. Adding and subtracting floor rounds the wave's far tail to zero, which
// would otherwise pass through the subnormal numbers, at which processors are many times slower.
type weights[T Real] struct{ curvature, step, floor T }

func weightsOf[T Real](s Scheme) weights[T] {
	floor := 0x1p-800
	if sizeOf[T]() == 4 {
		floor = 0x1p-60
	}
	return weights[T]{curvature: T(1 / (s.Spacing * s.Spacing)), step: T(s.Step), floor: T(floor)}
}

// grid is a wave in the memory of the host or of the card.
type grid[T Real] struct {
	advance func(steps int64) // returns when they are done
	values  func() []T        // last until the next advance
}

// Schroedinger advances phi, which has each cell's real and imaginary part in turn, and returns its norm
// Σ|φ|². After an error phi is as it was.
func Schroedinger[T Real](run *backend.Run, s Scheme, phi, energy []T) (Result, error) {
	return evolve(run, s, phi, energy, defaultShape)
}

func evolve[T Real](run *backend.Run, s Scheme, phi, energy []T, shape shape) (Result, error) {
	if err := checkScheme[T](s); err != nil {
		return Result{}, err
	}
	start, highest := norm(run, phi), 0.0
	inPieces(run, len(energy), func(lo, hi int) {
		for _, e := range energy[lo:hi] {
			highest = max(highest, math.Abs(float64(e)))
		}
	})
	if err := run.Err(); err != nil {
		return Result{}, err
	}
	if !(start+highest <= math.MaxFloat64) {
		return Result{}, fault.Input("schroedinger: phi or the energy holds a value that is not finite")
	}
	g, err := newGrid(run, s, phi, energy, shape)
	if err != nil {
		return Result{}, err
	}
	result, now := Result{Value: start}, phi
	for done := int64(0); done < s.Steps; {
		until := min(max(firstLook, lookFactor*done), s.Steps)
		began := begin(run, "schroedinger")
		for done < until && run.Err() == nil {
			run.Report(float64(done) / float64(s.Steps))
			steps := min(until-done, int64(1+batchCells/(s.N*s.N+stepCells)))
			g.advance(steps)
			done += steps
		}
		result.Seconds += time.Since(began).Seconds()
		now = g.values()
		result.Value = norm(run, now)
		if run.Err() != nil {
			return Result{}, run.Err()
		}
		if !(result.Value <= runaway*start) {
			// A step multiplies the norm by 1 + δ²λ² at most, where λ is the largest energy on the grid.
			safe := 0.9 * math.Sqrt(math.Log(runaway)/float64(s.Steps)) / (8/(s.Spacing*s.Spacing) + highest)
			return Result{}, fault.Input("schroedinger: the norm runs away at the time step %v: it has more than "+
				"doubled after %d steps; a time step of %.2g is safe", s.Step, done, safe)
		}
	}
	copy(phi, now)
	return result, nil
}

func newGrid[T Real](run *backend.Run, s Scheme, phi, energy []T, shape shape) (grid[T], error) {
	if run.Card() == nil {
		g, err := newHostGrid(run, s, energy)
		if err == nil {
			inPieces(run, len(phi), func(lo, hi int) { copy(g.now[lo:hi], phi[lo:hi]) })
			err = run.Err()
		}
		return grid[T]{advance: g.advance, values: g.values}, err
	}
	g, err := newCardGrid[T](run, s, shape)
	if err == nil {
		g.fetched, err = makeNumbers[T](run, s, len(phi))
	}
	if err == nil {
		g.now.Upload(phi)
		g.energy.Upload(energy)
	}
	return grid[T]{advance: g.advance, values: g.values}, err
}

func makeNumbers[T Real](run *backend.Run, s Scheme, n int) ([]T, error) {
	if err := run.ClaimMemory(s.describe(), uint64(n*sizeOf[T]())); err != nil {
		return nil, err
	}
	return backend.Make[T](run, n)
}

func (s Scheme) describe() string { return fmt.Sprintf("schroedinger: a grid of %d × %d", s.N, s.N) }

// inPieces goes through a grid's numbers in order, until the run fails or is cancelled.
func inPieces(run *backend.Run, n int, body func(lo, hi int)) {
	const piece = 1 << 18
	for lo := 0; lo < n && run.Err() == nil; lo += piece {
		body(lo, min(lo+piece, n))
	}
}

func norm[T Real](run *backend.Run, phi []T) (total float64) {
	inPieces(run, len(phi), func(lo, hi int) {
		sum := total
		for _, part := range phi[lo:hi] {
			sum += float64(float64(part) * float64(part))
		}
		total = sum
	})
	return total
}

// particle fills in the standard start: all of φ on the centre cell, and energies uniform in ±1.5.
func particle[T Real](run *backend.Run, n int, phi, energy []T) {
	state := uint64(1)
	inPieces(run, len(energy), func(lo, hi int) {
		clear(phi[2*lo : 2*hi])
		state = scatter(state, energy[lo:hi])
	})
	phi[2*(n/2*n+n/2)] = 1
}

// scatter draws values in ±1.5 with the Lehmer generator of Park and Miller, which a caller can repeat in a line.
// It returns the generator's new state.
func scatter[T Real](state uint64, values []T) uint64 {
	const modulus = 1<<31 - 1
	for k := range values {
		state = state * 48271 % modulus
		values[k] = T(3 * (float64(state)/modulus - 0.5))
	}
	return state
}
