package calibrate

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"geotour/backend"
	"geotour/internal/fault"
	"geotour/internal/memory"
)

// Workloads names the workloads.
var Workloads = []string{"sieve", "trial", "trapezoid", "schroedinger"}

// Parameters size the workloads.
type Parameters struct {
	SieveBelow, TrialBelow int64
	From, To               float64
	Intervals              int64
	Scheme
	// PlannedSeconds is what a whole calibration may take. The crossovers use what the rest leaves of it.
	PlannedSeconds float64
}

// Defaults are the parameters with known values.
var Defaults = Parameters{
	SieveBelow: 1e9, TrialBelow: 1e6,
	From: 2, To: 1e6, Intervals: 1e8,
	Scheme: Scheme{N: 256, Spacing: 1, Step: 0.0001, Steps: 10_000},

	PlannedSeconds: 17,
}

// primesBelow has the published counts of primes.
var primesBelow = map[int64]float64{
	1e1: 4, 1e2: 25, 1e3: 168, 1e4: 1_229, 1e5: 9_592, 1e6: 78_498, 1e7: 664_579, 1e8: 5_761_455, 1e9: 50_847_534,
	1e10: 455_052_511, 1e11: 4_118_054_813, 1e12: 37_607_912_018, 1e13: 346_065_536_839, 1e14: 3_204_941_750_802,
}

const (
	knownIntegral = 78_626.504 // li(10⁶) − li(2)
	// knownNorm is the mean of (1 + δ²λ²)^steps over the particle's energies λ; a test derives it.
	knownNorm = 1.001_887_85
)

// task is a workload in one precision.
type task struct {
	name, precision  string
	work             float64 // in units
	unit             string
	known, tolerance float64 // known is 0 if there is no such value
	refusal          error   // of the parameters, before any work
	do               func(*backend.Run) (Result, error)
}

// tasks returns those of the named workloads, or of all; float64 comes before float32.
func (p Parameters) tasks(names []string) ([]task, error) {
	names = slices.Clone(names)
	for k, name := range names {
		if names[k] = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(Workloads, names[k]) {
			return nil, fault.Input("the workload %q is none of %s", name, strings.Join(Workloads, ", "))
		}
	}
	tasks := slices.DeleteFunc([]task{
		countTask("sieve", Sieve, p.SieveBelow, largestCount), countTask("trial", Trial, p.TrialBelow, math.MaxUint32),
		integralTask[float64](p, 0.001), integralTask[float32](p, 2),
		waveTask[float64](p.Scheme, 1e-7), waveTask[float32](p.Scheme, 1e-4),
	}, func(t task) bool { return len(names) > 0 && !slices.Contains(names, t.name) })
	var refusal error
	for _, t := range tasks {
		refusal = cmp.Or(refusal, t.refusal)
	}
	return tasks, refusal
}

func countTask(name string, count func(*backend.Run, int64) (Result, error), n, most int64) task {
	return task{
		name: name, precision: "int", work: float64(n), unit: "numbers", known: primesBelow[n],
		refusal: checkCount(name+": n", n, 0, most),
		do:      func(run *backend.Run) (Result, error) { return count(run, n) },
	}
}

func integralTask[T Real](p Parameters, tolerance float64) task {
	t := task{
		name: "trapezoid", precision: precisionOf[T](), work: float64(p.Intervals), unit: "intervals",
		tolerance: tolerance,
		refusal:   checkIntegral[T](p.From, p.To, p.Intervals),
		do:        func(run *backend.Run) (Result, error) { return Trapezoid[T](run, p.From, p.To, p.Intervals) },
	}
	if p.From == Defaults.From && p.To == Defaults.To && p.Intervals == Defaults.Intervals {
		t.known = knownIntegral
	}
	return t
}

func waveTask[T Real](s Scheme, tolerance float64) task {
	t := task{
		name: "schroedinger", precision: precisionOf[T](), work: float64(s.N*s.N) * float64(s.Steps), unit: "cells",
		tolerance: tolerance,
		refusal:   checkScheme[T](s),
		do: func(run *backend.Run) (Result, error) {
			const ownNumbers, stepNumbers = 3, 4
			if err := memory.Check(s.describe(), uint64((ownNumbers+stepNumbers)*s.N*s.N*sizeOf[T]())); err != nil {
				return Result{}, err
			}
			numbers, err := makeNumbers[T](run, s, ownNumbers*s.N*s.N)
			if err != nil {
				return Result{}, err
			}
			phi, energy := numbers[s.N*s.N:], numbers[:s.N*s.N]
			particle(run, s.N, phi, energy)
			return Schroedinger(run, s, phi, energy)
		},
	}
	if s == Defaults.Scheme {
		t.known = knownNorm
	}
	return t
}
