package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"geotour/backend"
)

const (
	barSteps = 1000
	barWidth = 25 // characters
	// Work that ends within barDelay shows no bar.
	barDelay = 200 * time.Millisecond
)

// progressBar shows how far a job has come. The nil bar shows nothing.
type progressBar struct {
	terminal io.Writer
	from     time.Time
	bar      *progressbar.ProgressBar // nil while hidden
}

// newProgressBar returns nil unless the stream is a terminal.
func newProgressBar(stream io.Writer) *progressBar {
	if file, ok := stream.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return &progressBar{terminal: stream, from: time.Now().Add(barDelay)}
}

func (p *progressBar) show(progress backend.Progress) {
	if p == nil || time.Now().Before(p.from) {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionSetWidth(barWidth), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false))
	}
	cost := ""
	if progress.HasCost {
		cost = fmt.Sprintf("cost %.7g", progress.Cost)
	}
	if progress.Cost >= 1e6 {
		cost = fmt.Sprintf("cost %.0f", progress.Cost)
	}
	p.bar.Describe(fmt.Sprintf("%-4s %-18s %-18s", progress.Backend, progress.Stage, cost+" "+progress.CostUnit))
	// A full bar would stop drawing, and a terminal that fails is no reason to stop the work.
	_ = p.bar.Set(min(int(progress.Fraction*barSteps), barSteps-1))
}

func (p *progressBar) clear() {
	if p != nil && p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

// during runs work that cannot say how far it has come, and shows how long it has taken.
func (p *progressBar) during(what string, work func()) {
	if p == nil {
		work()
		return
	}
	done := make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		began, width := time.Now(), 0
		for {
			select {
			case <-time.After(barDelay):
				width, _ = fmt.Fprintf(p.terminal, "\r%s, %.0f s", what, time.Since(began).Seconds())
			case <-done:
				if width > 0 {
					fmt.Fprintf(p.terminal, "\r%*s\r", width, "")
				}
				return
			}
		}
	})
	work()
	close(done)
	ticking.Wait()
}
