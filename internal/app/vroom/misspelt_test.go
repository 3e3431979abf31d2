package vroom

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"geotour/internal/fault"
)

const withEveryKey = `{
"vehicles": [{"id": 1, "description": "", "profile": "car", "type": "van", "start": [0, 0], "start_index": 0,
	"end": [0, 0], "end_index": 0, "capacity": [9], "skills": [1], "time_window": [0, 99], "speed_factor": 1,
	"max_tasks": 9, "max_travel_time": 99, "max_distance": 99,
	"costs": {"fixed": 0, "per_hour": 3600, "per_km": 0, "per_task_hour": 0},
	"breaks": [{"id": 1, "time_windows": [[0, 9]], "service": 1, "max_load": [9]}],
	"steps": [{"type": "job", "id": 2, "service_at": 5, "service_after": 0, "service_before": 9}]}],
"jobs": [{"id": 2, "location": [1, 1], "location_index": 1, "setup": 0, "service": 0, "setup_per_type": {},
	"service_per_type": {}, "time_windows": [[0, 99]], "delivery": [1], "pickup": [1], "skills": [1], "priority": 1}],
"shipments": [{"amount": [1], "pickup": {"id": 3, "location_index": 0}, "delivery": {"id": 3, "location_index": 1}}],
"matrices": {"car": {"durations": [[0, 5], [5, 0]], "distances": [[0, 5], [5, 0]], "costs": [[0, 5], [5, 0]]}}}`

func TestEveryNearMissOfEveryKeyIsRefusedByName(t *testing.T) {
	if _, err := readRequest([]byte(withEveryKey), func(warning string) { t.Error(warning) }); err != nil {
		t.Fatal(err)
	}
	for _, at := range regexp.MustCompile(`"(\w+)":`).FindAllStringSubmatchIndex(withEveryKey, -1) {
		name := withEveryKey[at[2]:at[3]]
		misses := []string{
			strings.ToUpper(name), name + "s", name + " ", strings.TrimSuffix(name, "s"),
			strings.ReplaceAll(name, "_", "-"), strings.ReplaceAll(name, "_", ""),
		}
		for k := 1; k < len(name) && len(name) >= oneEditFrom; k++ {
			misses = append(misses, name[:k]+name[k+1:], name[:k]+"q"+name[k:], name[:k]+"q"+name[k+1:],
				name[:k-1]+name[k:k+1]+name[k-1:k]+name[k+1:])
		}
		for _, miss := range misses {
			if miss == name || name == "car" {
				continue
			}
			_, err := readRequest([]byte(withEveryKey[:at[2]]+miss+withEveryKey[at[3]:]), nil)
			if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), fmt.Sprintf("%q is unknown", miss)) {
				t.Errorf("%q for %q: got %v", miss, name, err)
			}
		}
	}
}

func TestKeysThatWereMeantToBindAreRefused(t *testing.T) {
	for _, c := range []struct{ after, key, want string }{
		{`"jobs": [{`, "service_time", `jobs[0]: the key "service_time" is unknown; write "service"`},
		{`"vehicles": [{`, "capacities", `write "capacity"`},
		{`"jobs": [{`, "capacity", "it belongs to a vehicle"},
		{`"jobs": [{`, "priority", `jobs[0] has the key "priority" twice`},
		{`"pickup": {`, "skills", `shipments[0].pickup: the key "skills" has no effect here`},
		{`"shipments": [{`, "time_windows", "it belongs to a job, a pickup or a delivery"},
		{`"vehicles": [{`, "per_km", "it belongs to the costs of a vehicle"},
	} {
		text := strings.Replace(withEveryKey, c.after, fmt.Sprintf("%s%q: 1, ", c.after, c.key), 1)
		if _, err := readRequest([]byte(text), nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.key, err, c.want)
		}
	}
}

func TestKeysOfTheUsersOwnAreIgnored(t *testing.T) {
	for after, names := range map[string]string{
		"{\n":             "options description name version",
		`"vehicles": [{`:  "name driver plate state color vehicle_id start_address uid",
		`"jobs": [{`:      "name type address customer_id location_id service_id order_id notes cost weight account",
		`"shipments": [{`: "id description reference",
		`"steps": [{`:     strings.Join(keysOfAnsweredSteps, " "),
	} {
		for name := range strings.FieldsSeq(names) {
			text := strings.Replace(withEveryKey, after, fmt.Sprintf(`%s%q: {"Service": [1e999]}, `, after, name), 1)
			if r, err := readRequest([]byte(text), nil); err != nil || r.tasks[0].Service != 0 {
				t.Errorf("%s in %s: %v", name, after, err)
			}
		}
	}
}
