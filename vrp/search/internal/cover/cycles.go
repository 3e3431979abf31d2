package cover

import "slices"

// cycles holds each node in one list. The first list is an open path, which may be empty, and the others are cycles of
// legs that exist. A node on its own counts as a cycle.
type cycles struct {
	lists     [][]int32
	positions []position // by node
	spare     []int32    // the lists that are empty
	firstStop int32      // the nodes below this are vehicles
	work      int64      // about the nodes moved so far

	stamps []int64 // by list: the stamp at which strays has last met it
	stamp  int64
}

type position struct{ list, at int32 }

const onPath = 0

func newCycles(g *graph) *cycles {
	n := g.nodes()
	return &cycles{
		positions: make([]position, n), lists: make([][]int32, 1), firstStop: int32(len(g.trips)),
		stamps: make([]int64, n+2),
	}
}

func (c *cycles) path() []int32 { return c.lists[onPath] }

func (c *cycles) head() int32 { return c.path()[len(c.path())-1] }

func (c *cycles) listOf(node int32) []int32 { return c.lists[c.positions[node].list] }

// before returns the node before another in its list, as if that were a cycle.
func (c *cycles) before(node int32) int32 {
	list := c.listOf(node)
	return list[(int(c.positions[node].at)+len(list)-1)%len(list)]
}

// strays counts the cycles without a vehicle.
func (c *cycles) strays() int {
	c.stamp++
	count := c.count()
	for _, s := range c.positions[:c.firstStop] {
		if s.list != onPath && c.stamps[s.list] != c.stamp {
			c.stamps[s.list] = c.stamp
			count--
		}
	}
	c.work += int64(c.firstStop)
	return count
}

// count leaves the path out.
func (c *cycles) count() int { return len(c.lists) - 1 - len(c.spare) }

func (c *cycles) newList() int32 {
	if len(c.spare) == 0 {
		c.lists = append(c.lists, nil)
		return int32(len(c.lists) - 1)
	}
	list := c.spare[len(c.spare)-1]
	c.spare = c.spare[:len(c.spare)-1]
	return list
}

func (c *cycles) free(list int32) {
	const mostKept = 64 // or the lists could come to hold room for all nodes each
	c.lists[list] = c.lists[list][:0]
	if cap(c.lists[list]) > mostKept && len(c.spare) > mostKept {
		c.lists[list] = nil
	}
	c.spare = append(c.spare, list)
}

func (c *cycles) extend(list int32, nodes []int32) {
	first := int32(len(c.lists[list]))
	for k, node := range nodes {
		c.positions[node] = position{list: list, at: first + int32(k)}
	}
	c.lists[list] = append(c.lists[list], nodes...)
	c.work += int64(len(nodes))
}

// goTo leads the path's head to a node, and the one that came before that node becomes the head. So the path takes in
// the node's cycle, or gives up its own part from that node on. The same call again undoes it.
func (c *cycles) goTo(node int32) {
	from := c.positions[node]
	list := c.lists[from.list]
	if from.list == onPath {
		c.extend(c.newList(), list[from.at:])
		c.lists[onPath] = list[:from.at]
		return
	}
	c.extend(onPath, list[from.at:])
	c.extend(onPath, list[:from.at])
	c.free(from.list)
}

// reverse turns a node's cycle round.
func (c *cycles) reverse(node int32) {
	list := c.listOf(node)
	slices.Reverse(list)
	for k, node := range list {
		c.positions[node].at = int32(k)
	}
	c.work += int64(len(list))
}

// save writes each node's successor, as if the head went on to a place in the path and the nodes before that were left
// alone.
func (c *cycles) save(next []int32, closeAt int) {
	for k, list := range c.lists {
		if k == onPath {
			for _, node := range list[:closeAt] {
				next[node] = node
			}
			list = list[closeAt:]
		}
		if len(list) == 0 {
			continue
		}
		before := list[len(list)-1]
		for _, node := range list {
			next[before], before = node, node
		}
	}
	c.work += int64(len(next))
}

// load takes each node's successor, and leaves the path empty.
func (c *cycles) load(next []int32) {
	c.lists[onPath], c.spare = c.path()[:0], c.spare[:0]
	for list := int32(len(c.lists) - 1); list > onPath; list-- {
		c.free(list)
	}
	clear(c.positions)
	for first := range int32(len(next)) {
		if c.positions[first].list != onPath {
			continue
		}
		list := c.newList()
		for node := first; c.positions[node].list == onPath; node = next[node] {
			c.positions[node] = position{list: list, at: int32(len(c.lists[list]))}
			c.lists[list] = append(c.lists[list], node)
		}
	}
	c.work += 3 * int64(len(next))
}
