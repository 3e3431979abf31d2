package main

import (
	_ "embed"
	"encoding/json"
	"flag"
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
	command := exec.CommandContext(ctx, *python, append([]string{"-c", peersScript, name}, args...)...)
	// Where these are set for the sake of old builds, they slow a current numpy.
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "OPENBLAS_")
	})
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

var qgisPython = flag.String("qgis-python", "/usr/bin/python3",
	"Python that has QGIS; scripts/conda-qgis.sh is that of QGIS 3.44")

//go:embed plugin_qgis.py
var pluginScript string

var pluginBenchmarks = []benchmark{{"plugin-share", pluginBesideCopy}}

func pluginBesideCopy() {
	type seconds struct{ Copy, Share float64 }
	var results struct {
		Version            string
		Memory, GeoPackage seconds
	}
	if !withPlugin("85,836 airports", pluginScript, dataFile(worldFile), &results) {
		return
	}
	show := func(layers string, s seconds) {
		row("85,836 airports, "+layers+", QGIS "+results.Version,
			"%s  %.2f times a bare copy of %.2f s (target 2 at most)",
			duration(s.Share), s.Share/s.Copy, s.Copy)
	}
	show("in memory", results.Memory)
	show("GeoPackage", results.GeoPackage)
}

// withPlugin runs a script that loads the plugin, on a scratch folder and an argument, and reads the JSON that it
// prints. Without QGIS it says so and returns false.
func withPlugin(what, script, argument string, results any) bool {
	if os.Getenv("GEOTOUR_LIBRARY") == "" ||
		exec.CommandContext(ctx, *qgisPython, "-c", "import qgis.core").Run() != nil {
		row(what, "left out: it needs QGIS in %s, and GEOTOUR_LIBRARY", *qgisPython)
		return false
	}
	inScratchFolder(func(folder string) {
		command := exec.CommandContext(ctx, *qgisPython, "-c", script, folder, argument)
		command.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen",
			"QGIS_CUSTOM_CONFIG_PATH="+folder, "PYTHONPATH=qgis_plugin:bench")
		command.Stderr = os.Stderr
		must(0, json.Unmarshal(must(command.Output()), results))
	})
	return true
}
