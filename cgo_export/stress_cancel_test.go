//go:build linux

package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// cancelAfter cancels the trip's run after a while. It returns how long the run was left alone, and how long
// it then took to end.
func (r *trip) cancelAfter(t *testing.T, while time.Duration) (ran, delay time.Duration, stage string) {
	t.Helper()
	began := time.Now()
	r.wait(while.Seconds())
	ran, stage = time.Since(began), r.text("progress", "stage")
	since := stopwatch()
	c(geotour_cancel, r.handle)
	status := r.wait(-1)
	if delay = since(); status != 0 && status != cancelled {
		t.Errorf("%s, cancelled after %v in the stage %q: %s", r.name, ran, stage, describe(status, r.handle))
	}
	return ran, delay, stage
}

// cancelAtRandom cancels at the horizon, and then once in each of so many equal parts of the time before.
func (r *trip) cancelAtRandom(t *testing.T, horizon time.Duration, parts int) (worst time.Duration, where string) {
	random, start := rand.New(rand.NewPCG(1, uint64(len(r.line)))), r.start
	for part := -1; part < parts; part++ {
		if status := start(); status != 0 {
			t.Fatal(describe(status, r.handle))
		}
		while := horizon
		if part >= 0 {
			while = time.Duration(float64(horizon) * (float64(part) + random.Float64()) / float64(parts))
		}
		ran, delay, stage := r.cancelAfter(t, while)
		if part < 0 {
			horizon = ran
		}
		if delay >= worst {
			worst, where = delay, stage
		}
		if r.then != "" {
			start = r.goOn
		}
	}
	expectNoScraps(t)
	return worst, where
}

func TestStressARunWorksAfterACancel(t *testing.T) {
	onHostAndCard(t, func(t *testing.T, flags string) {
		for _, e := range smallErrands {
			want, r := e.alone(t), e.on(t, e.flagsFor(flags))
			if r.cancelAtRandom(t, time.Minute, scaled(6, 100)); r.run() != 0 || r.answer() != want {
				t.Errorf("%s then gives %s, and alone %s: %s", e.name, r.answer(), want, r.message())
			}
			r.close()
		}
	})
}

func needLong(t *testing.T) {
	if !long {
		t.Skip("this is timed or slow; `make stress` runs it")
	}
}

func TestStressACancelIsAnsweredWithinASecond(t *testing.T) {
	needLong(t)
	next := smallErrands[0]
	want := next.alone(t)
	onHostAndCard(t, func(t *testing.T, flags string) {
		for _, e := range largeErrands {
			t.Run(e.name, func(t *testing.T) {
				r := e.on(t, e.flagsFor(flags))
				defer r.close()
				worst, stage := r.cancelAtRandom(t, 6*time.Second, 6)
				if t.Logf("the slowest answer takes %.3f s, in the stage %q", worst.Seconds(), stage); worst > time.Second {
					t.Error("that is over a second")
				}
				if _, got := next.do(t, flags); got != want {
					t.Errorf("the next job gives %s, and alone %s", got, want)
				}
			})
		}
	})
}

func TestStressCtrlCEndsTheCommand(t *testing.T) {
	needLong(t)
	random := rand.New(rand.NewPCG(1, 1))
	for _, e := range largeErrands {
		line := words(t, e.line)
		if line[0] == "evolve" {
			continue
		}
		out := t.TempDir()
		if line[0] == "matrix" || e.then != "" {
			line = append(line, "-o", filepath.Join(out, "out"+strings.NewReplacer("fill", ".npy", "rows", ".csv").Replace(e.then)))
		}
		program, said := capped(t, "", append([]string{command(t)}, line...)...), &bytes.Buffer{}
		program.Stderr = said
		must(0, program.Start())
		time.Sleep(time.Duration(200+random.IntN(2500)) * time.Millisecond)
		began := time.Now()
		must(0, program.Process.Signal(os.Interrupt))
		err := program.Wait()
		delay := time.Since(began)
		scraps, _ := filepath.Glob(filepath.Join(out, ".geotour-*"))
		if t.Logf("%s ends after %.3f s", e.name, delay.Seconds()); delay > time.Second || len(scraps) > 0 ||
			err != nil && !strings.HasSuffix(said.String(), "geotour: interrupted\n") {
			t.Errorf("%s: %v, %v\n%s", e.name, err, scraps, said)
		}
	}
}
