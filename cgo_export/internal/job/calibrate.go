package job

import (
	"cmp"
	"context"
	"errors"
	"io"
	"reflect"

	"geotour/backend"
	"geotour/gpu"
	"geotour/internal/app/calibrate"
	"geotour/internal/app/report"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

func runCalibrate(ctx context.Context, p *problem, progress func(backend.Progress)) (*outcome, error) {
	r, err := calibrate.Run(ctx, p.options, nil, calibrate.Defaults, progress)
	if err != nil {
		return nil, err
	}
	var findings []string
	for _, x := range r.Crossovers {
		for _, sentence := range report.Wins(x) {
			findings = append(findings, x.Job+": "+sentence)
		}
	}
	o := newOutcome(r, tables{
		"workloads": workloadsTable(r.Workloads),
		"findings":  textTable("text", findings),
		"warnings":  textTable("text", r.Warnings),
	})
	o.addDocument("html", func(w io.Writer) error { return report.WriteCalibration(w, r) })
	return o, nil
}

func workloadsTable(rows []calibrate.Row) *Table {
	return tableOf(rows, "name backend precision value seconds speed_up ok", nil)
}

// Workload runs one that takes a core about so many seconds, on the back end that the flags name. Left to
// itself it takes the card for work that is worth its start-up, and all cores if the card cannot do it.
func Workload(
	flags string, coreSeconds float64, work func(*backend.Run) (calibrate.Result, error),
) (calibrate.Result, error) {
	var options solve.Options
	if err := options.SetFlags(flags); err != nil {
		return calibrate.Result{}, err
	}
	taken := solve.Options{Backend: options.Backend, Threads: options.Threads, Device: options.Device}
	if !reflect.DeepEqual(options, taken) {
		return calibrate.Result{}, fault.Input("a workload takes only the options backend, device and threads")
	}
	ctx := options.WithDevice(context.Background())
	on := func(kind backend.Kind) (calibrate.Result, error) {
		run, err := backend.Start(ctx, kind, options.Threads, nil)
		if err != nil {
			return calibrate.Result{}, err
		}
		defer run.Close()
		if err := calibrate.CheckDevice(run); err != nil {
			return calibrate.Result{}, err
		}
		return work(run)
	}
	if cmp.Or(options.Backend, backend.Auto) != backend.Auto {
		return on(options.Backend)
	}
	worthTheCard := 0.5 // seconds on the host
	if gpu.Started() {
		worthTheCard = 0.01
	}
	if coreSeconds/float64(min(cmp.Or(options.Threads, backend.Cores()), backend.Cores())) > worthTheCard &&
		hasCUDA(ctx) {
		if result, err := on(backend.GPU); !errors.Is(err, fault.ErrGPU) && !errors.Is(err, fault.ErrTooLarge) {
			return result, err
		}
	}
	return on(backend.MCPU)
}

// hasCUDA reports whether the chosen device is one whose speed at the workloads need not be measured first.
func hasCUDA(ctx context.Context) bool {
	device, err := gpu.Chosen(ctx)
	return err == nil && device.API == gpu.CUDA
}
