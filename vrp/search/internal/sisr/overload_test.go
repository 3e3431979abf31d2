package sisr

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/rule"
	"geotour/vrp/internal/vrptest"
	"geotour/vrp/internal/work"
	"geotour/vrp/search/internal/anneal"
)

func evaluate(p *vrp.Problem, m *Model, r vrp.Route) *vrp.RouteEval {
	places := slices.Clone(r.Stops)
	for k, stop := range places {
		if stop != vrp.Reload {
			places[k] = m.Places[stop]
		}
	}
	return p.Evaluate(r.Vehicle, places)
}

func TestOverloadedRoutesAreThoseThatTheCheckerRefuses(t *testing.T) {
	run, overloaded, late := testkit.StartFor(t, backend.CPU), int64(0), 0
	testkit.Check(t, 200, func(t *rapid.T) {
		p := vrptest.Problem(t, 30, 12, 100)
		m, routes := modelOf(run, p)
		first, h := begun(run, m, routes, m.mayBeLenient(), 20)
		play(20, 20, h.Play)
		for stop := range m.Stops {
			if first.Data[stop].isBarred && first.IsWaiting(stop) && !h.plan.IsWaiting(stop) {
				t.Fatalf("stop %d has come in, which no vehicle can serve", stop)
			}
		}
		refused, overloads, best := int64(0), h.Overloads(nil), h.BestRoutes()
		for slot, r := range h.Routes() {
			holds := len(r.Stops) == 0 || evaluate(p, m, r).Holds()
			if holds == (overloads[slot] > 0) || len(best[slot].Stops) > 0 && !evaluate(p, m, best[slot]).Holds() {
				t.Fatalf("slot %d has %v with an overload of %v, and at best %v", slot, r, overloads[slot], best[slot])
			}
			if !holds {
				refused++
			}
			if h.plan.Routes[slot].overtime > 0 {
				late++
			}
		}
		if overloaded += refused; refused != h.plan.overloaded {
			t.Fatalf("%d routes count as overloaded, want %d", h.plan.overloaded, refused)
		}
	})
	if overloaded < 20 || late < 10 {
		t.Errorf("only %d routes were overloaded, %d by overtime", overloaded, late)
	}
}

func TestChainsWithOverloadsGiveOnePlanOnEveryBackend(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		checks := 6
		if testkit.OnCPUDevice(kind) {
			checks = 2
		}
		testkit.Check(t, checks, func(t *rapid.T) {
			p, chains := vrptest.RichProblem(t, 20, 12, 40), rapid.SampledFrom([]int{3, 1, 2}).Draw(t, "chains")
			on := func(kind backend.Kind) []vrp.Route {
				run := testkit.Start(kind)
				defer run.Close()
				m, routes := modelOf(run, p)
				if run.Card() != nil {
					run.Card().Settle(m.Settled())
				}
				s := newSearch(run, m, len(routes), work.Budget{Seed: 1, Iterations: 8000, Batch: 50})
				s.lenient = m.withGive().withGrace(routes)
				first := s.lay(routes, false).Score
				a := anneal.NewAnnealer(run, testkit.Must(s.newEngine(routes, chains)), routes, first, first.Cost, m.Stops)
				a.Anneal(routes, &anneal.Schedule{Budget: s.budget, Stops: m.Stops, Hottest: hottest, Coldest: coldest, Chains: chains, Lenient: m.mayBeLenient()})
				best, score := a.Best()
				if again := s.lay(best, false).Score; run.Err() != nil || again != score {
					t.Fatalf("%v; the best plan has %v, not %v", run.Err(), again, score)
				}
				for _, r := range best {
					if e := evaluate(p, m, r); !e.Holds() {
						t.Fatalf("%v breaks a rule: %+v", r, e)
					}
				}
				return best
			}
			if got, want := on(kind), on(backend.CPU); !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v, and on cpu %v", got, want)
			}
		})
	})
}

func TestBackhaulsWithoutOrderAllowWhatTheCheckerDoes(t *testing.T) {
	run, verdicts := testkit.StartFor(t, backend.CPU), map[bool]int{}
	testkit.Check(t, 150, func(t *rapid.T) {
		p, dice := vrptest.Problem(t, 8, 20), vrptest.NewDice(rapid.Uint64().Draw(t, "dice"))
		f := p.Fleet
		f.Backhauls = rapid.SampledFrom([]vrp.Backhauls{vrp.NeverAlone, vrp.AfterDeliveries}).Draw(t, "backhauls")
		for _, demand := range f.Demand {
			f.Pickup = append(f.Pickup, make([]vrp.Load, len(demand)))
		}
		for _, stop := range p.StopsOutside(nil) {
			role := dice.IntN(5)
			for kind := range f.Demand {
				if load := f.Demand[kind][stop] + 1; role < 2 {
					f.Demand[kind][stop] = load
				} else {
					f.Demand[kind][stop], f.Pickup[kind][stop] = vrp.Load(role/4), load
				}
			}
		}
		m := NewModel(run, p, p.StopsOutside(nil))
		simple := m.simplified(nil)
		for k := 0; simple != m && k < 40; k++ {
			r := vrp.Route{Vehicle: dice.IntN(len(m.Vehicles))}
			for _, stop := range dice.Perm(int(m.Stops))[:1+dice.IntN(min(4, int(m.Stops)))] {
				r.Stops = append(r.Stops, int32(stop))
			}
			want := evaluate(p, m, r).Holds()
			if verdicts[want]++; NewFilling(simple, nil).Lay(0, r) != want {
				t.Fatalf("the checker says %v of %v", want, r)
			}
		}
	})
	if min(verdicts[true], verdicts[false]) < 100 {
		t.Errorf("too few verdicts of one kind: %v", verdicts)
	}
}

func TestOnlyStopsThatLeniencyLetsInAreBarred(t *testing.T) {
	run, seen := testkit.StartFor(t, backend.CPU), map[bool]int{}
	testkit.Check(t, 200, func(t *rapid.T) {
		m, routes := modelOf(run, vrptest.Problem(t, 30, 12))
		lenient := m.withGive().withGrace(routes)
		for stop := range m.Stops {
			hasLegs := slices.ContainsFunc(m.Vehicles, func(v rule.Vehicle) bool {
				return max(m.Leg(v.Start, stop), m.Leg(stop, v.End)) < geo.Unreachable
			})
			isBarred := lenient.Data[stop].isBarred
			if isBarred && (!hasLegs || m.Data[stop].Alone < geo.Unreachable) {
				t.Fatalf("stop %d is barred, though it may be served alone or through others", stop)
			}
			if isBarred || !hasLegs {
				seen[isBarred]++
			}
		}
	})
	if min(seen[true], seen[false]) < 5 {
		t.Errorf("too few stops of one kind: %v", seen)
	}
}
