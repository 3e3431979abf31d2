package memory

import (
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"
)

// steersCollector is guarded by the lock.
var steersCollector bool

// SteerCollector makes Go collect garbage before it fills the memory, where it would wait for the heap to double.
// That concerns the whole Go runtime, so it is for the fronts, and GOMEMLIMIT comes first.
func SteerCollector() {
	lock.Lock()
	defer lock.Unlock()
	steersCollector = os.Getenv("GOMEMLIMIT") == ""
}

// free returns nine tenths of what the system, the control group and the process's own limits still allow.
func free() uint64 {
	resident := uint64(math.MaxInt64 / 2)
	if system, err := mem.VirtualMemory(); err == nil {
		resident = system.Available
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		resident = min(resident, less(limit, residentNow()))
	}
	resident = resident / 10 * 9
	const heapSteps = 2 * 64 << 20 // Go's heap grows by 64 MiB, and aligns that
	unmapped := freeAddresses()
	addresses := less(unmapped, heapSteps) / 10 * 9
	mapped, released := ofRuntime("total"), ofRuntime("heap/released")
	if steersCollector {
		debug.SetMemoryLimit(int64(min(mapped-released+resident, mapped+addresses)))
	}
	// Go keeps the addresses of a heap that has shrunk, and can use them again as far as they lie together. If they
	// do not, the heap has to grow, and Go's bookkeeping needs new addresses in any case.
	const bookkeeping = 64 << 20
	again := min((released+ofRuntime("heap/free"))/4, less(unmapped, bookkeeping))
	return min(resident, max(addresses, again))
}

// garbageAtMost bounds what a collection could give back.
func garbageAtMost() uint64 { return ofRuntime("heap/objects") + ofRuntime("heap/free") }

func ofRuntime(class string) uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/" + class + ":bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func residentNow() uint64 {
	usage, err := (&process.Process{Pid: int32(os.Getpid())}).MemoryInfo()
	if err != nil {
		return 0
	}
	return usage.RSS
}

func less(a, b uint64) uint64 { return a - min(a, b) }
