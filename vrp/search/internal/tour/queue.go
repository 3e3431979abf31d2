package tour

// queue holds each node once at most.
type queue struct {
	nodes  []int32
	queued []bool // by node
}

func newQueue(nodes int) *queue { return &queue{queued: make([]bool, nodes)} }

// spreadQueue holds all nodes, so that those of one batch lie far apart.
func spreadQueue(nodes, batch int) *queue {
	q := newQueue(nodes)
	q.nodes = make([]int32, 0, nodes)
	stride := (nodes + batch - 1) / batch
	for first := range stride {
		for node := first; node < nodes; node += stride {
			q.add(int32(node))
		}
	}
	return q
}

func (q *queue) add(node int32) {
	if !q.queued[node] {
		q.nodes, q.queued[node] = append(q.nodes, node), true
	}
}

// take removes the first nodes, so many at most.
func (q *queue) take(most int) []int32 {
	taken := q.nodes[:min(most, len(q.nodes))]
	q.nodes = q.nodes[len(taken):]
	for _, node := range taken {
		q.queued[node] = false
	}
	return taken
}
