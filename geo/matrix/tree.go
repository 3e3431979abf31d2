package matrix

import "math"

const leafPoints = 16

// tree is a k-d tree over places in space. Node 1 covers all entries; node k's halves are 2k and 2k+1.
type tree struct {
	entries []entry
	boxes   []box
}

type entry struct {
	at    [3]float64
	place int32
}

type box struct{ lo, hi [3]float64 }

func newTree(entries []entry) *tree {
	nodes := 2
	for n := len(entries); n > leafPoints; n = (n + 1) / 2 {
		nodes *= 2
	}
	t := &tree{entries, make([]box, nodes)}
	t.split(1, entries)
	return t
}

func (t *tree) split(node int, entries []entry) {
	inf := math.Inf(1)
	b := box{[3]float64{inf, inf, inf}, [3]float64{-inf, -inf, -inf}}
	for k := range entries {
		for axis, x := range &entries[k].at {
			if x < b.lo[axis] {
				b.lo[axis] = x
			}
			if x > b.hi[axis] {
				b.hi[axis] = x
			}
		}
	}
	if t.boxes[node] = b; len(entries) <= leafPoints {
		return
	}
	widest := 0
	for axis := range b.lo {
		if b.hi[axis]-b.lo[axis] > b.hi[widest]-b.lo[widest] {
			widest = axis
		}
	}
	half := len(entries) / 2
	selectNth(entries, half, widest)
	t.split(2*node, entries[:half])
	t.split(2*node+1, entries[half:])
}

// selectNth puts entry n where sorting along an axis would, with none greater before it and none less after.
func selectNth(entries []entry, n, axis int) {
	pick := uint64(len(entries))
	for lo, hi := 0, len(entries)-1; lo < hi; {
		pick = pick*6364136223846793005 + 1442695040888963407 // no order of the input is slow
		pivot, i, j := entries[lo+int(pick>>33)%(hi-lo+1)].at[axis], lo, hi
		for i <= j {
			for entries[i].at[axis] < pivot {
				i++
			}
			for entries[j].at[axis] > pivot {
				j--
			}
			if i <= j {
				entries[i], entries[j] = entries[j], entries[i]
				i, j = i+1, j-1
			}
		}
		if j < n {
			lo = i
		}
		if n < i {
			hi = j
		}
	}
}

// squareTo returns the square of the distance from a place to the box.
func (b *box) squareTo(at *[3]float64) (square float64) {
	for axis, x := range at {
		below, above := b.lo[axis]-x, x-b.hi[axis]
		outside := (below + math.Abs(below) + above + math.Abs(above)) / 2 // no branch
		square += outside * outside
	}
	return square
}

// visit hands the leaves that come within a query's limit to it, the nearer half of each node first.
func (t *tree) visit(node int, entries []entry, q *query) {
	if len(entries) <= leafPoints {
		q.take(entries)
		return
	}
	near, far := 2*node, 2*node+1
	nearEntries, farEntries := entries[:len(entries)/2], entries[len(entries)/2:]
	toNear, toFar := t.boxes[near].squareTo(&q.at), t.boxes[far].squareTo(&q.at)
	if toFar < toNear {
		near, far, nearEntries, farEntries, toNear, toFar = far, near, farEntries, nearEntries, toFar, toNear
	}
	if toNear <= q.limit {
		t.visit(near, nearEntries, q)
	}
	if toFar <= q.limit {
		t.visit(far, farEntries, q)
	}
}
