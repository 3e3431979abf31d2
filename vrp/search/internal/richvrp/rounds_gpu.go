package richvrp

import (
	"unsafe"

	"geotour/backend"
	"geotour/gpu"
	"geotour/internal/geodesy"
	"geotour/vrp"
	"geotour/vrp/search/internal/anneal"
)

// address is a pointer on the card.
type address = int64

// cardModel is Model in fleet_rules.cuh.
type cardModel struct {
	stops, slots, vehicleCount, kinds int32
	timed                             bool

	outOf                       address
	stride                      int64
	table, times, lengths, rows address
	columns                     int64
	sites                       address
	rule                        geodesy.Rule
	scale, bend                 float64
	depotLegs                   address

	vehicles, facts, demand, nearest address
	habits
}

// cardPlan is Plan in fleet_draft.cuh.
type cardPlan struct {
	cardModel
	nodes, routes, idle, absence, totals, claims, kept address
	moves, places, gaps                                address
}

// cardMove has the size of Move in fleet_draft.cuh.
type cardMove struct {
	_ [3]int64
	_ [maxRemoved]int32
	_ [maxStretches]struct {
		_ route
		_ [4]int64
		_ use
		_ [2]span
	}
}

// totals are the plan's scores on the card. Kernel twin: Totals.
type totals struct{ score, best, seen vrp.Score }

// cardRounds plays rounds on the GPU, where the plan stays. A warp makes a proposal.
type cardRounds struct {
	card     *gpu.Session
	plan     address
	balanced bool

	nodes           gpu.Slice[node]
	routes          gpu.Slice[route]
	idle, kept      gpu.Slice[int32]
	absence, claims gpu.Slice[int64]
	totals          gpu.Slice[totals]
}

func newCardRounds(run *backend.Run, p *plan, batch int) (*cardRounds, error) {
	run.Stage("upload", backend.GPU)
	card, draftPlaces := run.Card(), batch*maxStretches*int(p.width)
	tables := len(p.outOf) + len(p.table) + len(p.times) + len(p.lengths) + len(p.depotLegs)
	if err := card.CheckMemory("the search", uint64(8*tables+draftPlaces*int(unsafe.Sizeof(node{}))+len(p.nodes)*600)); err != nil {
		return nil, err
	}
	c := &cardRounds{
		card: card, balanced: p.balanced, nodes: gpu.Make[node](card, len(p.nodes)), routes: gpu.Make[route](card, len(p.routes)),
		idle: gpu.Make[int32](card, len(p.idle)), kept: gpu.Make[int32](card, len(p.nodes)+len(p.routes)),
		absence: gpu.Make[int64](card, len(p.absence)), claims: gpu.Make[int64](card, len(p.nodes)+len(p.vehicles)), totals: gpu.Make[totals](card, 1),
	}
	c.plan = upload(card, []cardPlan{{
		cardModel: uploadModel(card, p.model, len(p.routes)),
		nodes:     c.nodes.Arg(), routes: c.routes.Arg(), idle: c.idle.Arg(), absence: c.absence.Arg(),
		totals: c.totals.Arg(), claims: c.claims.Arg(), kept: c.kept.Arg(),
		moves: gpu.Make[cardMove](card, batch).Arg(), places: gpu.Make[int32](card, draftPlaces).Arg(), gaps: gpu.Make[gap](card, draftPlaces).Arg(),
	}})
	return c, run.Err()
}

func uploadModel(card *gpu.Session, m *model, slots int) cardModel {
	c := cardModel{
		stops: m.stops, slots: int32(slots), vehicleCount: int32(len(m.vehicles)), kinds: m.kinds, timed: m.timed,
		outOf: upload(card, m.outOf), stride: int64(m.stride), depotLegs: upload(card, m.depotLegs),
		table: upload(card, m.table), times: upload(card, m.times), lengths: upload(card, m.lengths), rows: upload(card, m.rows), columns: int64(m.columns),
		vehicles: upload(card, m.vehicles), facts: upload(card, m.facts), demand: upload(card, m.demand), nearest: upload(card, m.nearest), habits: m.habits,
	}
	if e := m.estimate; e != nil {
		c.sites, c.rule, c.scale, c.bend = upload(card, e.Places), e.Rule, e.Scale, e.Bend
	}
	return c
}

// upload returns a null pointer for no values.
func upload[T any](card *gpu.Session, values []T) address {
	if len(values) == 0 {
		return 0
	}
	return gpu.Copy(card, values).Arg()
}

func (c *cardRounds) begin(p *plan) {
	c.nodes.Upload(p.nodes)
	c.routes.Upload(p.routes)
	c.idle.Upload(p.idle)
	c.absence.Upload(p.absence)
	c.kept.Upload(p.outline())
	c.totals.Upload([]totals{{p.score, p.score, p.score}})
	c.claims.Clear()
}

func (c *cardRounds) Play(r *anneal.Round) {
	c.propose(r)
	blocks, threads := r.Grid()
	if c.card.Launch("fleet_apply", blocks, threads, c.plan, r.Number, r.Batch); c.balanced {
		c.card.Launch("fleet_longest", 1, 32, c.plan)
	}
}

// propose also keeps the plan if it is the best so far, even with a batch of none.
func (c *cardRounds) propose(r *anneal.Round) {
	blocks, threads := r.Grid()
	c.card.Launch("fleet_propose", blocks, threads, c.plan, int64(r.Seed), r.Number, r.Batch, r.Temperature)
}

func (c *cardRounds) lowest() vrp.Score {
	var t [1]totals
	c.totals.Download(t[:])
	if t[0].score.Beats(t[0].best) {
		return t[0].score
	}
	return t[0].best
}

func (c *cardRounds) best() outline {
	c.propose(&anneal.Round{})
	kept := make(outline, c.kept.Len())
	c.kept.Download(kept)
	return kept
}
