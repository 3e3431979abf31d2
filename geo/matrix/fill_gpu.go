package matrix

import (
	"geotour/backend"
	"geotour/gpu"
	"geotour/internal/geodesy"
	"geotour/internal/hugepage"
)

const largestTile = 64 << 20 // bytes

// deviceFiller fills a block tile by tile. While the host empties one lane's tile into the caller's memory,
// the card works out and sends the other's.
type deviceFiller[T Number] struct {
	run       *backend.Run
	tileBytes int
	sites     map[*side]gpu.Slice[geodesy.Site]
	lanes     [2]*gpu.Lane[T]
	tile      int // cells
}

// prepare uploads the sites and makes lanes for tiles as large as the card has room for.
func (c *deviceFiller[T]) prepare(l layout, cells int) {
	device := c.run.Card()
	c.run.Stage("upload", backend.GPU)
	if c.sites == nil {
		c.sites = map[*side]gpu.Slice[geodesy.Site]{}
	}
	for _, s := range []*side{l.down.side, l.across.side} {
		if _, uploaded := c.sites[s]; !uploaded {
			c.sites[s] = gpu.Copy(device, s.All())
		}
	}
	// A tile may begin and end within a line, and the card works out whole lines.
	overhang := 2 * l.across.n
	if c.lanes[0] != nil && c.lanes[0].Len() >= c.tile+overhang {
		return
	}
	c.tile = c.tileBytes / sizeOf[T]()
	fits := func() bool { return device.CheckMemory("", uint64(len(c.lanes)*(c.tile+overhang)*sizeOf[T]())) == nil }
	for c.tile > smallGrain && (c.tile/2 >= cells || !fits()) {
		c.tile /= 2
	}
	for k := range c.lanes {
		c.lanes[k] = gpu.NewLane[T](device, c.tile+overhang, c.tile)
	}
}

func (c *deviceFiller[T]) fill(l layout, out []T, report func(cells int)) {
	c.prepare(l, len(out))
	skew, wholePages := 0, c.tile*sizeOf[T]() >= hugepage.Size*c.run.Threads()
	if wholePages {
		skew = intoPage(out)
	}
	bounds := func(tile int) (lo, hi int) { return max(tile*c.tile-skew, 0), min((tile+1)*c.tile-skew, len(out)) }
	start := func(tile int) {
		if lo, hi := bounds(tile); lo < hi {
			c.start(c.lanes[tile%len(c.lanes)], l, lo, hi)
		}
	}
	start(0)
	for tile := 0; tile*c.tile-skew < len(out); tile++ {
		c.run.Stage("distances", backend.GPU)
		start(tile + 1)
		fetched := c.lanes[tile%len(c.lanes)].Wait()
		if c.run.Err() != nil {
			return
		}
		c.run.Stage("copy out", c.run.Host())
		first, last := bounds(tile)
		eachPage(c.run, out[first:last], wholePages, func(_, lo, hi int) {
			copyOut(l, first+lo, out[first+lo:first+hi], fetched[lo:hi])
		})
		report(last)
	}
}

// start queues the cells from lo up to hi on a lane.
func (c *deviceFiller[T]) start(lane *gpu.Lane[T], l layout, lo, hi int) {
	width := l.across.n
	line, lines := lo/width, (hi-1)/width+1-lo/width
	name, blocks, threads := geodesy.RowsKernel[T](l.down.Metric(), lines, width)
	lane.Launch(name, blocks, threads, c.sites[l.down.side].From(l.down.first+line), lines,
		c.sites[l.across.side].From(l.across.first), width, l.scale, lane)
	lane.Fetch(lo-line*width, hi-lo)
}

// copyOut copies cells that begin at one of the layout, and works out those that the card has marked.
func copyOut[T Number](l layout, cell int, out, fetched []T) {
	if l.down.Metric() != geodesy.WGS84 {
		copy(out, fetched)
		return
	}
	for k, distance := range fetched {
		out[k] = distance
		if distance < 0 {
			line, column := (cell+k)/l.across.n, (cell+k)%l.across.n
			out[k] = T(l.across.Distance(l.site(line), l.across.first+column) * l.scale)
		}
	}
}
