package brkga

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"geotour/backend"
	"geotour/gpu"
	"geotour/internal/fault"
)

// spread shares the populations out among workers on cards. As random numbers depend on the population and
// not on the worker, the sharing changes no result.
type spread struct {
	populations int
	workers     []*worker
	warnings    []string
}

// worker runs calls on the thread of its card's session.
type worker struct {
	session *gpu.Session
	device  *device
	calls   chan func() error // nil for the run's own session, whose thread is the caller's
	errs    chan error
}

func spreadOverDevices(run *backend.Run, sh shape, kernel *Kernel, ordinals []int, late func() bool) (*spread, error) {
	s := &spread{populations: sh.populations}
	err := s.hire(run, ordinals)
	if err == nil {
		err = s.each(func(k int, w *worker) (err error) {
			first, part := k*sh.populations/len(s.workers), sh
			part.populations = (k+1)*sh.populations/len(s.workers) - first
			w.device, err = newDevice(w.session, part, first, kernel, late)
			return err
		})
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// hire opens the cards, no more than there are populations. Unless they were named, it does without those
// that fail to start.
func (s *spread) hire(run *backend.Run, ordinals []int) error {
	own := run.Card().Device()
	if why := own.Shortfall("brkga"); why != "" {
		return fault.GPU("the decoder cannot run on %s: it %s", own.Name, why)
	}
	if len(ordinals) == 0 && run.Card().IsNamed() {
		ordinals = []int{own.Number}
	}
	named := len(ordinals) > 0
	if !named {
		devices, err := gpu.Devices()
		if err != nil {
			return err
		}
		for ordinal := range devices {
			ordinals = append(ordinals, ordinal)
		}
	}
	for k := 0; k < len(ordinals) && len(s.workers) < s.populations; k++ {
		w := &worker{session: run.Card()}
		if k > 0 || ordinals[k] != own.Number {
			w.calls, w.errs = make(chan func() error), make(chan error)
			go w.serve(run.Context(), ordinals[k])
			if err := <-w.errs; err != nil && named {
				return err
			} else if err != nil {
				s.warnings = append(s.warnings, fmt.Sprintf("card %d is left out: %v", ordinals[k], err))
				continue
			}
		}
		s.workers = append(s.workers, w)
	}
	return nil
}

func (w *worker) serve(ctx context.Context, ordinal int) {
	defer close(w.errs)
	var err error
	w.session, err = gpu.Open(ctx, ordinal)
	w.errs <- err
	if err != nil {
		return
	}
	defer w.session.Close()
	for call := range w.calls {
		w.errs <- guarded(call)
	}
}

func guarded(call func() error) (err error) {
	defer fault.Recover(&err)
	return call()
}

// start begins a call, and returns the wait for its end.
func (w *worker) start(call func() error) (wait func() error) {
	if w.calls == nil {
		return func() error { return guarded(call) }
	}
	w.calls <- call
	return func() error { return <-w.errs }
}

// each makes a call on all workers at once.
func (s *spread) each(call func(k int, w *worker) error) (err error) {
	waits := make([]func() error, len(s.workers))
	for k, w := range s.workers {
		waits[k] = w.start(func() error { return call(k, w) })
	}
	for _, wait := range waits {
		err = cmp.Or(err, wait())
	}
	return err
}

func (s *spread) close() {
	for _, w := range s.workers {
		if w.calls != nil {
			close(w.calls)
			<-w.errs
		}
	}
}

func (s *spread) advance(first int64, guests [][][]float32, records []record) (bool, error) {
	steps, wholes := len(records)/s.populations, make([]bool, len(s.workers))
	err := s.each(func(k int, w *worker) (err error) {
		c := w.device
		own := make([]record, steps*c.populations)
		wholes[k], err = c.advance(first, guests[c.firstPopulation:], own)
		for step := range steps {
			copy(records[step*s.populations+c.firstPopulation:], own[step*c.populations:][:c.populations])
		}
		return err
	})
	return !slices.Contains(wholes, false), err
}

func (s *spread) fittest(population, n int) (keys [][]float32, err error) {
	holds := func(w *worker) bool { return population < w.device.firstPopulation+w.device.populations }
	w := s.workers[slices.IndexFunc(s.workers, holds)]
	err = w.start(func() (err error) {
		keys, err = w.device.fittest(population-w.device.firstPopulation, n)
		return err
	})()
	return keys, err
}
