package brkga_test

import (
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"geotour/backend"
	"geotour/brkga"
	"geotour/internal/testkit"
)

func TestBadSettings(t *testing.T) {
	for words, s := range map[string]brkga.Settings{
		"0.6 and 0.4 leave no room":       {Elite: 0.6, Mutants: 0.4},
		"children in a population of 1":   {Population: 1},
		"children in a population of 3":   {Population: 3, Elite: 0.5, Mutants: 0.3},
		"elite: 20 is not a share":        {Elite: 20},
		"mutants: -0.1 is not a share":    {Mutants: -0.1},
		"inheritance: 1 is not a share":   {Inheritance: 1},
		"inheritance: NaN is not a share": {Inheritance: math.NaN()},
		"population: -5 is negative":      {Population: -5},
		"migrants: 21 are more":           {Migrants: 21},
		"target-cost: NaN":                {Target: new(math.NaN())},
		`"tpu" is none of`:                {Backend: "tpu"},
	} {
		_, err := brkga.Solve(t.Context(), waiting(5), s)
		wantError(t, err, brkga.ErrInput, words)
	}
}

func TestBadProblems(t *testing.T) {
	decode := waiting(2).Decode
	for words, p := range map[string]brkga.Problem{
		"one key at least":           {Decode: decode},
		"there is no decoder":        {Keys: 2},
		"needs a CUDA decoder":       {Keys: 2, Decode: decode},
		"is not PTX text":            {Keys: 2, Kernel: &brkga.Kernel{PTX: "__device__ int f();"}},
		"scratch of -1 bytes":        {Keys: 2, Kernel: &brkga.Kernel{PTX: faultyPTX, Scratch: -1}},
		"solution 2 has 1 keys":      {Keys: 2, Decode: decode, Known: [][]float32{{0, 0}, {0}}},
		"solution 1: key 2 is 1":     {Keys: 2, Decode: decode, Known: [][]float32{{0, 1}}},
		"101 known solutions, and o": {Keys: 2, Decode: decode, Known: make([][]float32, 101)},
	} {
		_, err := brkga.Solve(t.Context(), p, brkga.Settings{Backend: backend.GPU})
		wantError(t, err, brkga.ErrInput, words)
	}
	_, err := brkga.Solve(t.Context(), brkga.Problem{Keys: 2, Kernel: waiting(2).Kernel}, brkga.Settings{Backend: backend.CPU})
	wantError(t, err, brkga.ErrInput, "needs a decoder for the host")
}

func TestFailuresLeaveTheEngineUsable(t *testing.T) {
	short := brkga.Settings{Generations: 3}
	want := solved(t, backend.CPU, faulty(8, behave), short)
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		refused := func(p brkga.Problem, population int, sort error, words string) {
			t.Helper()
			_, err := brkga.Solve(t.Context(), p, brkga.Settings{Backend: kind, Population: population, Populations: 2, Cards: []int{0, 0}})
			wantError(t, err, sort, words)
			wantSame(t, solved(t, kind, faulty(8, behave), short), want)
		}
		refused(faulty(8, fail), 0, brkga.ErrInput, "in generation 0 the decoder fails: status -7")
		refused(faulty(8, returnNaN), 0, brkga.ErrInput, "in generation 0 the decoder returns NaN")
		refused(faulty(8, forgetCost), 0, brkga.ErrInput, "returns NaN")
		refused(faulty(100_000, behave), 100_000_000, brkga.ErrTooLarge, "with 100000 keys each needs")
		refused(faulty(8, behave), math.MaxInt, brkga.ErrTooLarge, "too many for memory")
		if kind != backend.GPU {
			refused(faulty(8, writeToNull), 0, brkga.ErrInput, "the decoder panics: runtime error: invalid memory address")
			return
		}
		for _, c := range [][2]string{
			{faultyPTX[:len(faultyPTX)/2], "the driver refuses the PTX"},
			{strings.Replace(faultyPTX, "ret;", "nonsense;", 1), "nonsense"},
			{strings.Replace(faultyPTX, ".version 8.", ".version 99.", 1), "the driver refuses the PTX"},
			{strings.ReplaceAll(faultyPTX, "geotour_decode_", "other_"), "holds no decoder"},
		} {
			refused(brkga.Problem{Keys: 8, Kernel: &brkga.Kernel{PTX: c[0]}}, 0, brkga.ErrInput, c[1])
		}
	})
}

// A crash spoils the card for the whole process, so this test runs in one of its own.
func TestACrashOnTheCardLeavesTheHostUsable(t *testing.T) {
	testkit.NeedCUDA(t)
	const child = "GEOTOUR_TEST_CRASH"
	if os.Getenv(child) == "" {
		command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		command.Env = append(os.Environ(), child+"=1")
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	s := brkga.Settings{Backend: backend.GPU, Population: 20_000, Generations: 1}
	_, err := brkga.Solve(t.Context(), faulty(8, writeToNull), s)
	wantError(t, err, brkga.ErrGPU, "if the decoder crashed")
	_, err = brkga.Solve(t.Context(), faulty(8, behave), s)
	wantError(t, err, brkga.ErrGPU, "IllegalAddress")
	result := solved(t, backend.Auto, faulty(8, behave), s)
	if wantSame(t, result, solved(t, backend.CPU, faulty(8, behave), s)); result.Backend != backend.MCPU || len(result.Warnings) != 1 {
		t.Errorf("auto ran on %s and warns %q", result.Backend, result.Warnings)
	}
}
