package roads

import (
	"math"
	"math/bits"

	"geotour/internal/kd"
)

// joinByNumber returns, for each vertex, the first one with its joint.
func (b *builder) joinByNumber() []int32 {
	same, first, vertex := make([]int32, len(b.positions)), make([]int32, len(b.positions)), int32(0)
	b.atBarrier = make([]bool, len(same))
	b.inOrder(len(b.lines), func(k int) {
		for _, joint := range b.lines[k].Joints {
			same[vertex], b.atBarrier[vertex] = vertex, joint < 0
			if joint >= 0 {
				if first[joint] == 0 {
					first[joint] = vertex + 1
				}
				same[vertex] = first[joint] - 1
			}
			vertex++
		}
	})
	b.firstOf = first
	return same
}

// joinByPosition returns, for each vertex, the nearest earlier one within the tolerance that has not itself
// been moved; or else the vertex. So no vertex moves further than the tolerance.
func (b *builder) joinByPosition(tolerance float64) []int32 {
	g := grid{
		positions: b.positions, tolerance: tolerance, perCell: 1 / max(4*tolerance, 10/b.scale),
		heads: make([]int32, 1<<bits.Len(uint(len(b.positions)))), next: make([]int32, len(b.positions)),
	}
	same := make([]int32, len(b.positions))
	b.inOrder(len(same), func(vertex int) { same[vertex] = g.findOrAdd(int32(vertex)) })
	return same
}

// grid is a hash table of vertices by their cubic cells. Its chains hold a vertex plus one.
type grid struct {
	positions          []position
	tolerance, perCell float64
	heads, next        []int32
}

// cell is shifted, so that round coordinates do not lie on its faces.
func (g *grid) cell(x float64) uint64 { return uint64(int64(math.Floor(x*g.perCell + 0.382))) }

func (g *grid) head(x, y, z uint64) *int32 {
	const golden = 0x9e3779b97f4a7c15
	hash := (bits.RotateLeft64((bits.RotateLeft64(x*golden, 32)+y)*golden, 32) + z) * golden
	return &g.heads[hash>>32&uint64(len(g.heads)-1)]
}

func (g *grid) findOrAdd(vertex int32) int32 {
	at := &g.positions[vertex]
	var lo, more [3]uint64
	for axis, x := range at {
		lo[axis] = g.cell(x - g.tolerance)
		more[axis] = min(g.cell(x+g.tolerance)-lo[axis], 1)
	}
	best, least := vertex, g.tolerance*g.tolerance
	for x := range more[0] + 1 {
		for y := range more[1] + 1 {
			for z := range more[2] + 1 {
				for link := *g.head(lo[0]+x, lo[1]+y, lo[2]+z); link != 0; link = g.next[link-1] {
					square := kd.Square(at, &g.positions[link-1])
					if square < least || square == least && link-1 < best {
						best, least = link-1, square
					}
				}
			}
		}
	}
	if best == vertex {
		head := g.head(g.cell(at[0]), g.cell(at[1]), g.cell(at[2]))
		g.next[vertex], *head = *head, vertex+1
	}
	return best
}
