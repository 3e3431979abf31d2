package vroom_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/internal/testkit"
)

func TestPlanModeNamesWhatIsBroken(t *testing.T) {
	same := map[any]string{
		"delay": "time", "lead_time": "time", "max_tasks": "limit", "max_travel_time": "limit", "max_distance": "limit",
	}
	testkit.Check(t, 60, func(t *rapid.T) {
		request := made(rapid.Uint64().Draw(t, "seed"), 3, 2, 1, true)
		vehicle, tasks := request.list("vehicles")[0], tasksOf(request)
		var steps []object
		for _, name := range slices.Sorted(maps.Keys(tasks)) {
			steps = append(steps, object{"type": tasks[name]["type"], "id": tasks[name]["id"]})
		}
		for _, b := range vehicle.list("breaks") {
			b["max_load"], steps = []int{5}, append(steps, object{"type": "break", "id": b["id"]})
		}
		vehicle["steps"] = rapid.Permutation(steps).Draw(t, "steps")[:rapid.IntRange(3, len(steps)).Draw(t, "kept")]
		request = parsed(request.String())
		answer := testkit.Must(answerTo(t.Context(), request, inPlanMode(usual)))
		var named []string
		for _, violation := range answer.part("summary").list("violations") {
			if cause := violation["cause"]; same[cause] != "" {
				named = append(named, same[cause])
			} else {
				named = append(named, cause.(string))
			}
		}
		slices.Sort(named)
		if faults, broken := recount(request, answer); faults != nil || !slices.Equal(broken, slices.Compact(named)) {
			t.Fatalf("%v %v\n%s\n%s", faults, broken, request, answer)
		}
	})
}

// The route is start, break, break, job, break, end, with legs of 3 and 2 seconds. Each thing takes 1.
// bestTimes returns the time outside the windows, the duration and the end.
func bestTimes(activities []object, opens, closes, after int) []int {
	const horizon = 24
	var off [4][horizon]int
	for k, activity := range activities {
		for moment := range horizon {
			off[k][moment] = int(offWindows(activity, float64(moment)))
		}
	}
	want := []int{math.MaxInt}
	for start := range horizon {
		for a := start; a < horizon; a++ {
			for b := a + 1; b < horizon; b++ {
				for job := max(b+1, start+5, after); job < horizon; job++ {
					for c := job + 1; c < horizon; c++ {
						end := max(c+1, job+4)
						all := max(opens-start, 0) + off[0][a] + off[1][b] + off[2][job] + off[3][c] + max(end-closes, 0)
						if found := []int{all, end - start, end}; slices.Compare(found, want) < 0 {
							want = slices.Clone(found)
						}
					}
				}
			}
		}
	}
	return want
}

func TestPlanModeEqualsEnumerationOfTimes(t *testing.T) {
	testkit.Check(t, 60, func(t *rapid.T) {
		moment := rapid.IntRange(0, 8)
		var activities []object
		for id := range 4 {
			first := moment.Draw(t, "opens")
			second := first + 3 + moment.Draw(t, "gap")/2
			windows := [][]int{{first, first + moment.Draw(t, "width")/4}, {second, second}}[:1+moment.Draw(t, "count")%2]
			activities = append(activities, parsed(object{"id": id, "service": 1, "location_index": 1, "time_windows": windows}.String()))
		}
		opens, closes, after := moment.Draw(t, "start"), 8+moment.Draw(t, "end"), moment.Draw(t, "after")
		request := parsed(fmt.Sprintf(`{"jobs": [%s], "matrix": [[0, 3], [2, 0]], "vehicles": [{"id": 1, "start_index": 0,
			"end_index": 0, "time_window": [%d, %d], "breaks": [%s, %s, %s], "steps": [{"type": "break", "id": 0},
			{"type": "break", "id": 1}, {"type": "job", "id": 2, "service_after": %d}, {"type": "break", "id": 3}]}]}`,
			activities[2], opens, closes, activities[0], activities[1], activities[3], after))
		want := bestTimes(activities, opens, closes, after)
		route := testkit.Must(answerTo(t.Context(), request, inPlanMode(usual))).list("routes")[0]
		start, end := int(route.list("steps")[0].number("arrival")), int(route.list("steps")[5].number("arrival"))
		got := []int{0, end - start, end}
		for _, violation := range route.list("violations") {
			got[0] += int(violation.number("duration"))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v\n%s\n%s", got, want, request, route)
		}
	})
}
