package savings

import (
	"math"
	"sync/atomic"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/hugepage"
	"geotour/internal/integers"
)

const (
	endsInBlock = 16
	// A band opens fewestOpened stops at least, and one more for every waitingToOpened ends that wait.
	fewestOpened    = 16
	waitingToOpened = 100
	// It opens so many stops for each end that stayed open. A band on the card costs a round trip.
	hostDepth, deviceDepth = 0.75, 1.5
	fewEnds                = 400 // sharing their work out costs more than doing it
)

// openEnd is an end on the front, with its route as the band began.
//
//kernel:share
type openEnd struct {
	bearing uint32
	stop    int32
	reach   float32 // at the band's lowest saving
	// waits is 1 for a route so full that no two such fit together. It looks for no partner, but is
	// found from both sides.
	waits int32
	end
}

// front holds the ends that the current band of savings can join.
type front struct {
	*routes
	surface
	costs     *geodesy.Formula
	own       numbering
	bearings  []uint32  // from the depot, by stop
	closeness []float64 // by stop

	lo, hi  geo.Cost // the band holds savings from lo up to, but without, hi
	horizon horizon  // at lo

	open       []openEnd // by bearing, then stop
	blockReach []float32 // the greatest reach of each endsInBlock ends
	maxReach   float32
	// stayed counts the ends that were open in the last band too, and waiting those of them that wait.
	stayed, waiting int

	// Keys hold a bearing above a stop.
	keys, spare []uint64 // of the open ends
	fresh       []uint64 // of the stops that the next band opens
	nextLo      geo.Cost
	opened      int     // the stops below are open, fresh or done with
	depth       float64 // fresh stops for each end that stayed
}

func newFront(run *backend.Run, r *routes, own numbering) *front {
	run.Stage("order stops", run.Host())
	costs, n := r.problem.Costs.(*geodesy.Formula), len(own)
	f := &front{
		routes: r, surface: surface{curvature: costs.Curvature(), slack: costs.Slack()}, costs: costs, own: own,
		bearings: hugepage.Make[uint32](n), closeness: hugepage.Make[float64](n), depth: hostDepth,
	}
	run.Loop(n, func(lo, hi int) {
		for stop := lo; stop < hi; stop++ {
			f.bearings[stop] = uint32(int64(costs.Bearing(r.problem.Depot, stop) * (fullTurn / (2 * math.Pi))))
			f.closeness[stop] = f.closenessOf(r.out[stop])
		}
	})
	if run.Card() != nil {
		f.depth = deviceDepth
	}
	f.lo = f.ceiling(r.out[0]) + 1
	f.prepare()
	return f
}

// grain returns how many ends a thread takes at a time: the share asked for, or all of a small front.
func (f *front) grain(run *backend.Run, share int) int {
	if len(f.open) <= fewEnds || run.Threads() == 1 {
		return fewEnds
	}
	return share
}

func (f *front) progress() float64 { return float64(f.opened) / float64(len(f.out)) }

// prepare picks the next band's stops, in proportion to the ends that stay open: that keeps a band a few
// stops deep, however dense they are. It touches nothing that finding pairs reads.
func (f *front) prepare() {
	last := f.opened + max(fewestOpened, int(float64(f.stayed-f.waiting)*f.depth)+f.waiting/waitingToOpened)
	f.nextLo = f.floor
	if last < len(f.out) {
		f.nextLo = max(f.floor, min(f.lo-1, f.ceiling(f.out[last])+1))
	}
	fresh, stop := f.fresh[:0], f.opened
	for ; stop < len(f.out) && f.ceiling(f.out[stop]) >= f.nextLo; stop++ {
		if f.roles[stop] != 0 && !f.savesTooLittle(stop) {
			fresh = append(fresh, uint64(f.bearings[stop])<<32|uint64(stop))
		}
	}
	f.fresh, f.opened, f.spare = fresh, stop, resized(f.spare, len(fresh))
	sortKeys(fresh, f.spare)
}

// savesTooLittle reports whether a stop lies on the depot, where it saves 0 with any partner, and that is
// not worth a join.
func (f *front) savesTooLittle(stop int) bool {
	return f.out[stop] == 0 && f.floor > 0 && f.costs.Coincide(stop, f.problem.Depot)
}

// advance moves on to the prepared band, dropping the ends that are joined or full.
func (f *front) advance(run *backend.Run) {
	f.hi, f.lo, f.horizon = f.lo, f.nextLo, f.horizonAt(f.nextLo)
	keys, roles, stayed := f.keys, f.roles, 0
	for _, key := range keys { // without a branch, as ends go at random
		keys[stayed] = key
		stayed += int(roles[uint32(key)] & tail)
	}
	f.keys, f.spare, f.stayed = mergeKeys(f.spare, keys[:stayed], f.fresh), keys, stayed
	blocks := integers.CeilDiv(len(f.keys), endsInBlock)
	f.open, f.blockReach = resized(f.open, len(f.keys)), resized(f.blockReach, blocks)
	var waiting atomic.Int64
	run.For(blocks, f.grain(run, 8*endsInBlock)/endsInBlock, func(_, lo, hi int) {
		if count := f.fillBlocks(lo, hi); count > 0 {
			waiting.Add(int64(count))
		}
	})
	f.maxReach, f.waiting = 0, int(waiting.Load())
	for _, reach := range f.blockReach {
		f.maxReach = max(f.maxReach, reach)
	}
}

// fillBlocks writes some blocks' open ends from their keys, and returns how many of them wait.
func (f *front) fillBlocks(lo, hi int) (waiting int) {
	limited, horizon := f.problem.Limits.Any(), f.horizon
	for block := lo; block < hi; block++ {
		var greatest int32 // positive floats are ordered as their bits, which compare without a branch
		for place := block * endsInBlock; place < min((block+1)*endsInBlock, len(f.keys)); place++ {
			e, key := &f.open[place], f.keys[place]
			e.bearing, e.stop, e.waits = uint32(key>>32), int32(key), 0
			e.reach, e.end = horizon.reach(f.closeness[e.stop]), f.ends[e.stop].end
			if limited && f.isHalfFull(e) {
				e.waits = 1
				waiting++
			}
			greatest = max(greatest, int32(math.Float32bits(e.reach)))
		}
		f.blockReach[block] = math.Float32frombits(uint32(greatest))
	}
	return waiting
}

// isHalfFull reports whether a route fills over half of the first limit that is set. Stops that may still
// join others at their own position never count, as those would all ask for the same partner.
func (f *front) isHalfFull(e *openEnd) bool {
	switch l := &f.problem.Limits; {
	case 2*f.out[e.stop] < f.hi:
		return false
	case l.Capacity > 0:
		return 2*e.load > l.Capacity
	case l.MaxStops > 0:
		return 2*int(e.stops) > l.MaxStops
	default:
		return 2*e.booked-f.hi >= l.MaxLength
	}
}
