package main

import (
	"context"

	"github.com/dustin/go-humanize"

	"geotour/gpu"
	"geotour/vrp/solve"
)

var devicesCommand = command{
	name:    "devices",
	summary: "list the cores and GPUs that can be used",
	details: "\nLists what each back end can use on this machine, or why there is no GPU, " +
		"and the\nnumbers that --device takes.",
	run: runDevices,
}

func runDevices(_ context.Context, c *call) error {
	return show(c, solve.Devices(), printDevices)
}

func printDevices(out printer, machine solve.Machine) {
	out.printf("cpu   1 core\nmcpu  %s\n", count(machine.Cores, "core"))
	if len(machine.GPUs) == 0 {
		out.printf("gpu   %s\n", machine.NoGPU)
	} else {
		out.printf("gpu   %s\n", machine.GPUs[0].Name)
	}
	if len(machine.Devices) > 0 {
		out.printf("\n")
	}
	for _, d := range machine.Devices {
		out.printf("--device %d  %s, %s, %s\n", d.Number, d.Name, humanize.IBytes(uint64(d.Memory)), aboutDevice(d))
	}
}

func aboutDevice(d gpu.Device) string {
	switch {
	case d.API == gpu.CUDA:
		return "by CUDA, compute capability " + d.Compute
	case d.Lacks != "":
		return "by OpenCL; it runs no kernel, as it lacks " + d.Lacks
	case d.Type == gpu.TypeCPU:
		return "by OpenCL; a CPU, which is used only if named"
	default:
		return "by OpenCL"
	}
}
