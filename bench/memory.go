package main

import (
	"os"
	"regexp"
	"runtime/debug"
	"strconv"
)

// peakGrowth returns by how many bytes the work raises the process's resident memory, at its peak. It
// needs Linux.
func peakGrowth(work func()) float64 {
	debug.FreeOSMemory()
	const resetPeak = "5"
	must(0, os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0))
	before := peakResident()
	work()
	return peakResident() - before
}

func peakResident() float64 {
	kilobytes := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(must(os.ReadFile("/proc/self/status")))[1]
	return must(strconv.ParseFloat(string(kilobytes), 64)) * 1024
}
