package vroom_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"geotour/internal/app/vroom"
	"geotour/internal/testkit"
)

func published(t *testing.T, name string) object {
	return parsed(string(testkit.Must(os.ReadFile(testkit.Data(t, "vroom/"+name+".json")))))
}

func TestThePublishedRequestWithAMatrix(t *testing.T) {
	got := testkit.Must(answerTo(t.Context(), published(t, "example_2"), usual))
	if want := published(t, "example_2_sol"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

// withoutRoads also sorts the violations.
func withoutRoads(answer object) object {
	parts := []object{answer.part("summary")}
	for _, route := range answer.list("routes") {
		parts = append(append(parts, route), route.list("steps")...)
	}
	for _, part := range parts {
		for _, key := range []string{"distance", "geometry", "location_index", "amount"} {
			delete(part, key)
		}
		slices.SortFunc(part["violations"].([]any), func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	return answer
}

// The other two requests need a router. They get a matrix with the legs of their answers, in which all others are long.
func TestThePublishedRequestsWithTheirLegs(t *testing.T) {
	for name, s := range map[string]vroom.Settings{"example_1": usual, "example_3": inPlanMode(usual)} {
		request, want := published(t, name), published(t, name+"_sol")
		var durations [7][7]float64
		for from := range durations {
			durations[from] = [7]float64(slices.Repeat([]float64{50_000}, 7))
		}
		indexOf := map[string]int{}
		for _, route := range want.list("routes") {
			from, driven := 0, 0.0
			for _, step := range route.list("steps") {
				if where := fmt.Sprint(step["location"]); step.has("location") {
					if _, isKnown := indexOf[where]; !isKnown {
						indexOf[where] = len(indexOf)
					}
					durations[from][indexOf[where]] = step.number("duration") - driven
					from, driven = indexOf[where], step.number("duration")
				}
			}
		}
		places := request.list("jobs")
		for _, shipment := range request.list("shipments") {
			places = append(places, shipment.part("pickup"), shipment.part("delivery"))
		}
		for _, place := range places {
			place["location_index"] = indexOf[fmt.Sprint(place["location"])]
		}
		for _, vehicle := range request.list("vehicles") {
			vehicle["start_index"], vehicle["end_index"] = 0, 0
		}
		request["matrix"] = durations
		got := testkit.Must(answerTo(t.Context(), request, s))
		if !reflect.DeepEqual(withoutRoads(got), withoutRoads(want)) {
			t.Errorf("%s: got %s\nwant %s", name, got, want)
		}
	}
}
