package opencl

import (
	"errors"
	"slices"
	"sync"

	"geotour/internal/integers"
)

// A driver may take a millisecond for each allocation, and another for each megabyte. So small buffers share slabs, and
// a device keeps the last few for its next queue.
const slabBytes, spareBytes, bufferAlignment = 4 << 20, 160 << 20, 256

// slab is one allocation of the driver's. It holds one large buffer, or small ones end to end.
type slab struct {
	address    uint64
	size, used int64
	buffers    int
}

// Allocate returns the address of a new buffer.
func (q *Queue) Allocate(bytes int64) (uint64, error) {
	bytes = integers.CeilDiv(max(bytes, 1), bufferAlignment) * bufferAlignment
	at := slices.IndexFunc(q.slabs, func(s *slab) bool { return s.used+bytes <= s.size })
	if at < 0 {
		at = len(q.slabs)
		if err := q.addSlab(max(bytes, slabBytes)); err != nil {
			return 0, err
		}
	}
	s := q.slabs[at]
	address := s.address + uint64(s.used)
	s.used += bytes
	s.buffers++
	return address, nil
}

func (q *Queue) addSlab(size int64) error {
	s := q.device.spares.take(size)
	if s == nil {
		s = q.newSlab(size)
	}
	if s.address == 0 { // FreeMemory counts the spares in
		q.release(q.device.spares.takeAll())
		s = q.newSlab(size)
	}
	if s.address == 0 {
		return errors.New("the device has no room for it")
	}
	q.slabs = append(q.slabs, s)
	q.changes++
	q.device.used.Add(s.size)
	return nil
}

func (q *Queue) newSlab(size int64) *slab {
	return &slab{address: uint64(clSVMAlloc.call(q.context, readWrite, size, 0)), size: size}
}

// Free waits for the queue, and gives a buffer back. Its room is used again once its slab holds no other.
func (q *Queue) Free(address uint64) error {
	if err := q.Finish(); err != nil {
		return err
	}
	at := slices.IndexFunc(q.slabs, func(s *slab) bool { return address-s.address < uint64(s.size) })
	s := q.slabs[at]
	s.buffers--
	if s.buffers == 0 {
		q.drop(s)
		q.slabs = slices.Delete(q.slabs, at, at+1)
		q.changes++
	}
	return nil
}

func (q *Queue) drop(s *slab) {
	q.device.used.Add(-s.size)
	q.release(q.device.spares.keep(s))
}

func (q *Queue) release(slabs []*slab) {
	for _, s := range slabs {
		clSVMFree.call(q.context, s.address)
	}
}

func (q *Queue) addresses() (all []uint64) {
	for _, s := range q.slabs {
		all = append(all, s.address)
	}
	return all
}

// spares are the slabs that no queue has, the oldest first.
type spares struct {
	lock  sync.Mutex
	slabs []*slab
	bytes int64
}

// take returns one of so many bytes or a little more, or nil.
func (p *spares) take(size int64) *slab {
	p.lock.Lock()
	defer p.lock.Unlock()
	at := slices.IndexFunc(p.slabs, func(s *slab) bool { return s.size >= size && s.size < 2*size })
	if at < 0 {
		return nil
	}
	s := p.slabs[at]
	p.slabs, p.bytes = slices.Delete(p.slabs, at, at+1), p.bytes-s.size
	return &slab{address: s.address, size: s.size}
}

func (p *spares) takeAll() (all []*slab) {
	p.lock.Lock()
	defer p.lock.Unlock()
	all, p.slabs, p.bytes = p.slabs, nil, 0
	return all
}

// keep returns those that there is no room for.
func (p *spares) keep(s *slab) (surplus []*slab) {
	if s.size > spareBytes {
		return []*slab{s}
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	p.slabs, p.bytes = append(p.slabs, s), p.bytes+s.size
	for p.bytes > spareBytes {
		surplus, p.bytes = append(surplus, p.slabs[0]), p.bytes-p.slabs[0].size
		p.slabs = p.slabs[1:]
	}
	return surplus
}
