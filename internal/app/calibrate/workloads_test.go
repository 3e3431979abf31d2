package calibrate

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/fault"
	"geotour/internal/testkit"
)

func value(r Result, err error) float64 {
	if err != nil {
		panic(err)
	}
	return r.Value
}

func TestPrimeCounts(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		run := testkit.StartFor(t, kind)
		for n, want := range primesBelow {
			if n <= 1e8 || kind == backend.GPU && !testkit.OnCPUDevice(kind) && n <= 1e11 {
				if got := value(Sieve(run, n)); got != want {
					t.Errorf("sieve below %d: %v, want %v", n, got, want)
				}
			}
		}
		want := 0.0
		for n := range int64(200) {
			if sieved, tried := value(Sieve(run, n)), value(Trial(run, n)); sieved != want || tried != want {
				t.Errorf("below %d: sieve %v, trial %v, want %v", n, sieved, tried, want)
			}
			if big.NewInt(n).ProbablyPrime(0) {
				want++
			}
		}
	})
}

// The edges are the first sieving prime's square, and the ends of a window and of the card's segment.
func TestSieveRoundItsEdges(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		run := testkit.StartFor(t, kind)
		for _, edge := range []int64{101 * 101, window * wheel, cardSegment * wheel} {
			want := value(Trial(run, edge-31))
			for n := edge - 31; n <= edge+31; n++ {
				if sieved := value(Sieve(run, n)); sieved != want {
					t.Fatalf("below %d: sieve %v, trial %v", n, sieved, want)
				}
				if isPrime(uint32(n)) {
					want++
				}
			}
		}
	})
}

func TestSieveAtItsLimit(t *testing.T) {
	const firstByte = (largestCount/wheel - 1000) &^ 3
	want := int64(0)
	for number := int64(firstByte*wheel + 1); number < largestCount; number += 2 {
		if big.NewInt(number).ProbablyPrime(0) { // exact below 2⁶⁴
			want++
		}
	}
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		if got, err := survivors(testkit.StartFor(t, kind), firstByte, largestCount); got != want || err != nil {
			t.Errorf("%d primes (%v), want %d", got, err, want)
		}
	})
}

func TestTrapezoid(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		run, one := testkit.StartFor(t, kind), testkit.StartFor(t, backend.CPU)
		testkit.Check(t, 30, func(t *rapid.T) {
			bound := func(name string) float64 { return 1 + math.Exp(rapid.Float64Range(-5, 40).Draw(t, name)) }
			from, to := bound("from"), bound("to")
			n := rapid.SampledFrom([]int64{1, 2, 257, 258, blockPoints + 1, 3*blockPoints + 77}).Draw(t, "intervals")
			want := (1/math.Log(from) + 1/math.Log(to)) / 2
			for k := int64(1); k < n; k++ {
				want += 1 / math.Log(min(from, to)+float64(k)*math.Abs(to-from)/float64(n))
			}
			want *= (to - from) / float64(n)
			double, single := value(Trapezoid[float64](run, from, to, n)), value(Trapezoid[float32](run, from, to, n))
			if !(math.Abs(double-want) <= 1e-10*math.Abs(want)) || !(math.Abs(single-want) <= 1e-4*(math.Abs(want)+from)) {
				t.Fatalf("%v and %v, want %v", double, single, want)
			}
			if double != value(Trapezoid[float64](one, from, to, n)) || single != value(Trapezoid[float32](one, from, to, n)) {
				t.Fatal("the bits differ from cpu's")
			}
		})
	})
}

func TestLogarithm(t *testing.T) {
	testkit.Check(t, 2000, func(t *rapid.T) {
		x := 1 + math.Exp(rapid.Float64Range(-10, 80).Draw(t, "exponent"))
		double, single := sumRun(x, 0, 0, 1)*math.Log(x), float64(sumRun(float32(x), 0, 0, 1))*math.Log(float64(float32(x)))
		if !(math.Abs(double-1) < 1e-15 && math.Abs(single-1) < 5e-7) {
			t.Fatalf("ln %v is off by the factors %v and %v", x, double, single)
		}
	})
}

// hamiltonian returns −∇²φ + Eφ, to the letter.
func hamiltonian[T Real](s Scheme, phi []complex128, energy []T) []complex128 {
	at := func(x, y int) complex128 { return phi[(y+s.N)%s.N*s.N+(x+s.N)%s.N] }
	out := make([]complex128, len(phi))
	for k := range out {
		x, y := k%s.N, k/s.N
		laplacian := (at(x-1, y) + at(x+1, y) + at(x, y-1) + at(x, y+1) - 4*phi[k]) / complex(s.Spacing*s.Spacing, 0)
		out[k] = -laplacian + complex(float64(energy[k]), 0)*phi[k]
	}
	return out
}

func complexes[T Real](parts []T) []complex128 {
	values := make([]complex128, len(parts)/2)
	for k := range values {
		values[k] = complex(float64(parts[2*k]), float64(parts[2*k+1]))
	}
	return values
}

func randomWave[T Real](n int) (phi, energy []T) {
	numbers := make([]T, 3*n*n)
	scatter(1, numbers)
	return numbers[n*n:], numbers[:n*n]
}

func checkSteps[T Real](t *testing.T, kind backend.Kind, tolerance float64) {
	run, one := testkit.StartFor(t, kind), testkit.StartFor(t, backend.CPU)
	for _, n := range []int{1, 2, 3, 5, 6, 33, 130} {
		s := Scheme{N: n, Spacing: 0.7, Step: 0.002, Steps: 7}
		first, energy := randomWave[T](n)
		want := complexes(first)
		for range s.Steps {
			for k, h := range hamiltonian(s, want, energy) {
				want[k] -= complex(0, s.Step) * h
			}
		}
		onOne := slices.Clone(first)
		wantNorm := value(Schroedinger(one, s, onOne, energy))
		for k, got := range complexes(onOne) {
			if !(cmplx.Abs(got-want[k]) <= tolerance) {
				t.Fatalf("side %d, cell %d: %v, want %v", n, k, got, want[k])
			}
		}
		launched := shapes
		if run.Card() != nil {
			launched = shapesFor(run.Card())
		}
		for _, shape := range launched {
			phi := slices.Clone(first)
			if got := value(evolve(run, s, phi, energy, shape)); got != wantNorm || !slices.Equal(phi, onOne) {
				t.Fatalf("side %d, shape %v: the bits differ from cpu's", n, shape)
			}
		}
	}
}

func TestSchroedinger(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		checkSteps[float64](t, kind, 1e-14)
		checkSteps[float32](t, kind, 1e-5)
	})
}

func checkVectors[T Real](t *testing.T) {
	const n = 39
	phi, energy := randomWave[T](n)
	for k := range phi { // from ordinary values down past the floor
		phi[k] *= T(math.Pow(float64(weightsOf[T](Defaults.Scheme).floor), float64(k%(2*n))/(1.3*n)))
	}
	w := weightsOf[T](Scheme{Spacing: 0.7, Step: 0.002})
	plain := rows[T]{make([]T, 2*n), phi[:2*n], phi[2*n:][:2*n], phi[4*n:][:2*n], energy[:n]}
	vector := plain
	vector.out = make([]T, 2*n)
	plain.stepCells(1, 1+vector.stepVectors(&w), w)
	if !slices.Equal(plain.out, vector.out) {
		t.Errorf("vectors give\n%v, and plain Go\n%v", vector.out, plain.out)
	}
}

func TestVectorsHaveThePlainBits(t *testing.T) {
	checkVectors[float64](t)
	checkVectors[float32](t)
}

func TestLargeGridOnTheCard(t *testing.T) {
	testkit.NeedGPU(t)
	s := Scheme{N: cardSide, Spacing: 1, Step: 0.001, Steps: 2}
	phi, energy := randomWave[float32](s.N)
	want := slices.Clone(phi)
	value(Schroedinger(testkit.StartFor(t, backend.MCPU), s, want, energy))
	if value(Schroedinger(testkit.StartFor(t, backend.GPU), s, phi, energy)); !slices.Equal(phi, want) {
		t.Error("the bits differ from mcpu's")
	}
}

// After k steps the norm is <φ|(1 + δ²H²)ᵏ|φ>, which is the sum over j of (k choose j) δ²ʲ |Hʲφ|².
func TestKnownNorm(t *testing.T) {
	s := Defaults.Scheme
	parts, energy := make([]float64, 2*s.N*s.N), make([]float64, s.N*s.N)
	particle(testkit.StartFor(t, backend.CPU), s.N, parts, energy)
	phi, want, weight := complexes(parts), 1.0, 1.0
	for j := range int64(4) {
		phi, weight = hamiltonian(s, phi, energy), weight*float64(s.Steps-j)/float64(j+1)*s.Step*s.Step
		for _, v := range phi {
			want += weight * real(v) * real(v)
		}
	}
	if !(math.Abs(want-knownNorm) < 5e-8) {
		t.Errorf("the series gives %.9f", want)
	}
}

func TestBadInput(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		run := testkit.StartFor(t, kind)
		refused := func(sort error, cause string) func(Result, error) {
			return func(_ Result, err error) {
				t.Helper()
				if !errors.Is(err, sort) || !strings.Contains(err.Error(), cause) {
					t.Errorf("got %v, want %v with %q", err, sort, cause)
				}
			}
		}
		refused(fault.ErrInput, "n is -1")(Sieve(run, -1))
		refused(fault.ErrTooLarge, "at most 100000000000000")(Sieve(run, math.MaxInt64))
		refused(fault.ErrTooLarge, "at most 4294967295")(Trial(run, 1<<32))
		refused(fault.ErrInput, "bound from is 1, and has to be above 1")(Trapezoid[float64](run, 1, 5, 10))
		refused(fault.ErrInput, "bound to is NaN")(Trapezoid[float64](run, 2, math.NaN(), 10))
		refused(fault.ErrInput, "which is 1 in float32")(Trapezoid[float32](run, 1+1e-9, 5, 10))
		refused(fault.ErrInput, "which is +Inf in float32")(Trapezoid[float32](run, 2, 1e39, 10))
		refused(fault.ErrInput, "does not fit into float64")(Trapezoid[float64](run, 1+1e-15, 1e308, 1))
		refused(fault.ErrInput, "intervals is 0")(Trapezoid[float64](run, 2, 5, 0))

		phi, energy := randomWave[float32](8)
		before := slices.Clone(phi)
		refused(fault.ErrTooLarge, "side is 1000000")(Schroedinger(run, Scheme{1e6, 1, 0.1, 1}, phi, energy))
		refused(fault.ErrInput, "spacing is 0")(Schroedinger(run, Scheme{8, 0, 0.1, 1}, phi, energy))
		refused(fault.ErrInput, "time step is -1")(Schroedinger(run, Scheme{8, 1, -1, 1}, phi, energy))
		refused(fault.ErrInput, "spacing 1e-25 is too small for float32")(Schroedinger(run, Scheme{8, 1e-25, 1e-30, 1}, phi, energy))
		refused(fault.ErrInput, "time step 1e-60 does not fit into float32")(Schroedinger(run, Scheme{8, 1, 1e-60, 1}, phi, energy))
		refused(fault.ErrInput, "a time step of 0.0079 is safe")(Schroedinger(run, Scheme{8, 1, 0.05, 100}, phi, energy))
		refused(fault.ErrInput, "runs away at the time step 1: it has more than doubled after 256")(Schroedinger(run, Scheme{8, 1, 1, 1e12}, phi, energy))
		if !slices.Equal(phi, before) {
			t.Error("a refused call changed phi")
		}
		value(Schroedinger(run, Scheme{8, 1, 0.0079, 100}, phi, energy))
		energy[3] = float32(math.NaN())
		refused(fault.ErrInput, "not finite")(Schroedinger(run, Scheme{8, 1, 0.001, 1}, phi, energy))
	})
}

// One pass over a grid that fills the memory takes many seconds.
func TestCancelEndsEveryPassOverAGrid(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	run, err := backend.Start(ctx, backend.CPU, 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	s := Scheme{N: 600, Spacing: 1, Step: 0.1, Steps: 1} // several pieces
	phi, energy, want := make([]float32, 2*s.N*s.N), make([]float32, s.N*s.N), make([]float32, s.N*s.N)
	particle(run, s.N, phi, energy)
	if scatter(1, want); !slices.Equal(energy, want) || norm(run, phi) != 1 {
		t.Error("the pieces do not make the whole")
	}
	cancel()
	clear(energy)
	if particle(run, s.N, phi, energy); energy[0] != 0 {
		t.Error("it filled the grid")
	}
	phi[len(phi)-1] = float32(math.NaN())
	if _, err := Schroedinger(run, s, phi, energy); !errors.Is(err, context.Canceled) {
		t.Errorf("it read the grid: %v", err)
	}
}

func TestCancelEndsEndlessWork(t *testing.T) {
	endless := Parameters{1e13, math.MaxUint32, 2, 3, largestCount, Scheme{64, 1, 1e-12, largestCount}, 0}
	tasks, err := endless.tasks(nil)
	if err != nil {
		t.Fatal(err)
	}
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.StartFor(t, kind) // the card's start-up would be the first progress
		for _, task := range tasks {
			ctx, cancel := context.WithCancel(t.Context())
			run, err := backend.Start(ctx, kind, 0, func(backend.Progress) { cancel() })
			if err != nil {
				t.Fatal(err)
			}
			if _, err := task.do(run); !errors.Is(err, context.Canceled) {
				t.Errorf("%s: %v", task.name, err)
			}
			run.Close()
			cancel()
		}
	})
}
