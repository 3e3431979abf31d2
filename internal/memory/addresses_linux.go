package memory

import (
	"fmt"
	"math"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// freeAddresses returns what `ulimit -v` and `ulimit -d` still allow, less what threads may yet need.
func freeAddresses() uint64 {
	const (
		stack, arena = 8 << 20, 64 << 20
		spareThreads = 4
	)
	free, threads := uint64(math.MaxInt64/2), uint64(runtime.GOMAXPROCS(0)+spareThreads)
	var all, data, other uint64
	for _, kind := range []struct {
		resource  int
		pages     *uint64
		forThread uint64
	}{{unix.RLIMIT_AS, &all, stack + arena}, {unix.RLIMIT_DATA, &data, stack}} {
		var limit unix.Rlimit
		if unix.Getrlimit(kind.resource, &limit) != nil || limit.Cur == unix.RLIM_INFINITY {
			continue
		}
		sizes, _ := os.ReadFile("/proc/self/statm") // without /proc, the limit alone counts
		running, _ := os.ReadDir("/proc/self/task")
		_, _ = fmt.Sscan(string(sizes), &all, &other, &other, &other, &other, &data)
		free = min(free,
			less(limit.Cur, *kind.pages*uint64(os.Getpagesize())+kind.forThread*less(threads, uint64(len(running)))))
	}
	return free
}
