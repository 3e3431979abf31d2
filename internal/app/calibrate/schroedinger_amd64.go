package calibrate

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// stepVectors steps as many cells after the first as fill whole AVX2 vectors short of the last, and returns
// their number. Plain Go is too slow to be held up by memory.
func (r *rows[T]) stepVectors(w *weights[T]) int {
	cells := 16 / sizeOf[T]()
	vectors := (len(r.energy) - 2) / cells
	if vectors <= 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	at := func(value *T) unsafe.Pointer { return unsafe.Pointer(value) }
	out, energy, weights := at(&r.out[2]), at(&r.energy[1]), at(&w.curvature)
	if sizeOf[T]() == 4 {
		stepFloat32(out, at(&r.above[2]), at(&r.here[2]), at(&r.below[2]), energy, weights, vectors)
	} else {
		stepFloat64(out, at(&r.above[2]), at(&r.here[2]), at(&r.below[2]), energy, weights, vectors)
	}
	return vectors * cells
}

//go:noescape
func stepFloat32(out, above, here, below, energy, weights unsafe.Pointer, vectors int)

//go:noescape
func stepFloat64(out, above, here, below, energy, weights unsafe.Pointer, vectors int)
