package source

import (
	"slices"

	"geotour/internal/memory"
)

// Push is append with room that doubles, where append's grows by a quarter and so copies far more.
func Push[T any](items []T, item T) []T {
	if len(items) == cap(items) {
		items = slices.Grow(items, len(items))
	}
	return append(items, item)
}

// MemoryGuard stops a reader whose data outgrows the machine, such as from a small file that unpacks hugely.
type MemoryGuard struct{ Used, granted uint64 }

// Check asks, each time that the use has grown by an eighth, whether it could double.
func (g *MemoryGuard) Check() error {
	if g.Used <= g.granted {
		return nil
	}
	g.granted = g.Used + g.Used/8
	return memory.Check("reading on", g.Used)
}

// BytesForText is what a cell takes beside its letters, in a slice that may be half empty.
const BytesForText = 32
