package airspace

// queue is a heap with the cheapest link on top.
type queue []link

func (q *queue) push(l link) {
	*q = append(*q, l)
	q.raise(len(*q)-1, l)
}

func (q queue) raise(at int, l link) {
	for ; at > 0 && q[(at-1)/2] > l; at = (at - 1) / 2 {
		q[at] = q[(at-1)/2]
	}
	q[at] = l
}

// pop lets the gap sink to the bottom, which takes no branch that is hard to predict, and fills it there.
func (q *queue) pop() link {
	heap, n := *q, len(*q)-1
	least, last, at := heap[0], heap[n], 0
	for child := 1; child < n; child = 2*at + 1 {
		child += int((heap[child+1] - heap[child]) >> 63)
		heap[at], at = heap[child], child
	}
	heap.raise(at, last)
	*q = heap[:n]
	return least
}
