package savings

import (
	"errors"
	"math"
	"slices"

	"geotour/backend"
	"geotour/geo"
)

// The front rests on one inequality. Let two stops lie d1 and d2 from the depot, an angle Δ apart as seen
// from it. They save 2h or more only if
//
//	sin²(Δ/2) ≤ reach1 · reach2,  where reach = (d - h) / d on a plane and sin(d - h) / sin d on a sphere.
//
// This is the law of haversines, rearranged. On the ellipsoid it holds for a sphere of greater curvature.
// So an end's partners lie next to it once the ends are ordered by bearing.

const (
	stopBits     = 22 // enough for geo.MaxPlaces
	fullTurn     = 1 << 32
	maxReach     = 1e15
	endsInBlock  = 16
	fewestOpened = 16
)

// sight is how the depot sees a stop.
type sight struct {
	out       geo.Cost
	closeness float64 // 1/d on a plane and cot d on a sphere, for the greatest d that out may stand for
	bearing   uint32  // in parts of a fullTurn
	stop      int32
}

// openEnd is an end on the front, with its route as the band began. Kernel twin: OpenEnd.
type openEnd struct {
	sight
	end
	reach float32 // at the band's lowest saving
	// waits is 1 for a route so full that no two such fit together. It looks for no partner, but is
	// found from both sides.
	waits int32
}

// front holds the ends that the current band of savings can join.
type front struct {
	*routes
	costs     *geo.Formula
	curvature float64
	slack     float64

	queue  []sight // the stops not yet opened, furthest first
	total  int
	lo, hi geo.Cost // the band holds savings from lo up to, but without, hi

	open       []openEnd // by bearing, then falling depot distance, then stop
	blockReach []float32 // the greatest reach of each endsInBlock ends
	maxReach   float32
	waiting    int

	spare         []openEnd
	keys, scratch []uint64
}

func newFront(run *backend.Run, r *routes, costs *geo.Formula) (*front, error) {
	run.Stage("order stops", run.Host())
	f := &front{routes: r, costs: costs, curvature: costs.Curvature(), slack: costs.Slack()}
	furthest := slices.Max(r.out)
	f.lo = f.ceiling(furthest) + 1
	keys, errKeys := backend.Make[uint64](run, len(r.out))
	queue, errQueue := backend.Make[sight](run, len(r.out))
	if err := errors.Join(errKeys, errQueue); err != nil {
		return nil, err
	}
	run.Loop(len(keys), func(lo, hi int) {
		for stop := lo; stop < hi; stop++ {
			keys[stop] = uint64(furthest-r.out[stop])<<stopBits | uint64(stop)
		}
	})
	keys, err := sortManyKeys(run, keys, uint64(furthest+1)<<stopBits-1)
	if err != nil {
		return nil, err
	}
	// Bearings are worked out in the order of the sites, and wait in the unused links.
	run.Loop(len(keys), func(lo, hi int) {
		for stop := lo; stop < hi; stop++ {
			r.links[stop] = int32(int64(costs.Bearing(r.problem.Depot, stop) * (fullTurn / (2 * math.Pi))))
		}
	})
	run.Loop(len(keys), func(lo, hi int) {
		for k := lo; k < hi; k++ {
			out, stop := furthest-geo.Cost(keys[k]>>stopBits), int32(keys[k]&(1<<stopBits-1))
			queue[k] = sight{out, f.closenessOf(out), uint32(r.links[stop]), stop}
		}
	})
	clear(r.links)
	f.queue, f.total = queue, len(queue)
	return f, run.Err()
}

// ceiling returns the most that a pair can save if one of its stops costs out from the depot.
func (f *front) ceiling(out geo.Cost) geo.Cost { return 2*out + geo.Cost(3*f.slack) }

func (f *front) closenessOf(out geo.Cost) float64 {
	d := float64(out) + f.slack
	switch angle := d * f.curvature; {
	case angle == 0:
		return 1 / d
	case angle < math.Pi:
		return 1 / math.Tan(angle)
	default:
		return -math.MaxFloat32
	}
}

// horizon turns closeness into reach, for one saving.
type horizon struct{ base, fall float64 }

func (f *front) horizonAt(saving geo.Cost) horizon {
	// Three costs make a saving, and each is off by slack at most. Half the error of an angle, added to
	// both reaches, covers that error.
	const angleError = geo.BearingError + 4*math.Pi/fullTurn
	h := (float64(saving) - 3*f.slack) / 2
	switch {
	case h <= 0:
		return horizon{2, 0}
	case f.curvature == 0:
		return horizon{1 + angleError/2, h}
	default:
		sin, cos := math.Sincos(min(h*f.curvature, math.Pi-1e-6))
		return horizon{cos + angleError/2, sin}
	}
}

func (h horizon) reach(closeness float64) float32 {
	const roundUp = 1 + 1e-5 // covers float32 arithmetic
	reach := h.base - h.fall*closeness
	if reach > maxReach {
		return maxReach
	}
	return float32(reach * roundUp)
}

// spread returns a lower bound of sin²(Δ/2) for bearings up to half a turn apart. Kernel twin: spread.
func spread(bearings int64) float32 {
	x := float32(bearings) * (math.Pi / fullTurn)
	sin := x - x*x*x*(1.0/6)
	return sin * sin
}

func (f *front) progress() float64 { return 1 - float64(len(f.queue))/float64(f.total) }

// advance moves on to the next band: it drops the ends that are joined or full, and opens new stops in
// proportion to the ends that are left, which keeps the band about one stop deep.
func (f *front) advance() {
	f.hi = f.lo
	kept, waiting := f.open[:0], 0
	for k := range f.open {
		if e := &f.open[k]; f.roles[e.stop] != 0 {
			e.end, e.waits = f.ends[e.stop], 0
			if f.isCrowded(e) {
				e.waits = 1
				waiting++
			}
			kept = append(kept, *e)
		}
	}
	f.waiting = waiting
	opened := max(fewestOpened, (len(kept)-waiting)*tuneA/16+waiting/tuneB)
	f.lo = f.floor
	if opened < len(f.queue) {
		f.lo = max(f.floor, min(f.hi-1, f.ceiling(f.queue[opened].out)+1))
	}
	for opened = min(opened, len(f.queue)); opened < len(f.queue) && f.ceiling(f.queue[opened].out) >= f.lo; {
		opened++
	}
	f.open, f.spare = f.mergeIn(f.spare[:0], kept, f.queue[:opened]), kept
	f.queue = f.queue[opened:]
	f.measureReach()
}

var tuneA, tuneB = 16, 16

// isCrowded reports whether a route fills over half of the first limit that is set. Stops that may still
// join others at their own position never count, as those would all ask for the same partner.
func (f *front) isCrowded(e *openEnd) bool {
	switch l := f.problem.Limits; {
	case 2*e.out < f.hi:
		return false
	case l.Capacity > 0:
		return 2*e.load > l.Capacity
	case l.MaxStops > 0:
		return 2*int(e.stops) > l.MaxStops
	default:
		return l.MaxLength > 0 && 2*e.booked-f.hi >= l.MaxLength
	}
}

// mergeIn appends the kept ends and the fresh stops to open, in the front's order.
func (f *front) mergeIn(open, kept []openEnd, fresh []sight) []openEnd {
	f.keys = f.keys[:0]
	for k, s := range fresh {
		if f.roles[s.stop] != 0 {
			f.keys = append(f.keys, uint64(s.bearing)<<32|uint64(k))
		}
	}
	f.scratch = resized(f.scratch, len(f.keys))
	sortKeys(f.keys, f.scratch)
	open = slices.Grow(open, len(kept)+len(f.keys))
	for _, key := range f.keys {
		s := &fresh[uint32(key)]
		for len(kept) > 0 && kept[0].bearing <= s.bearing {
			open, kept = append(open, kept[0]), kept[1:]
		}
		open = append(open, openEnd{sight: *s, end: end{f.problem.DemandOf(int(s.stop)), 2 * s.out, 1, s.stop}})
	}
	return append(open, kept...)
}

func (f *front) measureReach() {
	h := f.horizonAt(f.lo)
	f.blockReach, f.maxReach = f.blockReach[:0], 0
	for block := range slices.Chunk(f.open, endsInBlock) {
		var greatest float32
		for k := range block {
			if block[k].reach = h.reach(block[k].closeness); block[k].reach > greatest {
				greatest = block[k].reach
			}
		}
		f.blockReach, f.maxReach = append(f.blockReach, greatest), max(f.maxReach, greatest)
	}
}
