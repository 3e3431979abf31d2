package branch

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
	"unsafe"
)

// search minimises ranks, which are values times sign.
type search[S, X any] struct {
	Problem[S, X]
	Options
	sign int64
	open queue[S]
	// dive holds the last open part of the subset that was split first in a round. It is split first in the next,
	// whatever its bound, so that leaves are reached early.
	dive      queue[S]
	bytes     int64 // held by open subsets
	rootBytes int64 // which a listed solution is taken to hold too
	best      *Solution[X]
	listed    []Solution[X]
	subsets   int64
}

func (s *search[S, X]) bestRank() int64 {
	if s.best == nil {
		return Infinite
	}
	return s.best.Value * s.sign
}

// cutoff returns the worst rank that is wanted.
func (s *search[S, X]) cutoff() int64 {
	if s.List {
		return s.bestRank() + min(max(s.Tolerance, 0), Infinite-1)
	}
	return s.bestRank() - 1
}

func (s *search[S, X]) leastRank() int64 { return min(s.open.leastRank(), s.dive.leastRank()) }

func (s *search[S, X]) progress() Progress {
	return Progress{Value: s.bestRank() * s.sign, Bound: min(s.bestRank(), s.leastRank()) * s.sign, Subsets: s.subsets}
}

func (s *search[S, X]) ending() (_ Ending, ends bool) {
	now := s.progress()
	value, bound := float64(now.Value), float64(now.Bound)
	switch {
	case s.leastRank() > s.cutoff():
		return Proven, true
	case s.Gap > 0 && s.best != nil && math.Abs(value-bound) <= s.Gap*min(math.Abs(value), math.Abs(bound)):
		return GapReached, true
	case s.Memory > 0 && s.bytes+int64(len(s.listed))*s.rootBytes > s.Memory:
		return MemoryFull, true
	default:
		return Stopped, s.Stop != nil && s.Stop(now)
	}
}

func (s *search[S, X]) bytesOf(subset S) int64 {
	return int64(s.Bytes(subset)) + int64(unsafe.Sizeof(entry[S]{}))
}

// split returns the parts of a batch of subsets, and how many of them are of the first. The batch grows with the
// work done, so that little is spent on subsets that one at a time would have been shown to be of no use.
func (s *search[S, X]) split() (parts []Part[S, X], diving int) {
	const growth = 16
	batch := min(2+s.subsets/growth, int64(cmp.Or(s.Batch, defaultBatch)))
	take := func(from *queue[S]) {
		parent := from.pop()
		subsets := []S{parent.subset}
		s.bytes -= s.bytesOf(parent.subset)
		if s.subsets > 0 { // the root is bounded whole
			subsets = s.Split(parent.subset)
		}
		for _, subset := range subsets {
			parts = append(parts, Part[S, X]{Subset: subset, Bound: parent.rank * s.sign})
		}
		batch, diving = batch-1, cmp.Or(diving, len(parts))
	}
	if s.dive.Len() > 0 {
		take(&s.dive)
	}
	for batch > 0 && s.open.leastRank() <= s.cutoff() {
		take(&s.open)
	}
	return parts, diving
}

func (s *search[S, X]) round() error {
	parts, diving := s.split()
	before := slices.Clone(parts)
	if err := s.Bound(parts, s.cutoff()*s.sign); err != nil {
		for _, part := range before {
			s.keep(&s.open, part)
		}
		return err
	}
	s.subsets += int64(len(parts))
	for _, part := range parts {
		s.note(part)
	}
	for k, part := range slices.Backward(parts) {
		part.Bound = max(part.Bound*s.sign, before[k].Bound*s.sign) * s.sign
		if k < diving && s.dive.Len() == 0 {
			s.keep(&s.dive, part)
		} else {
			s.keep(&s.open, part)
		}
	}
	return nil
}

// note takes a part's sample. Only leaves are listed, as another sample comes up again in a smaller subset.
func (s *search[S, X]) note(part Part[S, X]) {
	if part.Sample == nil {
		return
	}
	if part.Sample.Value*s.sign < s.bestRank() {
		s.best = part.Sample
		s.listed = slices.DeleteFunc(s.listed, func(x Solution[X]) bool { return x.Value*s.sign > s.cutoff() })
	}
	if s.List && part.Leaf && part.Sample.Value*s.sign <= s.cutoff() {
		s.listed = append(s.listed, *part.Sample)
	}
}

func (s *search[S, X]) keep(in *queue[S], part Part[S, X]) {
	if rank := part.Bound * s.sign; !part.Leaf && rank <= s.cutoff() {
		in.push(rank, part.Subset)
		s.bytes += s.bytesOf(part.Subset)
	}
}

func (s *search[S, X]) result(ending Ending) Result[X] {
	slices.SortStableFunc(s.listed, func(a, b Solution[X]) int { return cmp.Compare(a.Value*s.sign, b.Value*s.sign) })
	if s.List && s.best != nil && (len(s.listed) == 0 || s.listed[0].Value != s.best.Value) {
		s.listed = slices.Insert(s.listed, 0, *s.best)
	}
	return Result[X]{Progress: s.progress(), Ending: ending, Best: s.best, Listed: s.listed}
}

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
	heap.Push(q, entry[S]{rank: rank, serial: q.pushed, subset: subset})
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
