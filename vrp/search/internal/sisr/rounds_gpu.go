package sisr

import (
	"time"
	"unsafe"

	"geotour/backend"
	"geotour/gpu"
	"geotour/vrp"
	"geotour/vrp/search/internal/anneal"
)

// deviceRounds plays the rounds of all chains on the GPU, where their plans stay.
type deviceRounds struct {
	card   *gpu.Session
	mirror *gpu.Mirror[deviceState]
	lay    layout
	states []deviceState // by chain, as the card has them at the beginning
}

// newState returns what the kernels begin with, but for the room of the proposals.
func newState(p *Plan) deviceState {
	best := p.bestAtFirst()
	return deviceState{Plan: *p, claims: newClaims(p), best: best, seen: best, kept: p.outline()}
}

// settleKernels loads them for the rules, and returns the deadline. A long wait for the driver's compiler moves that,
// so as to leave the search a part of its time.
func (m *Model) settleKernels(card *gpu.Session, deadline time.Time) time.Time {
	const leastShare = 4
	least := time.Until(deadline) / leastShare
	card.Settle(m.Settled())
	if deadline.IsZero() || least <= 0 || time.Until(deadline) > least {
		return deadline
	}
	return time.Now().Add(least)
}

// onDevice returns so many chains for plans like that of some routes, each with such a batch.
func onDevice(run *backend.Run, lay layout, routes []vrp.Route, batch, chains int) (anneal.Engine, error) {
	run.Stage("upload", backend.GPU)
	d := &deviceRounds{card: run.Card(), lay: lay}
	for range chains {
		d.states = append(d.states, newState(lay(routes, false)))
	}
	m := &d.states[0].Model
	room := m.roomFor(batch, maxSubroutes, int(m.width))
	scratch := chains * (room.bytes() + batch*int(unsafe.Sizeof(move{})))
	if err := d.card.CheckMemory("the search", gpu.BytesOf(d.states)+uint64(scratch)); err != nil {
		return anneal.Engine{}, err
	}
	d.mirror = gpu.NewMirror(d.card, d.states)
	engine := anneal.Engine{Batch: chains * batch, Play: d.play}
	for k := range d.states {
		state := &d.states[k]
		gpu.Scratch(d.mirror, &state.moves, batch)
		gpu.Scratch(d.mirror, &state.room.places, room.places)
		gpu.Scratch(d.mirror, &state.room.edges, room.places)
		gpu.Scratch(d.mirror, &state.room.summaries, room.summaries)
		gpu.Scratch(d.mirror, &state.room.segments, room.segments)
		gpu.Scratch(d.mirror, &state.room.calls, room.calls)
		engine.Chains = append(engine.Chains, deviceChain{deviceRounds: d, state: state})
	}
	return engine, run.Err()
}

func (d *deviceRounds) play(r anneal.Round, rounds int64) {
	groups, states := len(d.states)*int(r.Batch), d.mirror.Arg()
	for end := r.Number + rounds; r.Number < end; r.Number++ {
		d.card.Launch("sisr_propose", groups, gpu.Lanes, states, r.Seed, r.Number, r.Batch, r.Temperature)
		d.card.Launch("sisr_apply", groups, gpu.Lanes, states, r.Number, r.Batch)
		if d.states[0].Has(peaked) {
			d.card.Launch("sisr_peaks", len(d.states), gpu.Lanes, states)
		}
	}
}

// deviceChain is one of the plans on the card.
type deviceChain struct {
	*deviceRounds
	state *deviceState
}

func (c deviceChain) Begin(routes []vrp.Route, lenient bool) {
	*c.state = newState(c.lay(routes, lenient))
	c.mirror.Upload(c.state)
}

// standing returns how the plan stands, and whether it is yet to be kept, as that waits for the next round.
func (c deviceChain) standing() (now standing, best vrp.Score, isUnkept bool) {
	now, best = gpu.Field(c.mirror, &c.state.standing), gpu.Field(c.mirror, &c.state.best)
	if now.beats(best) {
		return now, now.Score, true
	}
	return now, best, false
}

func (c deviceChain) Scores() (now, best vrp.Score) {
	standing, best, _ := c.standing()
	return standing.Score, best
}

func (c deviceChain) Routes() []vrp.Route {
	gpu.Download(c.mirror, &c.state.Edges)
	gpu.Download(c.mirror, &c.state.Routes)
	return c.routesOf(c.state.outline())
}

func (c deviceChain) BestRoutes() []vrp.Route {
	if _, _, isUnkept := c.standing(); isUnkept {
		return c.Routes()
	}
	gpu.Download(c.mirror, &c.state.kept)
	return c.routesOf(c.state.kept)
}

// routesOf gives none if the card has failed, as what was downloaded is void then.
func (c deviceChain) routesOf(o outline) []vrp.Route {
	if c.card.Err() != nil {
		return nil
	}
	return c.state.routesOf(o)
}

func (c deviceChain) Overloads(list []float64) []float64 {
	gpu.Download(c.mirror, &c.state.Routes)
	return c.state.overloads(list)
}

func (c deviceChain) Fine(rates []float64) {
	c.state.setFines(rates)
	gpu.Update(c.mirror, &c.state.Routes)
}
