package opencl

import (
	"testing"

	"pgregory.net/rapid"
)

func free(t *rapid.T, q *Queue, addresses ...uint64) {
	for _, address := range addresses {
		if err := q.Free(address); err != nil {
			t.Fatal(err)
		}
	}
}

// With spares enough, a queue asks no driver.
func TestBuffersNeverOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const slabs = spareBytes / slabBytes
		q, sizes := &Queue{device: &Device{}}, map[uint64]int64{}
		for k := range uint64(slabs) {
			q.device.spares.keep(&slab{address: (k + 1) * slabBytes, size: slabBytes})
		}
		var held []uint64
		for range slabs {
			if len(held) > 0 && rapid.Bool().Draw(t, "frees") {
				free(t, q, held[0])
				held = held[1:]
			}
			size := rapid.Int64Range(0, slabBytes).Draw(t, "bytes")
			address, err := q.Allocate(size)
			if err != nil || address%bufferAlignment != 0 || int64(address%slabBytes)+size > slabBytes {
				t.Fatalf("%d bytes at %d: %v", size, address, err)
			}
			for _, other := range held {
				if address == other || address < other+uint64(sizes[other]) && other < address+uint64(size) {
					t.Fatalf("%d bytes at %d meet %d at %d", size, address, sizes[other], other)
				}
			}
			held, sizes[address] = append(held, address), size
		}
		free(t, q, held...)
		if used, spare := q.device.used.Load(), q.device.spares.bytes; used != 0 || spare != spareBytes {
			t.Fatalf("%d bytes are still used, and %d spare", used, spare)
		}
	})
}

func TestTheOldestSparesGoFirst(t *testing.T) {
	var p spares
	first, second, huge := &slab{size: spareBytes / 2}, &slab{size: spareBytes / 2}, &slab{size: spareBytes + 1}
	p.keep(first)
	p.keep(second)
	if surplus := p.keep(huge); len(surplus) != 1 || surplus[0] != huge {
		t.Errorf("too large a slab leaves %v over", surplus)
	}
	if surplus := p.keep(&slab{size: slabBytes}); len(surplus) != 1 || surplus[0] != first {
		t.Errorf("one more leaves %v over", surplus)
	}
	if s := p.take(2 * slabBytes); s != nil {
		t.Errorf("%d bytes are taken for %d", s.size, 2*slabBytes)
	}
}
