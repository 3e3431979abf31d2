package vroom

import (
	"slices"
	"strings"
	"unicode"
)

// From so many letters on, a key may be one edit from a real one and still be meant for it, or two.
const oneEditFrom, twoEditsFrom = 4, 9

// keysOfAnsweredSteps come along where an answer's steps are given back.
var keysOfAnsweredSteps = []string{
	"arrival", "description", "distance", "duration", "job", "load", "location", "location_index", "service", "setup",
	"violations", "waiting_time",
}

// otherNames are what people write for a key from memory.
var otherNames = map[string][]string{
	"service":         {"service_time", "service_duration"},
	"setup":           {"setup_time", "setup_duration"},
	"time_windows":    {"windows"},
	"time_window":     {"window"},
	"skills":          {"required_skills"},
	"delivery":        {"demand"},
	"amount":          {"demand"},
	"max_tasks":       {"max_jobs", "max_stops"},
	"max_travel_time": {"max_duration", "max_time"},
	"fixed":           {"fixed_cost"},
}

// homesOfRules says where the keys belong that nobody would give for another purpose than to bind a plan.
var homesOfRules = map[string][]string{
	"a vehicle":                      {"breaks", "capacity", "max_distance", "max_tasks", "max_travel_time", "speed_factor"},
	"the costs of a vehicle":         {"fixed", "fixed_cost", "per_hour", "per_km", "per_task_hour"},
	"a break":                        {"max_load"},
	"a job or a shipment":            {"amount", "priority"},
	"a job, a shipment or a vehicle": {"skills"},
	"a job, a pickup or a delivery":  {"service", "service_per_type", "setup", "setup_per_type", "time_windows"},
	"a profile of the matrices":      {"durations"},
}

// stem drops letter case, separators and the plural.
func stem(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	if singular, isPlural := strings.CutSuffix(name, "ies"); isPlural {
		return singular + "y"
	}
	return strings.TrimSuffix(name, "s")
}

// meantKey returns the nearest of the keys that a name is a near miss of, or "".
func meantKey(name string, keys []key) string {
	written := stem(name)
	for edits, letters := range []int{0, oneEditFrom, twoEditsFrom} {
		for _, k := range keys {
			isOtherName := slices.ContainsFunc(otherNames[k.name], func(other string) bool { return stem(other) == written })
			isNear := isWithin(edits, written, stem(k.name)) || isWithin(edits, strings.ToLower(name), k.name)
			if isOtherName || isNear && len(k.name) >= letters {
				return k.name
			}
		}
	}
	return ""
}

func homeOfRule(name string) string {
	written := stem(name)
	for home, rules := range homesOfRules {
		if slices.ContainsFunc(rules, func(rule string) bool { return stem(rule) == written }) {
			return home
		}
	}
	return ""
}

// isWithin reports whether so many edits make one text of another. Each adds, drops or changes a letter, or swaps two.
func isWithin(edits int, a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || edits == 0 {
		return len(a)+len(b) <= edits
	}
	areSwapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return isWithin(edits-1, a[1:], b) || isWithin(edits-1, a, b[1:]) || isWithin(edits-1, a[1:], b[1:]) ||
		areSwapped && isWithin(edits-1, a[2:], b[2:])
}
