package vroom_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/internal/app/vroom"
	"geotour/internal/testkit"
	"geotour/vrp/solve"
)

var usual = vroom.Settings{Explore: vroom.MaxExplore, Options: solve.Options{Backend: backend.CPU}}

func answerTo(ctx context.Context, request object, s vroom.Settings) (object, error) {
	answer, err := vroom.Solve(ctx, []byte(request.String()), s)
	if err != nil {
		return nil, err
	}
	o := parsed(string(testkit.Must(json.Marshal(answer))))
	delete(o.part("summary"), "computing_times")
	return o, nil
}

func inPlanMode(s vroom.Settings) vroom.Settings {
	s.PlanMode = true
	return s
}

// made returns a request in which each rule is used or not by chance. All its costs and times come out whole.
func made(seed uint64, jobs, shipments, vehicles int, hasBreaks bool) object {
	r, sites, uses := rand.New(rand.NewPCG(seed, 0)), 2+(jobs+2*shipments)*2/3, map[string]bool{}
	maybe := func(o object, key string, value any) {
		if _, isDrawn := uses[key]; !isDrawn {
			uses[key] = r.IntN(3) == 0
		}
		if uses[key] && r.IntN(3) > 0 {
			o[key] = value
		}
	}
	matrix := func() (rows [][]int) { // by city blocks, with a toll for going east
		x, y := r.Perm(sites), r.Perm(sites)
		for from := range sites {
			rows = append(rows, nil)
			for to := range sites {
				rows[from] = append(rows[from], 10*(max(2*(x[to]-x[from]), x[from]-x[to])+max(y[to]-y[from], y[from]-y[to])))
			}
		}
		return rows
	}
	horizon, id := 100*sites, 0
	task := func() object {
		id++
		o, opens := object{"id": id, "location_index": r.IntN(sites), "service": r.IntN(20)}, r.IntN(horizon/2)
		maybe(o, "setup", r.IntN(60))
		maybe(o, "service_per_type", object{"slow": r.IntN(90)})
		maybe(o, "setup_per_type", object{"slow": r.IntN(90)})
		maybe(o, "time_windows", [][]int{{opens, opens + r.IntN(60)}, {opens + 100, opens + 200}}[:1+r.IntN(2)])
		return o
	}
	withTerms := func(o object) object {
		maybe(o, "skills", []int{r.IntN(2)})
		maybe(o, "priority", r.IntN(4))
		return o
	}
	var allJobs, allShipments, fleet []object
	for range jobs {
		job := withTerms(task())
		maybe(job, "delivery", []int{r.IntN(6)})
		maybe(job, "pickup", []int{r.IntN(6)})
		allJobs = append(allJobs, job)
	}
	for range shipments {
		allShipments = append(allShipments, withTerms(object{"pickup": task(), "delivery": task(), "amount": []int{r.IntN(6)}}))
	}
	for k := range vehicles {
		v, costs := object{"id": k, "capacity": []int{4 + r.IntN(jobs+4)}, "skills": []int{r.IntN(2)}}, object{}
		for _, end := range [][]string{{"start_index"}, {"end_index"}, {"start_index", "end_index"}}[r.IntN(3)] {
			v[end] = r.IntN(sites)
		}
		maybe(v, "profile", []string{"bike", "toll"}[r.IntN(2)])
		maybe(v, "type", "slow")
		maybe(v, "speed_factor", []float64{0.5, 2}[r.IntN(2)])
		maybe(v, "time_window", []int{r.IntN(20), horizon + r.IntN(horizon)})
		maybe(v, "max_tasks", r.IntN(jobs+3))
		maybe(v, "max_travel_time", r.IntN(horizon))
		maybe(v, "max_distance", r.IntN(horizon))
		if opens := r.IntN(horizon / 2); hasBreaks {
			v["breaks"] = []object{
				{"id": 1, "service": r.IntN(40), "time_windows": [][]int{{opens, opens + 20 + r.IntN(40)}}},
				{"id": 2, "service": r.IntN(40), "time_windows": [][]int{{opens + 30, opens + 60 + r.IntN(90)}}},
			}[:r.IntN(3)]
		}
		maybe(costs, "fixed", r.IntN(100))
		maybe(costs, "per_km", 1000*r.IntN(3))
		maybe(costs, "per_task_hour", 3600*r.IntN(3))
		if v["costs"] = costs; v["profile"] != "toll" {
			maybe(costs, "per_hour", 3600*r.IntN(3))
		}
		fleet = append(fleet, v)
	}
	return parsed(object{"jobs": allJobs, "shipments": allShipments, "vehicles": fleet, "matrices": object{
		"car":  object{"durations": matrix(), "distances": matrix()},
		"bike": object{"durations": matrix(), "distances": matrix()},
		"toll": object{"durations": matrix(), "distances": matrix(), "costs": matrix()},
	}}.String())
}

// costOf returns that of a route without breaks, or +Inf if it breaks a rule.
func costOf(d *driver, route []object) float64 {
	now, load, aboard := d.shift()[0], 0.0, map[any]bool{}
	for _, task := range route {
		if task["type"] == "job" {
			load += task.amount("delivery")
		}
	}
	peak := load
	for _, task := range route {
		way, setup, service := d.goTo(task["location_index"], task)
		now += way
		if task.has("time_windows") {
			begin := math.Inf(1)
			for _, w := range listOf[[]any](task["time_windows"]) {
				if now <= w[1].(float64) {
					begin = min(begin, max(now, w[0].(float64)))
				}
			}
			now = begin
		}
		if math.IsInf(now, 1) || !d.hasSkillsFor(task) || task["type"] == "delivery" && !aboard[task["partner"]] {
			return math.Inf(1)
		}
		if delete(aboard, task["partner"]); task["type"] == "pickup" {
			aboard[task.name()] = true
		}
		now, load = now+setup+service, load+task.amount("pickup")-task.amount("delivery")
		peak = max(peak, load)
	}
	way, _, _ := d.goTo(d.object["end_index"], nil)
	if now+way > d.shift()[1] || len(aboard) > 0 || peak > d.amount("capacity") || !d.isWithinLimits(len(route)) {
		return math.Inf(1)
	}
	return d.cost()
}

// bestOf tries all plans. It returns the priority and the tasks served, both negative, the cost and the routes.
func bestOf(request object, vehicles, route, left []object) []float64 {
	best := make([]float64, 4)
	if len(vehicles) == 0 {
		return best
	}
	best = bestOf(request, vehicles[1:], nil, left)
	if route != nil {
		cost := costOf(newDriver(request, vehicles[0]), route)
		for _, task := range route {
			best[0] -= task.number("priority")
		}
		best[1], best[2], best[3] = best[1]-float64(len(route)), best[2]+cost, best[3]+1
		if math.IsInf(cost, 1) {
			best[0] = cost
		}
	}
	for k, task := range left {
		other := bestOf(request, vehicles, append(slices.Clone(route), task), slices.Delete(slices.Clone(left), k, k+1))
		if slices.Compare(other, best) < 0 {
			best = other
		}
	}
	return best
}

func scoreOf(request, answer object) []float64 {
	s := answer.part("summary")
	return []float64{-s.number("priority"), s.number("unassigned") - float64(len(tasksOf(request))), s.number("cost"), s.number("routes")}
}

func solvedRightly(t rapid.TB, request object, s vroom.Settings) object {
	answer, err := answerTo(context.Background(), request, s)
	if err != nil {
		t.Fatalf("%v\n%s", err, request)
	}
	if faults, broken := recount(request, answer); faults != nil || broken != nil {
		t.Fatalf("%v %v\n%s\n%s", faults, broken, request, answer)
	}
	return answer
}

// With their copies for each kind of vehicle, some of these have too many tasks for all plans to be tried.
func TestSmallRequestsAlmostAlwaysEqualEnumeration(t *testing.T) {
	const requests, mostMisses = 60, 6
	var misses []string
	for seed := range requests {
		request := made(uint64(seed), 4-seed%3*2, seed%3, 2, false)
		got := scoreOf(request, solvedRightly(t, request, usual))
		want := bestOf(request, request.list("vehicles"), nil, slices.Collect(maps.Values(tasksOf(request))))
		if !slices.Equal(got, want) {
			misses = append(misses, fmt.Sprintf("seed %d: got %v, want %v", seed, got, want))
		}
	}
	if len(misses) > mostMisses {
		t.Error(misses)
	}
}

// withSteps gives the vehicles the routes of an answer.
func withSteps(request, answer object) object {
	request = parsed(request.String())
	for _, route := range answer.list("routes") {
		var steps []object
		for _, step := range route.list("steps") {
			steps = append(steps, object{"type": step["type"], "id": step["id"]})
		}
		request.list("vehicles")[int(route.number("vehicle"))]["steps"] = steps
	}
	return parsed(request.String())
}

func TestAnswersKeepTheRulesAndServeAsSteps(t *testing.T) {
	quick := usual
	quick.Explore = 0
	testkit.Check(t, 60, func(t *rapid.T) {
		request := made(rapid.Uint64().Draw(t, "seed"), 8, rapid.IntRange(0, 3).Draw(t, "shipments"), 3, true)
		answer := solvedRightly(t, request, quick)
		request, score := withSteps(request, answer), scoreOf(request, answer)
		if kept := solvedRightly(t, request, inPlanMode(quick)); !slices.Equal(scoreOf(request, kept), score) {
			t.Fatalf("plan mode made %s\nof %s", kept, answer)
		}
		if again := solvedRightly(t, request, quick); slices.Compare(scoreOf(request, again), score) > 0 {
			t.Fatalf("the search made %s\nof %s", again, answer)
		}
	})
}

func TestEachBackendGivesOneAnswer(t *testing.T) {
	request := made(3, 30, 5, 4, true)
	s := vroom.Settings{Explore: 1, Options: solve.Options{Backend: backend.CPU}}
	want := testkit.Must(answerTo(t.Context(), request, s))
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		s.Options.Backend = kind
		if got := testkit.Must(answerTo(t.Context(), request, s)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	})
}

const small = `{"vehicles": [{"id": 7, "start_index": 0, "capacity": [2]}],
	"jobs": [{"id": 1, "location_index": 1, "delivery": [2]}, {"id": 2, "location_index": 1, "delivery": [1]}],
	"matrices": {"car": {"durations": [[0, 5], [5, 0]]}}}`

func TestTheFirstTaskAfterAnOpenStartNeedsItsSetup(t *testing.T) {
	request := parsed(`{"vehicles": [{"id": 0, "end_index": 0, "time_window": [0, 9]}], "matrix": [[0]],
		"jobs": [{"id": 1, "location_index": 0, "setup": 10}]}`)
	if answer := solvedRightly(t, request, usual); answer.part("summary").number("unassigned") != 1 {
		t.Errorf("got %s", answer)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	vehicle, job := `"id": 7`, `"id": 2`
	for _, c := range [][3]string{
		{`]]}}}`, `]]}}`, "the request is not JSON"},
		{`[0, 5]`, `[0, null]`, "invalid durations: null"},
		{`[0, 5]`, `[0, 5.5]`, "invalid durations: 5.5"},
		{`[0, 5]`, `[0]`, "durations[0] has 1 entries"},
		{`"start_index": 0`, `"start_index": 2`, "the index 2 is beyond"},
		{`"start_index": 0`, `"start": [1, 2]`, "vehicle 7: its start_index is missing"},
		{`"start_index": 0,`, ``, "neither a start nor an end"},
		{job + ",", ``, "the job at index 1 has no id"},
		{job, `"id": 1`, "duplicate id: job 1"},
		{job, job + `, "service": -1`, "jobs[1]: invalid service"},
		{job, job + `, "priority": 101`, "job 2: its priority"},
		{job, job + `, "pickup": [1, 1]`, "job 2: its amount has 2 entries"},
		{job, job + `, "time_windows": []`, "time_windows are empty"},
		{job, job + `, "time_windows": [[5, 9], [1, 5]]`, "overlap"},
		{`"jobs"`, `"shipments": [{"pickup": {"id": 1}}], "jobs"`, "shipments[0] needs a pickup and a delivery"},
		{vehicle, vehicle + `, "max_tasks": 0, "steps": [{"type": "job", "id": 1}]`, "too many stops"},
		{vehicle, vehicle + `, "speed_factor": 0`, "speed_factor"},
		{vehicle, vehicle + `, "time_window": [9, 1]`, "is not a start and an end"},
		{vehicle, vehicle + `, "steps": [{"type": "job", "id": 3}]`, "its steps name job 3"},
		{vehicle, vehicle + `, "steps": [{"type": "job", "id": 1}, {"type": "job", "id": 2}]`, "carries too much"},
		{vehicle, vehicle + `, "breaks": [{"id": 4, "max_load": [1]}]`, "break 4: geotour honours a max_load"},
		{vehicle, vehicle + `, "breaks": [{"id": 4, "time_windows": [[1, 2], [4, 5]]}]`, "several time_windows"},
		{vehicle, vehicle + `, "time_window": [0, 9], "breaks": [{"id": 4, "service": 10}]`, "break 4 does not fit"},
	} {
		_, err := vroom.Solve(t.Context(), []byte(strings.Replace(small, c[0], c[1], 1)), usual)
		if !errors.Is(err, solve.ErrInput) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[1], err, c[2])
		}
	}
	tooSoon := strings.Replace(small, vehicle, vehicle+`, "steps": [{"type": "job", "id": 1, "service_before": 4}]`, 1)
	if _, err := vroom.Solve(t.Context(), []byte(tooSoon), inPlanMode(usual)); !errors.Is(err, solve.ErrInput) {
		t.Errorf("a step that cannot be reached in time gave %v", err)
	}
}

func FuzzSolve(f *testing.F) {
	f.Add(small, false)
	f.Add(made(1, 2, 1, 2, true).String(), true)
	f.Fuzz(func(t *testing.T, request string, planMode bool) {
		_, err := vroom.Solve(t.Context(), []byte(request), vroom.Settings{PlanMode: planMode})
		if err != nil && !errors.Is(err, solve.ErrInput) && !errors.Is(err, vroom.ErrRouting) {
			t.Error(err)
		}
	})
}
