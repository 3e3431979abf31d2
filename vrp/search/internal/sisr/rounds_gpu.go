package sisr

import (
	"unsafe"

	"geotour/backend"
	"geotour/gpu"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/search/internal/anneal"
)

// groupLanes is lane.Count on the card.
const groupLanes = 32

// deviceRounds plays rounds on the GPU, where the plan stays.
type deviceRounds struct {
	card   *gpu.Session
	mirror *gpu.Mirror[deviceState]
	module string
	state  deviceState // as the card has it at the beginning
}

// newState returns what the kernels begin with, but for the room of the proposals.
func newState(p *Plan) deviceState {
	return deviceState{Plan: *p, claims: newClaims(p), best: p.Score, seen: p.Score, kept: p.outline()}
}

func newDeviceRounds(run *backend.Run, p *Plan, batch int) (*deviceRounds, error) {
	run.Stage("upload", backend.GPU)
	d := &deviceRounds{card: run.Card(), module: "sisr", state: newState(p)}
	if p.Within(rule.BasicFeatures) {
		d.module = "sisr_basic"
	}
	room := p.roomFor(batch, maxSubroutes, int(p.width))
	scratch := room.bytes() + batch*int(unsafe.Sizeof(move{}))
	if err := d.card.CheckMemory("the search", gpu.BytesOf(&d.state)+uint64(scratch)); err != nil {
		return nil, err
	}
	d.mirror = gpu.NewMirror(d.card, &d.state)
	gpu.Scratch(d.mirror, &d.state.moves, batch)
	gpu.Scratch(d.mirror, &d.state.room.places, room.places)
	gpu.Scratch(d.mirror, &d.state.room.edges, room.places)
	gpu.Scratch(d.mirror, &d.state.room.summaries, room.summaries)
	gpu.Scratch(d.mirror, &d.state.room.segments, room.segments)
	gpu.Scratch(d.mirror, &d.state.room.calls, room.calls)
	return d, run.Err()
}

func (d *deviceRounds) begin(p *Plan) {
	d.state = newState(p)
	d.mirror.Upload()
}

func (d *deviceRounds) Play(r *anneal.Round) {
	d.propose(r)
	d.card.Launch(d.module+"_apply", int(r.Batch), groupLanes, d.mirror.Arg(), r.Number)
	if d.state.Has(peaked) {
		d.card.Launch(d.module+"_peaks", 1, groupLanes, d.mirror.Arg())
	}
}

// propose also keeps the plan if it is the best so far, even with a batch of none.
func (d *deviceRounds) propose(r *anneal.Round) {
	d.card.Launch(d.module+"_propose", int(max(r.Batch, 1)), groupLanes, d.mirror.Arg(),
		r.Seed, r.Number, r.Batch, r.Temperature)
}

func (d *deviceRounds) lowest() vrp.Score {
	score, best := gpu.Field(d.mirror, &d.state.Score), gpu.Field(d.mirror, &d.state.best)
	if score.Beats(best) {
		return score
	}
	return best
}

func (d *deviceRounds) best() outline {
	d.propose(&anneal.Round{})
	gpu.Download(d.mirror, &d.state.kept)
	return d.state.kept
}
