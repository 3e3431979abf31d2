package calibrate

import (
	"context"
	"errors"
	"math"
	"testing"
	"time"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

func TestDefaultsGiveTheKnownValues(t *testing.T) {
	for _, kind := range []backend.Kind{backend.CPU, backend.GPU} {
		t.Run(string(kind), func(t *testing.T) {
			if kind == backend.GPU {
				testkit.NeedGPU(t)
			}
			r, err := Run(t.Context(), solve.Options{Backends: []backend.Kind{kind}}, Workloads, Defaults, nil)
			if err != nil {
				t.Fatal(err)
			}
			// The same on every back end and processor.
			want := []float64{50_847_534, 78_498, 78_626.50400435425, 78_626.515625, 1.0018878499997677, 1.0018861039797233}
			for k, row := range r.Workloads {
				if row.Value != want[k] || row.Expected == nil || !row.OK || (row.Loss != nil) != (row.Precision == "float32") {
					t.Errorf("%+v, want %v", row, want[k])
				}
			}
			if len(r.Workloads) != len(want) || !r.OK || (r.GPUStartSeconds > 0) != (kind == backend.GPU) {
				t.Errorf("%+v", r)
			}
		})
	}
}

func quickCalibration(ctx context.Context) *calibration {
	return &calibration{ctx: ctx, began: time.Now(), Report: Report{OK: true, Backends: []backend.Kind{backend.CPU, backend.MCPU}}}
}

func TestWrongValuesAreMarked(t *testing.T) {
	for name, wrong := range map[string]task{
		"off the known value": {known: 5, tolerance: 0.5, do: func(*backend.Run) (Result, error) { return Result{Value: 6}, nil }},
		"not a number":        {known: 5, do: func(*backend.Run) (Result, error) { return Result{Value: math.NaN()}, nil }},
		"unequal":             {do: func(run *backend.Run) (Result, error) { return Result{Value: float64(len(run.Host()))}, nil }},
	} {
		c := quickCalibration(t.Context())
		if err := errors.Join(c.measureTask(wrong, backend.CPU), c.measureTask(wrong, backend.MCPU)); err != nil || c.OK || c.Workloads[1].OK {
			t.Errorf("%s: %v, %+v", name, err, c.Report)
		}
	}
}

func TestAmdahlFit(t *testing.T) {
	s := Scaling{Points: []ScalingPoint{{Threads: 1, Seconds: 10}, {Threads: 2, Seconds: 6}, {Threads: 8, Seconds: 3}}} // 2 s + 8 s / threads
	if s.fit(); math.Abs(s.SerialShare-0.2) > 1e-12 || math.Abs(s.Points[2].Amdahl-s.Points[2].SpeedUp) > 1e-12 {
		t.Errorf("%+v", s)
	}
}

func TestWinsMustLast(t *testing.T) {
	size := func(places int, cpu, mcpu, gpu float64) Size {
		return Size{places, map[backend.Kind]float64{backend.CPU: cpu, backend.MCPU: mcpu, backend.GPU: gpu}}
	}
	x := Crossover{Sizes: []Size{size(10, 1, 0.5, 9), size(20, 4, 3.9, 9), size(40, 16, 8, 9), size(80, 64, 32, 10)}}
	delete(x.Sizes[3].Seconds, backend.CPU)
	x.judge([]backend.Kind{backend.CPU, backend.MCPU, backend.GPU}, 25)
	if *x.WinsFrom["mcpu"] != 40 || *x.WinsFrom["gpu"] != 80 || x.WinsFrom["gpu_cold"] != nil {
		t.Errorf("%v", x.WinsFrom)
	}
}

func TestEveryStepAnswersACancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c := quickCalibration(ctx)
	c.Threads = 2
	for _, steps := range [][]func() error{c.scalingSteps(), c.bandwidthSteps(), c.crossoverSteps(Defaults.PlannedSeconds)} {
		for _, step := range steps {
			if err := step(); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		}
	}
}
