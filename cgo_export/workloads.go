package main

// #include "const_types.h"
import "C"

import (
	"cmp"
	"math"

	"geotour/backend"
	"geotour/cgo_export/internal/job"
	"geotour/internal/app/calibrate"
)

// A core's rough seconds for a unit of each workload.
const secondsToSieve, secondsToDivide, secondsForPoint, secondsForCell = 0.3e-9, 0.1e-9, 10e-9, 2e-9

// workloadCall is the arguments that all workloads share.
type workloadCall struct {
	options     *C.const_char
	seconds     *C.double
	message     *C.char
	messageSize C.int64_t
}

func runWorkload[T C.int64_t | C.double](
	c workloadCall, value *T, coreSeconds float64, work func(*backend.Run) (calibrate.Result, error),
) C.int32_t {
	err := guard(func() error {
		if c.messageSize < 0 {
			return job.BadCall("error_size is negative")
		}
		result, err := job.Workload(C.GoString(c.options), coreSeconds, work)
		if err == nil {
			putOptional(value, T(result.Value))
			putOptional(c.seconds, C.double(result.Seconds))
		}
		return err
	})
	putMessage(err, c.message, c.messageSize, nil)
	return status(err)
}

//export geotour_sieve
func geotour_sieve(
	n C.int64_t, options *C.const_char, count *C.int64_t, seconds *C.double, message *C.char, messageSize C.int64_t,
) C.int32_t {
	return runWorkload(workloadCall{options, seconds, message, messageSize}, count, float64(n)*secondsToSieve,
		func(run *backend.Run) (calibrate.Result, error) { return calibrate.Sieve(run, int64(n)) })
}

//export geotour_trial
func geotour_trial(
	n C.int64_t, options *C.const_char, count *C.int64_t, seconds *C.double, message *C.char, messageSize C.int64_t,
) C.int32_t {
	return runWorkload(workloadCall{options, seconds, message, messageSize}, count,
		math.Pow(float64(n), 1.5)*secondsToDivide,
		func(run *backend.Run) (calibrate.Result, error) { return calibrate.Trial(run, int64(n)) })
}

//export geotour_trapezoid_doubles
func geotour_trapezoid_doubles(
	from, to C.double, intervals C.int64_t, options *C.const_char, value, seconds *C.double, message *C.char,
	messageSize C.int64_t,
) C.int32_t {
	return trapezoid[float64](workloadCall{options, seconds, message, messageSize}, from, to, intervals, value)
}

//export geotour_trapezoid_floats
func geotour_trapezoid_floats(
	from, to C.double, intervals C.int64_t, options *C.const_char, value, seconds *C.double, message *C.char,
	messageSize C.int64_t,
) C.int32_t {
	return trapezoid[float32](workloadCall{options, seconds, message, messageSize}, from, to, intervals, value)
}

func trapezoid[T calibrate.Real](c workloadCall, from, to C.double, intervals C.int64_t, value *C.double) C.int32_t {
	return runWorkload(c, value, float64(intervals)*secondsForPoint, func(run *backend.Run) (calibrate.Result, error) {
		return calibrate.Trapezoid[T](run, float64(from), float64(to), int64(intervals))
	})
}

//export geotour_schroedinger_doubles
func geotour_schroedinger_doubles(
	n C.int64_t, phi *C.double, energy *C.const_double, spacing, timeStep C.double, steps C.int64_t,
	options *C.const_char, norm, seconds *C.double, message *C.char, messageSize C.int64_t,
) C.int32_t {
	s := calibrate.Scheme{N: int(n), Spacing: float64(spacing), Step: float64(timeStep), Steps: int64(steps)}
	return schroedinger[float64](workloadCall{options, seconds, message, messageSize}, s, phi, energy, norm)
}

//export geotour_schroedinger_floats
func geotour_schroedinger_floats(
	n C.int64_t, phi *C.float, energy *C.const_float, spacing, timeStep C.double, steps C.int64_t,
	options *C.const_char, norm, seconds *C.double, message *C.char, messageSize C.int64_t,
) C.int32_t {
	s := calibrate.Scheme{N: int(n), Spacing: float64(spacing), Step: float64(timeStep), Steps: int64(steps)}
	return schroedinger[float32](workloadCall{options, seconds, message, messageSize}, s, phi, energy, norm)
}

func schroedinger[T calibrate.Real, Phi, Energy any](
	c workloadCall, s calibrate.Scheme, phi *Phi, energy *Energy, norm *C.double,
) C.int32_t {
	cells := C.int64_t(s.N * s.N)
	coreSeconds := float64(cells) * float64(s.Steps) * secondsForCell
	return runWorkload(c, norm, coreSeconds, func(run *backend.Run) (calibrate.Result, error) {
		parts, errPhi := view[T]("phi", phi, 2*cells)
		energies, errEnergy := view[T]("energy", energy, cells)
		if err := cmp.Or(s.Check(), errPhi, errEnergy); err != nil {
			return calibrate.Result{}, err
		}
		return calibrate.Schroedinger(run, s, parts, energies)
	})
}
