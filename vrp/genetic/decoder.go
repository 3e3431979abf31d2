package genetic

import (
	"math"
	"slices"

	"geotour/brkga"
	"geotour/geo"
	"geotour/vrp"
)

//kernel:share
const (
	raises, raise = 2, 4    // of the fine: how often before the routes are split anew, and by what factor
	keySteps      = 1 << 24 // which a float32 holds exactly
	homeBits      = 14      // hold breeding.MostStops
	prohibitive   = 1 << 60 // as a fine
)

// decoder is one thread's plan. Kernel twin: Decoder, with the same methods.
type decoder struct {
	model
	sorter brkga.Sorter
	// path holds the routes one after another, with the depot before, between and after them.
	path   []int32
	routes int32
	rate   float64 // the fine for each step of load over the capacity
	spent  int64   // of the effort
	opens  []int32 // by route: the position of the depot before it
	at     []int32 // by stop: its position
	awake  []bool  // by stop: whether a move may start from it
	// By position. Lengths, forth and back, only compare among the stops of one route.
	route       []int32
	load        []vrp.Load // up to and with the position
	forth, back []geo.Cost
	spare       []int32
}

func newDecoder(m *model) *decoder {
	places, positions := m.stops+1, 2*m.stops+1
	return &decoder{
		model: *m, opens: make([]int32, places), at: make([]int32, places), awake: make([]bool, places),
		path: make([]int32, positions), route: make([]int32, positions), load: make([]vrp.Load, positions),
		forth: make([]geo.Cost, positions), back: make([]geo.Cost, positions), spare: make([]int32, positions),
	}
}

// decode sorts the keys and cuts that order into routes. If it can improve them, it writes them back.
func (d *decoder) decode(keys []float32) geo.Cost {
	order := d.sorter.Order(keys)
	d.split(order)
	before := d.total()
	d.improve(order)
	after := d.total()
	if after > before {
		return before
	}
	d.encode(keys)
	return after
}

// improve lets routes be overloaded for a fine, since full routes could otherwise hardly trade stops. It
// raises the fine until none is, and in the end splits the routes anew.
func (d *decoder) improve(order []int32) {
	d.rate = d.firstRate * float64(1+(order[0]+order[len(order)/2])%2) // no one rate suits all problems
	d.spent = 0
	d.wakeAll()
	d.descend(order)
	for round := 0; d.wakeOverloaded(); round++ {
		d.rate *= raise
		if round == raises {
			for position := int32(1); position < d.opens[d.routes]; position++ {
				if stop := d.path[position]; stop != depot {
					order[position-d.route[position]-1] = stop - 1
				}
			}
			d.split(order)
			d.wakeAll()
			d.rate = math.MaxFloat64
		}
		d.descend(order)
	}
}

func (d *decoder) wakeAll() {
	for stop := range d.awake {
		d.awake[stop] = true
	}
}

func (d *decoder) wakeOverloaded() (found bool) {
	for route := range d.routes {
		if d.loadOfRoute(route) > d.capacity {
			for _, stop := range d.stopsOf(route) {
				d.awake[stop], found = true, true
			}
		}
	}
	return found
}

// split cuts an order of keys into the cheapest routes that keep the limits (after Prins). A stop on its own
// may break them, at the penalty.
func (d *decoder) split(order []int32) {
	n := int32(len(order))
	least, cut := d.forth[:n+1], d.spare[:n+1] // for the first k stops: their cost, and where their last route begins
	for k := range least {
		least[k], cut[k] = math.MaxInt64, 0
	}
	least[0] = 0
	for first := int32(0); first < n && d.limited == 1; first++ {
		load, length, here := vrp.Load(0), geo.Cost(0), int32(depot)
		for last := first; last < n; last++ {
			stop := order[last] + 1
			load += d.demand[stop]
			length, here = length+d.cost(here, stop), stop
			if last > first && !d.allows(load, last-first+1, length) {
				break
			}
			cost, ok := d.tripCost(load, last-first+1, length+d.cost(stop, depot))
			if ok && least[first]+cost < least[last+1] {
				least[last+1], cut[last+1] = least[first]+cost, first
			}
		}
	}
	d.routes = 0
	for end := n; end > 0; end = cut[end] {
		d.routes++
	}
	d.path[0] = depot
	for end, route := n, d.routes; end > 0; end, route = cut[end], route-1 {
		d.path[end+route] = depot
		for k := cut[end]; k < end; k++ {
			d.path[k+route] = order[k] + 1
		}
	}
	d.refresh(1, n+d.routes+1)
}

func (d *decoder) tripCost(load vrp.Load, stops int32, length geo.Cost) (cost geo.Cost, ok bool) {
	if d.allows(load, stops, length) {
		return length, true
	}
	return d.penalty, stops == 1
}

// refresh brings all up to date after the positions from lo up to hi were rearranged.
func (d *decoder) refresh(lo, hi int32) {
	route, load := d.route[lo-1], d.load[lo-1]
	d.spent += int64(hi - lo)
	for position := lo; position < hi; position++ {
		place := d.path[position]
		if place == depot {
			route++
			d.opens[route] = position
		}
		load += d.demand[place]
		d.at[place], d.route[position], d.load[position] = position, route, load
	}
	if d.measured == 0 {
		return
	}
	var forth, back geo.Cost
	lo, hi = d.opens[d.route[lo-1]]+1, d.opens[min(route+1, d.routes)]
	d.spent += int64(hi - lo)
	for position := lo; position < hi; position++ {
		forth += d.cost(d.path[position-1], d.path[position])
		back += d.cost(d.path[position], d.path[position-1])
		d.forth[position], d.back[position] = forth, back
	}
}

func (d *decoder) stopsOf(route int32) []int32 { return d.path[d.opens[route]+1 : d.opens[route+1]] }

func (d *decoder) total() (total geo.Cost) {
	for route := range d.routes {
		lo, hi, length := d.opens[route], d.opens[route+1], geo.Cost(0)
		for position := lo; position < hi; position++ {
			length += d.cost(d.path[position], d.path[position+1])
		}
		cost, _ := d.tripCost(d.loadOfRoute(route), hi-lo-1, length)
		total += cost
	}
	return total
}

// encode gives each route a narrow range of keys, at the home of its farthest stop. A route that two parents
// share then has nearly the same keys in both and passes to their children whole, and the pieces of other
// routes end up beside their neighbours.
func (d *decoder) encode(keys []float32) {
	n := int32(len(keys))
	before := d.spare[:n] // by home: the stops of routes at lower homes, which keeps the keys apart
	clear(before)
	for route := range d.routes {
		if stops := d.stopsOf(route); len(stops) > 0 {
			before[d.homeOf(stops)] = int32(len(stops))
		}
	}
	sum := int32(0)
	for home, count := range before {
		before[home], sum = sum, sum+count
	}
	room := keySteps/n - 1
	for route := range d.routes {
		stops := d.stopsOf(route)
		if len(stops) == 0 {
			continue
		}
		home, count := d.homeOf(stops), int32(len(stops))
		if d.symmetric == 1 && d.home[stops[0]] > d.home[stops[count-1]] {
			slices.Reverse(stops)
		}
		for k, stop := range stops {
			keys[stop-1] = float32(home*room+before[home]+int32(k)*(room/count+1)) / keySteps
		}
	}
}

func (d *decoder) homeOf(stops []int32) int32 {
	var farthest int64
	for _, stop := range stops {
		farthest = max(farthest, int64(d.cost(depot, stop))<<homeBits|int64(d.home[stop]))
	}
	return int32(farthest % (1 << homeBits))
}
