package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

//go:embed peers.py
var peersScript string

// peerResult is what a function of peers.py returns.
type peerResult struct {
	Seconds float64 `json:"seconds"`
	Value   float64 `json:"value"`
}

// peer runs a function of peers.py. Without a Python it says so and returns false.
func peer(name string, args ...string) (result peerResult, ran bool) {
	if *python == "" {
		row(name, "left out: no Python with the peers")
		return result, false
	}
	command := exec.CommandContext(context.Background(), *python, append([]string{"-c", peersScript, name}, args...)...)
	// Where these are set for the sake of old builds, they slow a current numpy.
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "OPENBLAS_") })
	command.Stderr = os.Stderr
	return result, must(true, json.Unmarshal(must(command.Output()), &result))
}

// timesPeer says how much faster than a peer a time is, if the peer ran.
func timesPeer(other peerResult, seconds float64, target int) string {
	if other.Seconds == 0 {
		return ""
	}
	return fmt.Sprintf("  %.1f times the peer's speed (target %d)", other.Seconds/seconds, target)
}
