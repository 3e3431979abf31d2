package branch

import (
	"container/heap"
	"math"
)

// entry is an open subset.
type entry[S any] struct {
	rank, serial int64
	subset       S
}

// queue hands out the subset of the least rank first, and among equals the newest, which is the nearest to a leaf.
type queue[S any] struct {
	entries []entry[S]
	pushed  int64
}

// leastRank is above any cutoff if the queue is empty.
func (q *queue[S]) leastRank() int64 {
	if len(q.entries) == 0 {
		return math.MaxInt64
	}
	return q.entries[0].rank
}

func (q *queue[S]) push(rank int64, subset S) {
	q.pushed++
	heap.Push(q, entry[S]{rank, q.pushed, subset})
}

func (q *queue[S]) pop() entry[S] { return heap.Pop(q).(entry[S]) }

func (q *queue[S]) Len() int      { return len(q.entries) }
func (q *queue[S]) Swap(i, j int) { q.entries[i], q.entries[j] = q.entries[j], q.entries[i] }
func (q *queue[S]) Push(e any)    { q.entries = append(q.entries, e.(entry[S])) }

func (q *queue[S]) Less(i, j int) bool {
	a, b := &q.entries[i], &q.entries[j]
	return a.rank < b.rank || a.rank == b.rank && a.serial > b.serial
}

func (q *queue[S]) Pop() any {
	last := len(q.entries) - 1
	e := q.entries[last]
	q.entries[last], q.entries = entry[S]{}, q.entries[:last]
	return e
}
