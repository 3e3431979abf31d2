//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"geotour/cgo_export/internal/job"
	"geotour/internal/fault"
)

// The stress tests call the exported functions themselves, from Go. Each crossing from C counts as a
// synchronisation for the race detector, and would hide races from it.

// long is set by `make stress`.
var long = os.Getenv("GEOTOUR_STRESS") != ""

func scaled[T any](quick, inLong T) T {
	if long {
		return inLong
	}
	return quick
}

var (
	badInput, tooLarge, noGPU = int(status(fault.ErrInput)), int(status(fault.ErrTooLarge)), int(status(fault.ErrGPU))
	cancelled, running        = int(status(context.Canceled)), int(status(job.ErrRunning))
	badCall, badHandle        = int(status(job.ErrBadCall)), int(status(job.ErrBadHandle))
	shortBuffer, internal     = int(status(job.ErrShortBuffer)), int(status(errors.ErrUnsupported))
)

// c calls an exported function and returns its status. Texts, slices, pointers and nil become C's pointers.
func c(function any, args ...any) int {
	f, values := reflect.ValueOf(function), make([]reflect.Value, len(args))
	for k, arg := range args {
		if text, isText := arg.(string); isText {
			arg = []byte(text + "\x00")
		}
		switch to := f.Type().In(k); {
		case arg == nil:
			values[k] = reflect.Zero(to)
		case to.Kind() == reflect.Pointer:
			values[k] = reflect.NewAt(to.Elem(), reflect.ValueOf(arg).UnsafePointer()).Convert(to)
		case to.Kind() == reflect.UnsafePointer:
			values[k] = reflect.ValueOf(reflect.ValueOf(arg).UnsafePointer()).Convert(to)
		default:
			values[k] = reflect.ValueOf(arg).Convert(to)
		}
	}
	return int(f.Call(values)[0].Int())
}

// handle is a geotour_job.
type handle int64

func create() (h handle) {
	c(geotour_create, &h)
	return h
}

func (h handle) free() { c(geotour_free, h) }

func (h handle) wait(seconds float64) int { return c(geotour_wait, h, seconds, nil) }

func (h handle) message() string {
	text := make([]byte, 1000)
	c(geotour_error, h, text, len(text), nil)
	return strings.TrimRight(string(text), "\x00")
}

func (h handle) numbers(table, column string) []float64 {
	var rows int64
	c(geotour_get_count, h, table, &rows)
	values := make([]float64, rows)
	if c(geotour_get_numbers, h, table, column, values, rows) != 0 {
		return nil
	}
	return values
}

// text returns the cells of a column, one after the other.
func (h handle) text(table, column string) string {
	var all []byte
	var rows, length int
	c(geotour_get_count, h, table, &rows)
	for row := range rows {
		cell := make([]byte, 1000)
		c(geotour_get_text, h, table, column, row, cell, len(cell), &length)
		all = append(all, cell[:length]...)
	}
	return string(all)
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

// stopwatch returns a function that tells the time since. That is the lesser of the clock's and the processors',
// so that other programs do not count.
func stopwatch() func() time.Duration {
	spent := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	began, before := time.Now(), spent()
	return func() time.Duration { return min(time.Since(began), spent()-before) }
}

// capped prepares a program that runs under a limit such as "-d 500000", or under none.
func capped(t *testing.T, limit string, program ...string) *exec.Cmd {
	if limit != "" { // the cap is on the host, so auto must not find room on a card
		program = append([]string{"sh", "-c", "ulimit " + limit + ` && export CUDA_VISIBLE_DEVICES= && exec "$@"`, "sh"}, program...)
	}
	return exec.CommandContext(t.Context(), program[0], program[1:]...)
}

// inChild reports whether the test has a process of its own. If not, it runs the test in one.
func inChild(t *testing.T, limit string, environment ...string) bool {
	t.Helper()
	if os.Getenv("GEOTOUR_CHILD") == t.Name() {
		return true
	}
	child := capped(t, limit, os.Args[0], "-test.v", "-test.run", "^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	child.Env = append(child.Environ(), append(environment, "GEOTOUR_CHILD="+t.Name())...)
	output, err := child.CombinedOutput()
	if t.Logf("%.6000s", output); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Errorf("the child process fails: %v", err)
	}
	return false
}

// command returns the program that GEOTOUR_COMMAND names, or else builds one.
func command(t *testing.T) string {
	if path := os.Getenv("GEOTOUR_COMMAND"); path != "" {
		return path
	}
	return made("geotour", func(path string) { run(t, "go", "build", "-buildvcs=false", "-o", path, "../cmd/geotour") })
}

func describe(status int, h handle) string { return fmt.Sprintf("status %d: %s", status, h.message()) }
