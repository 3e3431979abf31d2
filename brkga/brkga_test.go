package brkga_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/brkga"
	"geotour/internal/examples"
	"geotour/internal/testkit"
)

func TestOneSeedGivesOneResult(t *testing.T) {
	maximised := faulty(33, behave)
	maximised.Maximise = true
	seeded := waiting(3)
	seeded.Known = [][]float32{{0.1, 0.2, 0.3}, {0.3, 0.2, 0.1}, {0, 0, 0}}
	for name, c := range map[string]struct {
		brkga.Problem
		brkga.Settings
	}{
		"infinite costs":    {examples.Change{Amount: 131, Values: []int32{100, 25, 10, 2}}.Problem(), brkga.Settings{Generations: 20}},
		"fewest":            {faulty(1, behave), brkga.Settings{Population: 2, Generations: 5}},
		"maximise":          {maximised, brkga.Settings{Population: 129, Generations: 30, Distinct: true, Seed: 7}},
		"known":             {seeded, brkga.Settings{Population: 10, Populations: 2, Stall: 9}},
		"many keys":         {waiting(301), brkga.Settings{Population: 33, Generations: 4}},
		"exchange":          {waiting(20), brkga.Settings{Population: 50, Populations: 3, Exchange: 7, Migrants: 3, Generations: 30, Distinct: true}},
		"one merge":         {faulty(9, behave), brkga.Settings{Population: 1025, Populations: 2, Exchange: 2, Generations: 3, Distinct: true}},
		"several launches":  {waiting(5), brkga.Settings{Population: 21_000, Generations: 1, Elite: 0.1}},
		"shares and target": {waiting(30), brkga.Settings{Population: 64, Elite: 0.1, Mutants: 0.3, Inheritance: 0.55, Target: new(130_000.0)}},
	} {
		t.Run(name, func(t *testing.T) {
			want := solved(t, backend.CPU, c.Problem, c.Settings)
			testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) { wantSame(t, solved(t, kind, c.Problem, c.Settings), want) })
		})
	}
}

// A seed has to give the same result in every release.
func TestSeedsArePinned(t *testing.T) {
	for seed, want := range []float64{83805, 105310} {
		if got := solved(t, backend.CPU, waiting(30), brkga.Settings{Seed: uint64(seed), Generations: 20}).Cost; got != want {
			t.Errorf("seed %d gives %v, want %v", seed, got, want)
		}
	}
}

func TestFewestCoins(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		result := solved(t, kind, examples.Change{Amount: 130, Values: []int32{100, 25, 10, 2, 1}}.Problem(), brkga.Settings{Stall: 20})
		if result.Cost != 4 || result.Backend != kind {
			t.Errorf("%v coins on %s, want 4", result.Cost, result.Backend)
		}
	})
}

func TestWorkersOnOneCard(t *testing.T) {
	testkit.NeedCUDA(t)
	s := brkga.Settings{Population: 40, Populations: 5, Exchange: 3, Generations: 20}
	want := solved(t, backend.CPU, waiting(20), s)
	for _, workers := range []int{1, 2, 3, 5, 7} {
		s.Cards = make([]int, workers)
		got := solved(t, backend.GPU, waiting(20), s)
		if wantSame(t, got, want); got.Cards != min(workers, 5) {
			t.Errorf("%d of %d workers took part", got.Cards, workers)
		}
	}
	s.Cards, s.Backend = []int{0, 0, 99}, backend.GPU
	_, err := brkga.Solve(t.Context(), waiting(20), s)
	wantError(t, err, brkga.ErrGPU, "no device 99")
}

// The decoder sees every newcomer, so it can tell which keys are new and where the others came from.
func TestSharesOfAGeneration(t *testing.T) {
	const keys, size = 400, 200
	var seen [][]float32
	p := brkga.Problem{Keys: keys, Decode: func(_ int, keys []float32) (float64, error) {
		seen = append(seen, slices.Clone(keys))
		return float64(keys[0]), nil
	}}
	result := solved(t, backend.CPU, p, brkga.Settings{Population: size, Elite: 0.1, Mutants: 0.25, Inheritance: 0.6, Generations: 1})
	if len(seen) != size+180 {
		t.Fatalf("%d calls, want one for each at the start and then for all but the 20 elite", len(seen))
	}
	start := seen[:size]
	slices.SortFunc(start, func(a, b []float32) int { return cmp.Compare(a[0], b[0]) })
	if want := (brkga.Statistics{Best: float64(start[0][0]), Median: float64(start[100][0]), Worst: float64(start[199][0])}); result.History[0] != want {
		t.Errorf("statistics %+v, want %+v", result.History[0], want)
	}
	var mutants, fromElite int
	for _, newcomer := range seen[size:] {
		given := make([]int, size) // by rank
		for rank, parent := range start {
			for k, key := range newcomer {
				if key == parent[k] {
					given[rank]++
				}
			}
		}
		if elite, other := slices.Max(given[:20]), slices.Max(given[20:]); elite+other >= keys {
			fromElite += elite
		} else if mutants++; elite+other > 2 {
			t.Fatalf("a newcomer has only %d and %d keys of two parents", elite, other)
		}
	}
	if share := float64(fromElite) / (130 * keys); mutants != 50 || math.Abs(share-0.6) > 0.01 {
		t.Errorf("%d mutants, want 50; %.3f of the keys from the elite, want 0.6", mutants, share)
	}
}

func TestMaximiseMirrorsMinimise(t *testing.T) {
	p, s := faulty(12, behave), brkga.Settings{Generations: 30, Target: new(-160.0)}
	least, decode := solved(t, backend.CPU, p, s), p.Decode
	p.Maximise, s.Target = true, new(160.0)
	p.Decode = func(thread int, keys []float32) (float64, error) {
		cost, err := decode(thread, keys)
		return -cost, err
	}
	if most := solved(t, backend.CPU, p, s); least.Stop != brkga.ByTarget || most.Cost != -least.Cost || !slices.Equal(most.Keys, least.Keys) {
		t.Errorf("the most is %v after %d generations, the least %v after %d", most.Cost, most.Generations, least.Cost, least.Generations)
	}
}

func TestStops(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		p, base := waiting(12), brkga.Settings{Population: 30, Backend: kind}
		with := func(change func(*brkga.Settings)) *brkga.Result {
			s := base
			change(&s)
			return solved(t, kind, p, s)
		}
		if r := with(func(s *brkga.Settings) { s.Stall = 15 }); r.Stop != brkga.ByStall || r.Generations != r.FoundIn+15 {
			t.Errorf("%s after %d generations, the best in %d", r.Stop, r.Generations, r.FoundIn)
		}
		long := with(func(s *brkga.Settings) { s.Generations = 40 })
		if long.Stop != brkga.ByGenerations || len(long.History) != 41 {
			t.Errorf("%s with %d rows", long.Stop, len(long.History))
		}
		if r := with(func(s *brkga.Settings) { s.Target = &long.Cost }); r.Stop != brkga.ByTarget || r.Generations != long.FoundIn {
			t.Errorf("%s after %d generations, want %d", r.Stop, r.Generations, long.FoundIn)
		}
		if r := with(func(s *brkga.Settings) { s.Deadline = time.Now() }); r.Stop != brkga.ByTime || r.Generations != 0 || math.IsInf(r.Cost, 0) {
			t.Errorf("%s after %d generations at %v", r.Stop, r.Generations, r.Cost)
		}

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		s := base
		s.Generations, s.Observe = math.MaxInt64, func(s brkga.Statistics) {
			if s.Generation == 5 {
				cancel()
			}
		}
		cancelled, err := brkga.Solve(ctx, p, s)
		if err != nil || cancelled.Stop != brkga.ByCancel {
			t.Fatal(cancelled, err)
		}
		wantSame(t, cancelled, with(func(s *brkga.Settings) { s.Generations = cancelled.Generations }))
		if _, err := brkga.Solve(ctx, p, s); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancel before the start gives %v", err)
		}
	})
}

func TestAnUnfinishedGenerationIsDropped(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p, calls := waiting(12), 0
	want := solved(t, backend.CPU, p, brkga.Settings{Population: 5000, Generations: 1})
	decode := p.Decode
	p.Decode = func(thread int, keys []float32) (float64, error) {
		if calls++; calls == 5000+4000+10 {
			cancel()
			return 0, nil
		}
		return decode(thread, keys)
	}
	got, err := brkga.Solve(ctx, p, brkga.Settings{Population: 5000, Backend: backend.CPU})
	if err != nil {
		t.Fatal(err)
	}
	wantSame(t, got, want)
}

// The host works through such a population in several slabs.
func TestAHugePopulationIsDecodedWholeOrCutShort(t *testing.T) {
	const size, elite = 300_000, 150_000
	calls := 0
	p := brkga.Problem{Keys: 1, Decode: func(_ int, keys []float32) (float64, error) { calls++; return float64(keys[0]), nil }}
	s := brkga.Settings{Population: size, Elite: 0.5, Generations: 1}
	if result := solved(t, backend.CPU, p, s); calls != 2*size-elite || result.History[1].Worst >= 1 || result.Cost != float64(result.Keys[0]) {
		t.Errorf("%d calls, %+v", calls, result)
	}
	calls, s.Deadline = 0, time.Now()
	if result := solved(t, backend.CPU, p, s); calls != 1 || !math.IsInf(result.History[0].Median, 1) || result.Cost != float64(result.Keys[0]) {
		t.Errorf("when late: %d calls, %+v", calls, result)
	}
}

func TestAKnownSolutionTravelsRoundTheRing(t *testing.T) {
	needle := []float32{0.125, 0.25}
	p := brkga.Problem{Keys: 2, Known: [][]float32{needle}, Decode: func(_ int, keys []float32) (float64, error) {
		if slices.Equal(keys, needle) {
			return 0, nil
		}
		return 1, nil
	}}
	for _, s := range solved(t, backend.MCPU, p, brkga.Settings{Populations: 4, Exchange: 3, Generations: 10}).History {
		if arrived := s.Generation >= int64(3*s.Population); arrived != (s.Best == 0) {
			t.Errorf("%+v", s)
		}
	}
}

func TestDistinctKeepsCopiesOut(t *testing.T) {
	for _, distinct := range []bool{false, true} {
		last := solved(t, backend.CPU, waiting(10), brkga.Settings{Elite: 0.6, Generations: 200, Distinct: distinct}).History[200]
		if (last.Median > last.Best) != distinct {
			t.Errorf("distinct %v: %+v", distinct, last)
		}
	}
}

func TestALongHistoryIsThinned(t *testing.T) {
	p := brkga.Problem{Keys: 1, Decode: func(int, []float32) (float64, error) { return 1, nil }}
	history := solved(t, backend.CPU, p, brkga.Settings{Population: 2, Populations: 1000, Generations: 300}).History
	if last := history[len(history)-1]; len(history) != 151*1000 || last.Generation != 300 || history[1000].Generation != 2 {
		t.Errorf("%d rows, the last %+v", len(history), last)
	}
}

func TestOrderIsAStableSort(t *testing.T) {
	var sorter brkga.Sorter
	testkit.Check(t, 300, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.OneOf(rapid.Float32Range(0, 1), rapid.Float32Range(0.5, 0.5001), rapid.Just[float32](7)), 0, 200).Draw(t, "keys")
		want := make([]int32, len(keys))
		for k := range want {
			want[k] = int32(k)
		}
		slices.SortStableFunc(want, func(a, b int32) int { return cmp.Compare(keys[a], keys[b]) })
		if got := sorter.Order(keys); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
