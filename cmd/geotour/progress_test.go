package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"geotour/backend"
)

func TestProgressBarIsForTerminalsOnly(t *testing.T) {
	file, err := os.Create(t.TempDir() + "/log")
	if err != nil {
		t.Fatal(err)
	}
	if newProgressBar(file) != nil || newProgressBar(&bytes.Buffer{}) != nil || file.Close() != nil {
		t.Error("a file got a progress bar")
	}
}

func TestProgressBarClearsItsLine(t *testing.T) {
	var terminal bytes.Buffer
	bar := &progressBar{terminal: &terminal}
	bar.show(backend.Progress{Fraction: 0.5, Stage: "sort", Backend: backend.MCPU})
	expectIn(t, terminal.String(), "mcpu sort", "50%")
	bar.show(backend.Progress{Fraction: 0.6, Cost: 4415.03335, HasCost: true})
	bar.show(backend.Progress{Fraction: 0.7, Cost: 103_261_769, HasCost: true})
	bar.show(backend.Progress{Fraction: 0.8, HasCost: true})
	expectIn(t, terminal.String(), "cost 4415.033 ", "cost 103261769 ", "cost 0 ")
	if bar.clear(); !strings.HasSuffix(terminal.String(), " \r") {
		t.Errorf("got %q", terminal.String())
	}
}
