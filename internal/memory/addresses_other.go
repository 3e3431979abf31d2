//go:build !linux

package memory

import "math"

func freeAddresses() uint64 { return math.MaxInt64 / 2 }
