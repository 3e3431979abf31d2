package main

import (
	"context"

	"github.com/dustin/go-humanize"

	"geotour/vrp/solve"
)

var devicesCommand = command{
	name:    "devices",
	summary: "list the cores and GPUs that can be used",
	details: "\nLists what each back end can use on this machine, or why there is no GPU.",
	run:     runDevices,
}

func runDevices(_ context.Context, c *call) error {
	return show(c, solve.Devices(), printDevices)
}

func printDevices(out printer, machine solve.Machine) {
	out.printf("cpu   1 core\nmcpu  %s\n", count(machine.Cores, "core"))
	for k, card := range machine.GPUs {
		label, note := "gpu", ""
		if k > 0 {
			label, note = "", " (not used)"
		}
		out.printf("%-5s %s, %s, compute capability %s%s\n",
			label, card.Name, humanize.IBytes(uint64(card.Memory)), card.Compute, note)
	}
	if len(machine.GPUs) == 0 {
		out.printf("gpu   %s\n", machine.NoGPU)
	}
}
