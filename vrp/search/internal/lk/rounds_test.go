package lk

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/integers"
	"geotour/internal/testkit"
	"geotour/vrp/internal/mst"
	"geotour/vrp/internal/work"
)

// drawGraph starts from the tour or a path by number. It leaves heaps as they are.
func drawGraph(t *rapid.T, run clock, most int) *graph {
	costs := drawProblem(t, mostEnumerated+2, most).Costs
	way := rapid.SampledFrom(append([]terminals{{0, 0}}, shapes(0, costs.Len()-1)...)).Draw(t, "ends")
	start := pathByNumber(costs, way, 0, costs.Len()-1)
	return newGraph(run.Run, costs, way, way.lead(start.Stops), start.Length)
}

func startClock(kind backend.Kind) clock { return clock{Clock: mst.Clock{Run: testkit.Start(kind)}} }

func drawStarts(t *rapid.T, u *guide) []start {
	starts := []start{u.startAlong(nil)}
	for range rapid.IntRange(1, 5).Draw(t, "others") {
		random := work.Stream(rapid.Uint64().Draw(t, "greedy"), 0, 0)
		starts = append(starts, u.startAlong(u.greedyTour(&random, func() bool { return false })))
	}
	return starts
}

// drawRound draws from all kinds of round.
func drawRound(t *rapid.T, nodes, members int) *round {
	r := &round{kind: kind(rapid.IntRange(0, 2).Draw(t, "kind")), members: members, seed: rapid.Uint64().Draw(t, "seed"), number: 7}
	if r.kind != crossovers {
		r.first = rapid.IntRange(0, 1).Draw(t, "first")
		r.members -= r.first
	}
	switch r.kind {
	case descents:
		r.slots, r.depth = rapid.IntRange(1, wordsFor(nodes)).Draw(t, "slots"), rapid.SampledFrom([]int{quickDepth, loneDepth}).Draw(t, "depth")
	case kicks:
		r.kicks = rapid.IntRange(1, 24).Draw(t, "kicks")
		r.slots = integers.CeilDiv(r.kicks, r.members)
	case crossovers:
		r.slots, r.heat = rapid.IntRange(1, nodes/4).Draw(t, "slots"), rapid.SampledFrom([]float64{0, 0.3}).Draw(t, "heat")
		r.bounds = rapid.SampledFrom([]childBounds{widestBounds, quickBounds, {cycleLegs: 9, subtours: 3, splicers: 4}}).Draw(t, "bounds")
		r.partners = make([]int32, members)
		pair(r.partners, r.random(0, 0))
	}
	return r
}

func standingsOf(starts []start) (standings []standing) {
	for _, s := range starts {
		standings = append(standings, standing{length: s.length})
	}
	return standings
}

// recount checks a ring's cells, and returns its plain length without bonds.
func recount(t *rapid.T, g *graph, r *ring) (length geo.Cost) {
	bonds := int(g.dummy) - len(g.places)
	if g.isPath() {
		bonds += int(flag(g.fixed[0]) + flag(g.fixed[1]))
	}
	for position, c := range r.cells {
		next := r.cells[(position+1)%g.nodes].node
		if r.position[c.node] != int32(position) || c.leg != g.cost(c.node, next) || c.leg > g.unreachable()/2 {
			t.Fatalf("position %d holds %+v", position, c)
		}
		if c.leg == bond {
			bonds--
		} else if max(c.node, next) != g.dummy {
			length += g.plainCost(c.node, next)
		}
	}
	if bonds != 0 {
		t.Fatalf("%d bonds are lost among %d nodes", bonds, g.nodes)
	}
	return length
}

func TestGainsEqualRecount(t *testing.T) {
	var taken [3]int32 // by kind
	testkit.Check(t, 80, func(t *rapid.T) {
		run := startClock(backend.MCPU)
		defer run.Close()
		u := newGuide(run, drawGraph(t, run, 700), nil, fewestSteps)
		host, starts := newHostRounds(run, u), drawStarts(t, u)
		host.admit(starts)
		host.takeAim(u.aimAt(run, starts[0].order))
		standings := standingsOf(starts)
		for range 20 {
			r, before := drawRound(t, u.nodes, len(starts)), slices.Clone(standings)
			host.play(r, standings)
			for member, st := range standings {
				if length := recount(t, u.graph, host.members[member].ring); length != st.length || length > before[member].length {
					t.Fatalf("the length went from %d to %d, predicted %d", before[member].length, length, st.length)
				}
			}
			taken[r.kind] += standings[r.first].taken
		}
	})
	if slices.Contains(taken[:], 0) {
		t.Errorf("by kind of round, %v proposals were taken", taken)
	}
}

func TestCardChoosesTheHostsCandidates(t *testing.T) {
	testkit.NeedGPU(t)
	testkit.Check(t, 100, func(t *rapid.T) {
		run := startClock(backend.GPU)
		defer run.Close()
		g, steps := drawGraph(t, run, 1500), rapid.SampledFrom([]int{fewestSteps, 0}).Draw(t, "steps")
		twin := *g
		twin.penalty = slices.Clone(g.penalty)
		want, got := newGuide(run, g, nil, steps), newGuide(run, &twin, newDeviceGraph(run, &twin), steps)
		switch {
		case run.Err() != nil:
			t.Fatal(run.Err())
		case !slices.Equal(got.penalty, want.penalty):
			t.Fatal("the penalties differ")
		case !slices.Equal(got.candidates, want.candidates) || !slices.Equal(got.likelyEnds, want.likelyEnds):
			t.Fatal("the candidates differ")
		}
	})
}

func TestCardPlaysTheHostsRounds(t *testing.T) {
	testkit.NeedGPU(t)
	testkit.Check(t, 100, func(t *rapid.T) {
		run := startClock(backend.GPU)
		defer run.Close()
		u := newGuide(run, drawGraph(t, run, 1500), nil, fewestSteps)
		starts := drawStarts(t, u)
		host, device := newHostRounds(run, u), newDeviceRounds(newDeviceGraph(run, u.graph), u, len(starts), 1)
		host.admit(starts)
		host.takeAim(u.aimAt(run, starts[0].order))
		device.admit(starts[:1])
		device.admit(starts[1:])
		device.takeAim(host.aim)
		want, got := standingsOf(starts), standingsOf(starts)
		for range 30 {
			r := drawRound(t, u.nodes, len(starts))
			if kicked := host.play(r, want); device.play(r, got) != kicked || !slices.Equal(got, want) {
				t.Fatalf("after %+v the standings are %v, want %v (%v)", *r, got, want, run.Err())
			}
			for member := range starts {
				if !slices.Equal(device.order(member), host.order(member)) {
					t.Fatalf("after %+v member %d differs", *r, member)
				}
			}
		}
	})
}

func TestClaimsCrossAsChordsDo(t *testing.T) {
	testkit.Check(t, 500, func(t *rapid.T) {
		cuts := rapid.SliceOfNDistinct(rapid.Int32Range(0, 30), 2, 5, rapid.ID)
		a, b := cuts.Draw(t, "a"), cuts.Draw(t, "b")
		slices.Sort(a)
		slices.Sort(b)
		// Round the ring, they cross if they share a cut or take turns more than twice.
		var owners []int32
		for position := range int32(31) {
			if owner := flag(slices.Contains(a, position)) + 2*flag(slices.Contains(b, position)); owner != 0 {
				owners = append(owners, owner)
			}
		}
		want := slices.Contains(owners, 3) || len(slices.Compact(owners)) > 3
		if first, second := claimOf(a), claimOf(b); first.crosses(&second) != want {
			t.Fatalf("%v and %v: want %t", a, b, want)
		}
	})
}

func TestCyclesHoldEachLegInWhichParentsDifferOnce(t *testing.T) {
	testkit.Check(t, 60, func(t *rapid.T) {
		run := startClock(backend.CPU)
		defer run.Close()
		u := newGuide(run, drawGraph(t, run, 300), nil, 0)
		starts := drawStarts(t, u)
		p := parents{a: u.ringAlong(starts[0]), b: u.ringAlong(starts[1]), salt: rapid.Uint32().Draw(t, "salt")}
		var (
			differing, traced []int32
			gains             geo.Cost
		)
		for position := range p.a.size() {
			if p.b.has(p.a.cells[position].node, p.a.cells[p.a.wrap(position+1)].node) {
				continue
			}
			ends, gain := p.trace(position, u.nodes, nil)
			differing, gains = append(differing, position), gains+gain
			for _, e := range ends {
				traced = append(traced, p.a.legIndex(e))
			}
		}
		if slices.Sort(traced); !slices.Equal(traced, differing) || gains != p.a.length-p.b.length {
			t.Fatalf("the cycles gain %d with the legs %v, want %d with %v", gains, traced, p.a.length-p.b.length, differing)
		}
	})
}

func TestPopulationShrinksAsTheTourGrows(t *testing.T) {
	for _, budget := range []work.Budget{{}, {Iterations: 1e6}, {Iterations: math.MaxInt64}, {Deadline: time.Now()}} {
		small, large := effortFor(budget, 10_000), effortFor(budget, 1_000_000)
		if large.members >= small.members || large.members*hostBytesPerCell > 2000 {
			t.Errorf("%+v: %d members for 10,000 nodes, and %d for a million", budget, small.members, large.members)
		}
	}
}

func TestLabelsEqualPlainBytes(t *testing.T) {
	testkit.Check(t, 50, func(t *rapid.T) {
		n := rapid.Int32Range(1, 3000).Draw(t, "positions")
		l, want := newLabels(int(n)), make([]uint8, n)
		for range 10 {
			lo := rapid.Int32Range(0, n).Draw(t, "lo")
			hi, bits := n-rapid.Int32Range(0, n-lo).Draw(t, "after"), rapid.Uint8().Draw(t, "bits")
			l.toggle(lo, hi, bits)
			for position := range n {
				if lo <= position && position < hi {
					want[position] ^= bits
				}
				if got := l.at(position); got != want[position] {
					t.Fatalf("position %d has label %d, want %d", position, got, want[position])
				}
			}
		}
	})
}

func TestGreedyToursDifferAndServeEveryShape(t *testing.T) {
	run := startClock(backend.CPU)
	defer run.Close()
	for _, costs := range []geo.Costs{scatter(1, 700, 1e6, geo.Sphere), randomTable(1, 100, 1000, 0, true), randomTable(1, 100, 1000, 0, false)} {
		for _, way := range append(shapes(0, costs.Len()-1), terminals{0, 0}) {
			first := pathByNumber(costs, way, 0, costs.Len()-1)
			u := newGuide(run, newGraph(run.Run, costs, way, way.lead(first.Stops), first.Length), nil, fewestSteps)
			var lengths [2]geo.Cost
			for k := range lengths {
				random := work.Stream(1, 0, int64(k))
				lengths[k] = u.startAlong(u.greedyTour(&random, run.Halted)).length / u.fineness
			}
			if lengths[0] == lengths[1] || max(lengths[0], lengths[1]) > first.Length/4 {
				t.Errorf("%+v: from %d, the greedy tours are %v long", way, first.Length, lengths)
			}
		}
	}
}

func TestGreedyTourTakesFewPassesWhereAllHaveTheSameNearest(t *testing.T) {
	const n = 400
	lengths := make([]float64, n*n)
	for at := range lengths {
		lengths[at] = float64((1 + at/n) * (1 + at%n))
	}
	costs, run := testkit.Must(geo.NewTable(context.Background(), n, lengths)), startClock(backend.CPU)
	defer run.Close()
	first, way := pathByNumber(costs, terminals{0, 0}, 0, n-1), terminals{0, 0}
	u := newGuide(run, newGraph(run.Run, costs, way, way.lead(first.Stops), first.Length), nil, 0)
	random, passes := work.Stream(1, 0, 0), 0
	order := u.greedyTour(&random, func() bool { passes++; return false })
	if len(order) != n || passes > 10 {
		t.Errorf("%d nodes in %d passes", len(order), passes)
	}
}

// countedRounds counts the rounds of each kind.
type countedRounds struct {
	rounds
	played [crossovers + 1]int
}

func (c *countedRounds) play(r *round, standings []standing) int {
	c.played[r.kind]++
	return c.rounds.play(r, standings)
}

func TestNoGenerationBeginsThatCannotEndInTime(t *testing.T) {
	costs, run := scatter(1, 100, 1e6, geo.Plane), startClock(backend.CPU)
	defer run.Close()
	first, way := pathByNumber(costs, terminals{0, 0}, 0, 99), terminals{0, 0}
	u := newGuide(run, newGraph(run.Run, costs, way, way.lead(first.Stops), first.Length), nil, 0)
	run.Deadline = time.Now().Add(time.Hour)
	counted := &countedRounds{rounds: newHostRounds(run, u)}
	s := newSearch(run, u, counted, effort{members: 8, kicks: 100}, 1, first.Length)
	s.took[crossovers] = 2 * time.Hour
	if order := s.breed(); len(order) != u.nodes || s.kicked != 100 || counted.played[crossovers] > 0 {
		t.Errorf("%d nodes after %d kicks, in the rounds %v", len(order), s.kicked, counted.played)
	}
}
