package examples

import (
	"math"

	"geotour/brkga"
)

// Arc leads to a node.
type Arc struct {
	To     int
	Length float64
}

// Graph lists the arcs that leave each node. The path wanted leads from the first node to the last.
type Graph [][]Arc

// Problem has a key for each node.
func (g Graph) Problem() brkga.Problem {
	return brkga.Problem{Keys: len(g), Decode: func(_ int, keys []float32) (float64, error) {
		_, length := g.Walk(keys)
		return length, nil
	}}
}

// Walk always goes on to the unvisited node with the highest key. A dead end is infinitely long.
func (g Graph) Walk(keys []float32) (path []int, length float64) {
	visited := make([]bool, len(g))
	for node := 0; ; {
		if path, visited[node] = append(path, node), true; node == len(g)-1 {
			return path, length
		}
		var next *Arc
		for k, arc := range g[node] {
			if !visited[arc.To] && (next == nil || keys[arc.To] > keys[next.To]) {
				next = &g[node][k]
			}
		}
		if next == nil {
			return path, math.Inf(1)
		}
		node, length = next.To, length+next.Length
	}
}
