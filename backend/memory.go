package backend

import (
	"math"
	"os"
	"unsafe"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"

	"geotour/internal/fault"
	"geotour/internal/hugepage"
)

// Below mapFrom bytes, the Go heap is quicker than a mapping; below askFrom, asking the system how much
// is free would cost more than it protects.
const (
	mapFrom = 4 << 20
	askFrom = 64 << 20
)

// Make returns n zero values, which must hold no pointers and live until the run is closed. Large slices
// lie outside the Go heap, so that a refusal is an error and the host program gets the memory back at once.
func Make[T any](r *Run, n int) ([]T, error) {
	var item T
	size := n * int(unsafe.Sizeof(item))
	if size < mapFrom {
		return make([]T, n), nil
	}
	mapping, err := mapZeros(size)
	if err != nil {
		return nil, fault.TooLarge("the system refuses %s of memory: %w", humanize.Bytes(uint64(size)), err)
	}
	hugepage.Advise(mapping)
	r.mappings = append(r.mappings, mapping)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(mapping))), n), nil
}

// CheckMemory refuses work that needs more bytes than are free. The message begins with what.
func CheckMemory(what string, bytes uint64) error {
	if bytes < askFrom {
		return nil
	}
	if free := freeMemory(); bytes > free {
		return fault.TooLarge("%s needs %s of memory, and %s are free", what, humanize.Bytes(bytes), humanize.Bytes(free))
	}
	return nil
}

// freeMemory returns nine tenths of what the system and the process's control group still allow.
func freeMemory() uint64 {
	free := uint64(math.MaxUint64)
	if system, err := mem.VirtualMemory(); err == nil {
		free = system.Available
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		free = min(free, limit-min(limit, residentMemory()))
	}
	return free / 10 * 9
}

func residentMemory() uint64 {
	usage, err := (&process.Process{Pid: int32(os.Getpid())}).MemoryInfo()
	if err != nil {
		return 0
	}
	return usage.RSS
}
