// Package memory refuses work before it is too much. Go cannot recover from a failed allocation: that would
// end the host program.
package memory

import (
	"cmp"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"

	"geotour/internal/fault"
)

// Below askFrom bytes, asking the system how much is free would cost more than it protects.
const askFrom = 16 << 20

// Claim keeps memory for a job from its check until it is released. The system counts memory only once it is
// used, so without claims two jobs could each find room for one. The zero value holds nothing.
type Claim struct {
	bytes uint64
	left  uint64 // what is free once this claim and the earlier ones are used
}

var (
	lock   sync.Mutex
	claims []*Claim // the oldest first
)

// Check refuses work that needs more bytes than are free. The message begins with what.
func Check(what string, bytes uint64) error {
	var c Claim
	defer c.Release()
	return c.Take(what, bytes)
}

// Take is Check, and adds the bytes to the claim. What it held before counts as used by now.
func (c *Claim) Take(what string, bytes uint64) error {
	if bytes < askFrom {
		return nil
	}
	lock.Lock()
	defer lock.Unlock()
	room := c.room()
	if bytes > room && bytes-room < garbageAtMost() {
		debug.FreeOSMemory()
		room = c.room()
	}
	if bytes > room {
		return fault.TooLarge("%s needs %s of memory, and %s are free",
			what, humanize.Bytes(bytes), humanize.Bytes(room))
	}
	if c.bytes == 0 {
		c.left = room
		claims = append(claims, c)
	}
	c.bytes, c.left = max(c.bytes, bytes), min(c.left, room-bytes)
	return nil
}

func (c *Claim) room() uint64 {
	now := free()
	room, claimed := now, uint64(0)
	for _, other := range claims {
		if other != c {
			room, claimed = min(room, other.left), claimed+other.bytes
		}
	}
	// What a claim left may be out of date, as memory comes free while a long job runs.
	return max(room, less(now, claimed))
}

// Release ends the claim.
func (c *Claim) Release() {
	if c.bytes == 0 {
		return
	}
	lock.Lock()
	defer lock.Unlock()
	at := slices.Index(claims, c)
	for _, later := range claims[at+1:] {
		later.left += c.bytes
	}
	claims, c.bytes = slices.Delete(claims, at, at+1), 0
}

// Watch guards work whose memory cannot be foreseen, such as a parser's. The zero value is ready.
type Watch struct{ checked uint64 }

// Check refuses to go on when the heap has grown and little room is left. Otherwise it takes microseconds.
func (w *Watch) Check(what string) error {
	const step, room = 8 << 20, 32 << 20
	heap := ofRuntime("heap/objects")
	if w.checked == 0 || heap < w.checked+step {
		w.checked = min(cmp.Or(w.checked, heap), heap)
		return nil
	}
	w.checked = heap
	return Check(what, room)
}
