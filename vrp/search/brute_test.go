package search_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"geotour/backend"
	"geotour/internal/testkit"
	"geotour/vrp"
	"geotour/vrp/internal/work"
	"geotour/vrp/search"
	"geotour/vrp/search/internal/richvrp"
)

func checkedScore(t *testing.T, p *vrp.Problem, plan *vrp.Plan, err error) vrp.Score {
	t.Helper()
	if err == nil {
		err = vrp.Check(p, plan)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p.Score(plan)
}

// searcher remembers what the search makes of small problems.
type searcher struct {
	t      *testing.T
	run    *backend.Run
	scores map[string]vrp.Score
}

func (s searcher) score(seed uint64, names ...string) vrp.Score {
	key := fmt.Sprint(seed, withNeeds(names))
	if _, isKnown := s.scores[key]; !isKnown {
		p := smallProblem(seed, names...)
		plan, _, err := search.Improve(s.run, p, testkit.Must(search.Start(s.run, p)), search.Budget{})
		s.scores[key] = checkedScore(s.t, p, plan, err)
	}
	return s.scores[key]
}

// binds reports whether a rule changes the score in the company of another. One that the other needs is taken to.
func (s searcher) binds(seed uint64, rule, other smallRule) bool {
	without := append(slices.Clone(rule.needs), other.name)
	return slices.Contains(withNeeds(without), rule.name) ||
		s.score(seed, without...) != s.score(seed, rule.name, other.name)
}

// seedFor returns the first at which each of two rules binds on its own.
func (s searcher) seedFor(a, b smallRule) (seed uint64) {
	const mostSeeds = 40
	for seed < mostSeeds && (!s.binds(seed, a, smallRule{}) || !s.binds(seed, b, smallRule{})) {
		seed++
	}
	return seed
}

func TestEveryPairOfRulesEqualsBruteForce(t *testing.T) {
	s := searcher{t: t, run: testkit.StartFor(t, backend.CPU), scores: map[string]vrp.Score{}}
	var pairs int
	var missed []string
	binding := map[string]int{}
	for k, a := range smallRules {
		for _, b := range smallRules[:k] {
			seed := s.seedFor(a, b)
			if s.binds(seed, a, b) && s.binds(seed, b, a) {
				binding[a.name]++
				binding[b.name]++
			}
			name := fmt.Sprintf("%s with %s, seed %d", a.name, b.name, seed)
			p := smallProblem(seed, a.name, b.name)
			want := bruteForce(p)
			if got := s.score(seed, a.name, b.name); got != want {
				t.Errorf("%s: got %+v, want %+v", name, got, want)
			}
			// Larger problems get the annealing, which promises no optimum.
			plan, _, err := richvrp.Improve(s.run, p, testkit.Must(search.Start(s.run, p)), work.Budget{Seed: 1, Iterations: 4000})
			if got := checkedScore(t, p, plan, err); got.Beats(want) {
				t.Errorf("%s: the annealing's %+v beats %+v", name, got, want)
			} else if got != want {
				missed = append(missed, name)
			}
			pairs++
		}
	}
	if len(missed) > pairs/50 {
		t.Errorf("the annealing missed %d of %d optima:\n%s", len(missed), pairs, strings.Join(missed, "\n"))
	}
	for _, rule := range smallRules {
		if binding[rule.name] < len(smallRules)/5 {
			t.Errorf("%s binds in only %d pairs", rule.name, binding[rule.name])
		}
	}
}

// eachOrder visits all routes of up to four stops and reloads that begin with some.
func eachOrder(stops []int32, mayReload bool, visit func([]int32)) {
	const most = 4
	for stop := int32(firstStop); stop < smallPlaces && len(stops) < most; stop++ {
		if longer := append(slices.Clip(stops), stop); !slices.Contains(stops, stop) {
			visit(longer)
			eachOrder(longer, mayReload, visit)
			if mayReload {
				eachOrder(append(longer, vrp.Reload), mayReload, visit)
			}
		}
	}
}

// A best plan has few routes, so it would hide most timetables that are missed.
func TestEveryRouteGetsItsBestTimetable(t *testing.T) {
	const seeds = 12
	for _, names := range [][]string{
		{"lunch", "duration"},
		{"lunch", "driving limits"},
		{"lunch", "windows", "time price"},
		{"lunch en route", "several windows", "duration"},
		{"limits en route", "time price"},
		{"rides", "lunch"},
		{"rides", "several windows", "duration"},
		{"releases", "reloads", "time price", "lunch"},
		{"days", "several windows", "duration"},
		{"days", "windows", "length"},
		{"days", "rides", "most stops"},
		{"nights at depot", "rides", "several windows"},
		{"lunch en route", "driving limits", "windows"},
		{"lunch", "driving limits", "days", "duration"},
		{"time price", "days", "lunch"},
		{"time price", "days", "several windows"},
		{"time price", "limits en route", "nights at depot"},
		{"time price", "rides", "several windows"},
		{"time price", "rides", "days", "windows"},
	} {
		for seed := range uint64(seeds) {
			p, vehicle := smallProblem(seed, names...), int(seed%2)
			possible := map[string]outcome{}
			eachRoute(p, vehicle, func(_ int, stops []int32, best outcome) { possible[fmt.Sprint(stops)] = best })
			eachOrder(nil, p.Fleet.Vehicles[vehicle].MayReload(), func(stops []int32) {
				e := p.Evaluate(vehicle, stops)
				got := p.Fleet.ScoreOf(vehicle, e)
				want, holds := possible[fmt.Sprint(stops)]
				if e.Holds() != holds || holds && (got.Cost != want.price || got.End != want.end) {
					t.Errorf("%q, seed %d, stops %v: got %+v, want %t and %+v", names, seed, stops, e, holds, want)
				}
			})
		}
	}
}
