// Package brkga is a biased random-key genetic algorithm that knows no problem. You write a decoder from
// random keys to a cost, and it runs on one core, all cores or all GPUs. With decoders that agree bit for bit,
// one seed gives one result on each of them.
package brkga

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"geotour/backend"
	"geotour/internal/fault"
)

// The kinds of error that callers can tell apart with errors.Is.
var (
	ErrInput    = fault.ErrInput    // a setting or the decoder needs correcting
	ErrTooLarge = fault.ErrTooLarge // the populations would not fit into memory
	ErrGPU      = fault.ErrGPU      // the GPU was asked for, and is absent or failed
)

// Problem is a decoder and what it is for. It needs Decode, Kernel or both.
type Problem struct {
	Keys     int // of an individual
	Maximise bool
	// Decode serves cpu and mcpu. It gets keys from 0 up to, but without, 1, and may write better ones back,
	// in that range. An infinite cost is allowed. No two calls at once share a thread, which is below backend.Cores().
	Decode func(thread int, keys []float32) (cost float64, err error)
	Kernel *Kernel // serves gpu
	// Known holds the keys of solutions to start from. They are dealt out to the populations in turn.
	Known [][]float32
}

// Kernel is a decoder that was written against geotour_decoder.cuh.
type Kernel struct {
	PTX     string
	Data    []byte // copied to each card, for the decoder to read
	Scratch int    // bytes that each call has to itself
}

// Statistics describe one population after one generation. Generation 0 is the random start.
type Statistics struct {
	Generation          int64
	Population          int
	Best, Median, Worst float64
}

// Stop says what ended a run.
type Stop string

// The reasons to stop. Where several hold at once, the first counts.
const (
	ByTarget      Stop = "target"
	ByStall       Stop = "stall"
	ByGenerations Stop = "generations"
	ByCancel      Stop = "cancel"
	ByTime        Stop = "time"
)

// Result is the best individual of a run, and how it came about.
type Result struct {
	Keys        []float32
	Cost        float64
	FoundIn     int64 // the generation
	Generations int64 // after the start; asking for so many repeats the run
	Stop        Stop
	// History has each population in each generation. Past 262,144 rows it keeps every second generation,
	// then every fourth, and so on.
	History []Statistics

	Backend  backend.Kind
	Threads  int
	Cards    int // how many workers on cards shared the populations
	Warnings []string
}

// Solve evolves keys for a problem. A cancel after the random start gives the best so far, and no error.
func Solve(ctx context.Context, p Problem, s Settings) (result *Result, err error) {
	defer fault.Recover(&err)
	sh, err := newShape(p, s)
	if err != nil {
		return nil, err
	}
	kind := cmp.Or(s.Backend, backend.Auto)
	if kind != backend.Auto {
		return startAndSolve(ctx, kind, p, s)
	}
	const devicePaysFrom = 100_000 // keys in a generation
	if p.Decode != nil && (p.Kernel == nil || sh.individuals()*sh.keys < devicePaysFrom) {
		return startAndSolve(ctx, backend.MCPU, p, s)
	}
	result, trouble := startAndSolve(ctx, backend.GPU, p, s)
	if p.Decode == nil || !errors.Is(trouble, ErrGPU) && !errors.Is(trouble, ErrTooLarge) {
		return result, trouble
	}
	if result, err = startAndSolve(ctx, backend.MCPU, p, s); err == nil {
		result.Warnings = append(result.Warnings, fmt.Sprintf("using mcpu: %v", trouble))
	}
	return result, err
}

func startAndSolve(ctx context.Context, kind backend.Kind, p Problem, s Settings) (*Result, error) {
	if err := p.serves(kind); err != nil {
		return nil, err
	}
	e := &evolution{settings: s}
	run, err := backend.Start(ctx, kind, s.Threads, func(progress backend.Progress) {
		progress.Cost, progress.HasCost = e.result.Cost, e.result.Keys != nil
		if s.Progress != nil {
			s.Progress(progress)
		}
	})
	if err != nil {
		return nil, err
	}
	defer run.Close()
	result, err := e.solveOn(run, p)
	if err == nil {
		result.Warnings = append(result.Warnings, run.Warnings()...)
	}
	return result, err
}

// SolveOn is Solve as a stage of a run, whose back end, threads and progress replace those of the settings.
func SolveOn(run *backend.Run, p Problem, s Settings) (*Result, error) {
	return (&evolution{settings: s}).solveOn(run, p)
}

func (e *evolution) solveOn(run *backend.Run, p Problem) (_ *Result, err error) {
	if p.Decode != nil {
		defer run.Require("the genetic algorithm", "brkga")()
	}
	kind := run.Host()
	if run.Card() != nil {
		kind = backend.GPU
	}
	e.shape, err = newShape(p, e.settings)
	if err = cmp.Or(err, p.serves(kind), run.Err()); err != nil {
		return nil, err
	}
	run.Stage("evolve", kind)
	e.run, e.settings = run, e.settings.withStop()
	e.longest = 1
	e.result.Backend, e.result.Threads = kind, run.Threads()
	if kind == backend.GPU {
		spread, err := spreadOverDevices(run, e.shape, p.Kernel, e.settings.Cards, e.late)
		if err != nil {
			return nil, err
		}
		defer spread.close()
		e.habitat, e.longest = spread, mostSteps
		e.result.Cards, e.result.Warnings = len(spread.workers), spread.warnings
	} else if e.habitat, err = newHost(run, e.shape, p.Decode, e.late); err != nil {
		return nil, err
	}
	return e.evolve(p.Known)
}

func (p Problem) serves(kind backend.Kind) error {
	switch kind {
	case backend.GPU:
		if p.Kernel == nil {
			return fault.Input("the back end gpu needs a CUDA decoder, as PTX")
		}
	case backend.CPU, backend.MCPU:
		if p.Decode == nil {
			return fault.Input("the back end %s needs a decoder for the host; there is only one for the GPU", kind)
		}
	default:
		return fault.Input("option backend: %q is none of auto, cpu, mcpu, gpu", kind)
	}
	return nil
}
