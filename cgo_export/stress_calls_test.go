//go:build linux

package main

import (
	"bytes"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"

	"geotour/cgo_export/internal/ctest"
)

// These say what else than its good value an argument may be. Any other pointer must not be null, and any other
// int neither negative nor huge.
type (
	optional  struct{ value any } // may be null
	unlimited int                 // may be huge
	forLater  int                 // is checked by the next start
	// out is a buffer with sentinels, of which a good call may write so many bytes.
	out int
	// room is the size of the buffer before it, and one less is too little.
	room int
	// cutTo is the size of a buffer for a message.
	cutTo int
)

const sentinel = 0xa5

// state is where a job stands.
type state int

const (
	noJob state = iota // for a function without one
	fresh
	busy
	failed
	solved
	measured // with a matrix
)

var fourX, fourY = []float64{0, 3, 0, 3}, []float64{0, 4, 4, 0}

func jobThatIs(t *testing.T, s state) handle {
	h := create()
	t.Cleanup(func() { h.free() })
	c(geotour_set_points, h, "stops", 4, fourX, fourY, nil)
	c(geotour_set_decoder, h, ctest.Decoder(), nil)
	if run, isRun := map[state][2]string{
		busy: {"evolve", "--keys 1 --seconds 9999"}, failed: {"solve", "--depot nowhere"}, solved: {"solve", "--method savings"}, measured: {"matrix", ""},
	}[s]; isRun {
		c(geotour_set_flags, h, run[1]+" --metric plane --backend cpu")
		if c(geotour_start, h, run[0]); s != busy {
			h.wait(-1)
		}
	}
	return h
}

// goodCall has the arguments that follow the handle, if there is one.
type goodCall struct {
	function any
	needs    state
	args     []any
}

func goodCalls(t *testing.T) []goodCall {
	flags, value, message := optional{"--backend cpu"}, optional{out(8)}, []any{optional{out(30)}, cutTo(30)}
	results := append([]any{flags, value, value}, message...)
	line := wkb.MustMarshal(orb.LineString{{0, 0}, {1, 1}})
	lengthOf := func(function any, args ...any) (length int) {
		c(function, append(args, nil, 0, &length)...)
		return length
	}
	optionsSize, lineSize := lengthOf(geotour_describe, "options")+1, lengthOf(geotour_get_bytes, jobThatIs(t, solved), "routes", "line", 0)
	return []goodCall{
		{geotour_tour, noJob, append([]any{4, fourX, fourY, flags, out(16), value}, message...)},
		{geotour_matrix, noJob, append([]any{4, fourX, fourY, flags, out(128)}, message...)},
		{geotour_sieve, noJob, append([]any{100}, results...)},
		{geotour_trial, noJob, append([]any{100}, results...)},
		{geotour_trapezoid_doubles, noJob, append([]any{2.0, 9.0, 10}, results...)},
		{geotour_trapezoid_floats, noJob, append([]any{2.0, 9.0, 10}, results...)},
		{geotour_schroedinger_doubles, noJob, append([]any{4, make([]float64, 32), make([]float64, 16), 1.0, 1e-4, 2}, results...)},
		{geotour_schroedinger_floats, noJob, append([]any{4, make([]float32, 32), make([]float32, 16), 1.0, 1e-4, 2}, results...)},
		{geotour_describe, noJob, []any{"options", out(optionsSize), room(optionsSize), value}},
		{geotour_id_column, noJob, []any{2, []*byte{nil, new(byte)}, value}},
		{geotour_create, noJob, []any{out(8)}},
		{geotour_free, fresh, nil},
		{geotour_cancel, fresh, nil},
		{geotour_error, fresh, []any{out(30), cutTo(30), value}},
		{geotour_set_points, fresh, []any{"stops", 4, fourX, fourY, optional{make([]int8, 4)}}},
		{geotour_set_shapes, fresh, []any{"avoid", 1, []int64{4}, 4, fourX, fourY}},
		{geotour_set_wkb, fresh, []any{"roads", 1, []int{len(line)}, len(line), line}},
		{geotour_set_numbers, fresh, []any{"stops", "demand", 4, fourX}},
		{geotour_set_numbers, fresh, []any{"costs", "cost", 4, fourX}},
		{geotour_set_texts, fresh, []any{"stops", "id", 2, []*byte{nil, new(byte)}}},
		{geotour_set_texts, fresh, []any{"costs", "from", 2, []*byte{nil, new(byte)}}},
		{geotour_set_array, fresh, []any{"costs", 2, 2, fourX}},
		{geotour_set_array, fresh, []any{"known", 2, 2, fourX}},
		{geotour_set_file, fresh, []any{"stops", optional{"stops.csv"}}},
		{geotour_set_decoder, fresh, []any{optional{ctest.Decoder()}, optional{fourX}}},
		{geotour_set_gpu_decoder, fresh, []any{optional{".version"}, 8, fourX, forLater(16)}},
		{geotour_set_option, fresh, []any{"seed", optional{"2"}}},
		{geotour_set_flags, fresh, []any{flags}},
		{geotour_clear, fresh, []any{"stops"}},
		{geotour_start, fresh, []any{"matrix"}},
		{geotour_wait, solved, []any{1.0, value}},
		{geotour_start_write, solved, []any{t.TempDir() + "/plan.csv", optional{""}}},
		{geotour_start_fill_doubles, measured, []any{1, 2, false, out(64), room(8)}},
		{geotour_start_fill_floats, measured, []any{1, 2, true, out(32), room(8)}},
		{geotour_start_rows, measured, []any{1, 2}},
		{geotour_get_count, solved, []any{"stops", out(8)}},
		{geotour_get_integers, solved, []any{"stops", "row", out(40), room(5)}},
		{geotour_get_numbers, solved, []any{"stops", "leg", out(40), room(5)}},
		{geotour_get_text, solved, []any{"summary", "metric", 0, out(6), room(6), value}},
		{geotour_get_texts, solved, []any{"summary", "metric", out(6), room(6), value}},
		{geotour_get_bytes, solved, []any{"routes", "line", 0, out(lineSize), room(lineSize), value}},
		{geotour_get_document, solved, []any{"json", out(9999), unlimited(9999), value}},
	}
}

func (g goodCall) name() string {
	name := runtime.FuncForPC(reflect.ValueOf(g.function).Pointer()).Name()
	return name[strings.LastIndex(name, ".")+1:]
}

// with makes the call with one argument changed, or none for -1, and checks what it writes.
func (g goodCall) with(t *testing.T, h handle, changed int, value any) int {
	t.Helper()
	args, buffers := slices.Clone(g.args), map[int][]byte{}
	if changed >= 0 {
		args[changed] = value
	}
	for k, arg := range args {
		if o, isOptional := arg.(optional); isOptional {
			arg = o.value
		}
		switch args[k] = arg; arg := arg.(type) {
		case bool:
			args[k] = map[bool]int{true: 1}[arg]
		case out:
			buffers[k] = bytes.Repeat([]byte{sentinel}, int(arg)+64)
			args[k] = buffers[k]
		}
	}
	call := args
	if g.needs != noJob {
		call = append([]any{h}, args...)
	}
	status := c(g.function, call...)
	if status == 0 && strings.Contains(g.name(), "start") {
		status = h.wait(-1)
	}
	for k, buffer := range buffers {
		written, next := len(buffer)-64, append(args, nil)[k+1]
		if size, isMessage := next.(cutTo); isMessage {
			written = min(written, max(int(size), 0))
		} else if isLength := k == len(args)-1 && k > 0; status != 0 && !isLength {
			written = 0
		}
		if slices.ContainsFunc(buffer[written:], func(b byte) bool { return b != sentinel }) {
			t.Errorf("with %v for argument %d, it writes past byte %d of argument %d", value, changed, written, k)
		}
	}
	return status
}

// changes returns the values that an argument must and must not be refused with.
func changes(arg any) (refused, taken []any) {
	switch arg := arg.(type) {
	case optional:
		return nil, []any{nil}
	case int:
		return []any{-1, math.MinInt64, 1 << 50, 1 << 62, math.MaxInt64}, nil
	case float64:
		return []any{math.NaN()}, nil
	case bool, forLater:
		return nil, nil
	case unlimited:
		return []any{-1, 1}, []any{math.MaxInt64}
	case room:
		return []any{-1, math.MinInt64, 0, arg - 1}, []any{math.MaxInt64}
	case cutTo:
		return []any{cutTo(-1)}, []any{cutTo(0), cutTo(1)}
	case string:
		return []any{nil, "", "\xff?"}, nil
	default:
		return []any{nil}, nil
	}
}

func TestStressBadCallsGiveErrors(t *testing.T) {
	covered := []string{"geotour_version"} // which has no arguments
	for _, g := range goodCalls(t) {
		covered = append(covered, g.name())
		t.Run(g.name(), func(t *testing.T) {
			if h := jobThatIs(t, g.needs); g.with(t, h, -1, nil) != 0 {
				t.Fatalf("the good call fails: %s", h.message())
			}
			g.checkArguments(t)
			if g.needs != noJob {
				g.checkHandles(t)
			}
		})
	}
	slices.Sort(covered)
	if declared := matches(t, "geotour.h", `(geotour_\w+)\(`); !slices.Equal(slices.Compact(covered), declared) {
		t.Errorf("geotour.h declares %v, and goodCalls has %v", declared, covered)
	}
}

func (g goodCall) checkArguments(t *testing.T) {
	for k, arg := range g.args {
		refused, taken := changes(arg)
		for at, value := range append(refused, taken...) {
			if _, isName := arg.(string); isName && value == "\xff?" && k == 1 && strings.Contains(g.name(), "set") {
				continue // a column may have any name
			}
			h := jobThatIs(t, g.needs)
			if status := g.with(t, h, k, value); (status == 0) != (at >= len(refused)) || status == internal {
				t.Errorf("%#v for argument %d gives %s", value, k, describe(status, h))
			}
		}
	}
}

func (g goodCall) checkHandles(t *testing.T) {
	freed := jobThatIs(t, g.needs)
	freed.free()
	for _, h := range []handle{freed, 0, -1, math.MinInt64, math.MaxInt64, freed + 1e6} {
		if status := g.with(t, h, -1, nil); status != badHandle {
			t.Errorf("the handle %d gives status %d", h, status)
		}
	}
	wanted := map[state]int{fresh: 0, busy: 0, failed: 0, solved: 0, measured: 0}
	switch {
	case g.name() == "geotour_start":
		wanted = map[state]int{busy: running}
	case g.needs == measured:
		wanted = map[state]int{fresh: badCall, busy: running, failed: badInput, solved: badCall}
	case g.needs == solved:
		wanted = map[state]int{fresh: badCall, busy: running, failed: badInput}
	}
	for s, want := range wanted {
		h, changed := jobThatIs(t, s), -1
		if g.name() == "geotour_wait" {
			changed = 0 // to a poll
		}
		if status := g.with(t, h, changed, 0.0); status != want {
			t.Errorf("in state %d it gives %s, and not status %d", s, describe(status, h), want)
		}
		h.free()
	}
}
