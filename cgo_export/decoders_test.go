//go:build linux

package main

import (
	"os/exec"
	"strings"
	"testing"

	"geotour/internal/testkit"
)

const coinsOutput = "4 coins\n1 of 100\n3 of 10\n"

func checkDecoders(t *testing.T, library string) {
	t.Run("a crash in C ends the process", func(t *testing.T) {
		command := exec.CommandContext(t.Context(), compile(t, "testdata/decoders.c", library), "crash")
		command.Env = append(command.Environ(), "GOTRACEBACK=none")
		if output, err := command.CombinedOutput(); err == nil || strings.Contains(string(output), "line ") {
			t.Errorf("%v\n%s", err, output)
		}
	})
	t.Run("CUDA", func(t *testing.T) {
		testkit.NeedCUDA(t)
		t.Setenv("COINS_PTX", "../internal/examples/coins.ptx")
		if got := run(t, compile(t, "examples/coins.c", library)); got != coinsOutput {
			t.Errorf("it prints\n%s", got)
		}
	})
}
