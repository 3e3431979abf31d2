package vroom_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"geotour/internal/testkit"
)

// object is any part of a request or an answer. The recount shares no types with the package.
type object map[string]any

func parsed(text string) (o object) {
	testkit.Must(0, json.Unmarshal([]byte(text), &o))
	return o
}

func (o object) String() string { return string(testkit.Must(json.Marshal(map[string]any(o)))) }

func (o object) has(key string) bool { return o[key] != nil }

func (o object) part(key string) object {
	part, _ := o[key].(map[string]any)
	return part
}

func (o object) or(key string, usual float64) float64 {
	if value, found := o[key].(float64); found {
		return value
	}
	return usual
}

func (o object) number(key string) float64 { return o.or(key, 0) }

func listOf[T any](value any) (all []T) {
	items, _ := value.([]any)
	for _, item := range items {
		all = append(all, item.(T))
	}
	return all
}

func (o object) list(key string) (all []object) {
	for _, item := range listOf[map[string]any](o[key]) {
		all = append(all, item)
	}
	return all
}

// amount is that of the one kind of load in these tests.
func (o object) amount(key string) float64 { return append(listOf[float64](o[key]), 0)[0] }

func (o object) name() string { return fmt.Sprint(o["type"], o["id"]) }

// tasksOf gives each task its type, and the terms of its shipment.
func tasksOf(request object) map[string]object {
	tasks := map[string]object{}
	for _, job := range request.list("jobs") {
		job = parsed(job.String())
		job["type"] = "job"
		tasks[job.name()] = job
	}
	for _, shipment := range request.list("shipments") {
		for kind, other := range map[string]string{"pickup": "delivery", "delivery": "pickup"} {
			end := parsed(shipment.part(kind).String())
			end["type"], end[kind], end["partner"] = kind, shipment["amount"], fmt.Sprint(other, shipment.part(other)["id"])
			end["skills"], end["priority"] = shipment["skills"], shipment["priority"]
			tasks[end.name()] = end
		}
	}
	return tasks
}

// driver is a vehicle on its way.
type driver struct {
	object
	matrices                         object
	at                               any // an index, or nil
	seconds, metres, custom, working float64
}

func newDriver(request, vehicle object) *driver {
	profile, _ := vehicle["profile"].(string)
	if profile == "" {
		profile = "car"
	}
	return &driver{object: vehicle, matrices: request.part("matrices").part(profile), at: vehicle["start_index"]}
}

// goTo returns the seconds of the way, and of the work there.
func (d *driver) goTo(index any, task object) (way, setup, service float64) {
	cell := func(key string) float64 {
		if d.at == nil || index == nil || !d.matrices.has(key) {
			return 0
		}
		return listOf[[]any](d.matrices[key])[int(d.at.(float64))][int(index.(float64))].(float64)
	}
	kind, _ := d.object["type"].(string)
	way = cell("durations") / d.or("speed_factor", 1)
	service = task.part("service_per_type").or(kind, task.number("service"))
	if d.at != index {
		setup = task.part("setup_per_type").or(kind, task.number("setup"))
	}
	d.seconds, d.metres, d.custom = d.seconds+way, d.metres+cell("distances"), d.custom+cell("costs")
	d.working, d.at = d.working+setup+service, index
	return way, setup, service
}

func (d *driver) cost() float64 {
	c, travel := d.part("costs"), d.custom
	if !d.matrices.has("costs") {
		travel = d.seconds*c.or("per_hour", 3600)/3600 + d.metres*c.number("per_km")/1000
	}
	return c.number("fixed") + travel + d.working*c.number("per_task_hour")/3600
}

func (d *driver) isWithinLimits(tasks int) bool {
	return d.seconds <= d.or("max_travel_time", d.seconds) && d.metres <= d.or("max_distance", d.metres) &&
		float64(tasks) <= d.or("max_tasks", math.Inf(1))
}

func (d *driver) hasSkillsFor(task object) bool {
	own := listOf[float64](d.object["skills"])
	return !slices.ContainsFunc(listOf[float64](task["skills"]), func(s float64) bool { return !slices.Contains(own, s) })
}

func (d *driver) shift() []float64 {
	return append(listOf[float64](d.object["time_window"]), 0, math.Inf(1))[:2]
}

// offWindows returns the seconds between a moment and the nearest window.
func offWindows(activity object, moment float64) float64 {
	off := math.Inf(1)
	for _, w := range listOf[[]any](activity["time_windows"]) {
		off = min(off, max(w[0].(float64)-moment, moment-w[1].(float64), 0))
	}
	if !activity.has("time_windows") {
		return 0
	}
	return off
}

// recount returns where an answer differs from what its steps and the request give, and the rules that it breaks.
func recount(request, answer object) (faults, broken []string) {
	expect := func(what string, got, want float64) {
		if math.Abs(got-want) > 1e-6 {
			faults = append(faults, fmt.Sprintf("%s is %v, not %v", what, got, want))
		}
	}
	left, sums := tasksOf(request), map[string]float64{}
	for _, route := range answer.list("routes") {
		vehicles := request.list("vehicles")
		d := newDriver(request, vehicles[slices.IndexFunc(vehicles, func(v object) bool { return v["id"] == route["vehicle"] })])
		totals, rules := d.follow(route.list("steps"), left, expect)
		broken = append(broken, rules...)
		for key, want := range totals {
			expect("a route's "+key, route.number(key)+route.amount(key), want)
			sums[key] += want
		}
	}
	summary := answer.part("summary")
	sums["routes"], sums["unassigned"] = float64(len(answer.list("routes"))), float64(len(left))
	for key, want := range sums {
		expect("the summary's "+key, summary.number(key)+summary.amount(key), want)
	}
	for _, task := range answer.list("unassigned") {
		expect(task.name()+" is unassigned at", task.number("location_index"), left[task.name()].or("location_index", -1))
		delete(left, task.name())
	}
	expect("the number of tasks that are nowhere", float64(len(left)), 0)
	slices.Sort(broken)
	return faults, slices.Compact(broken)
}

// follow takes the tasks of some steps from those that are left.
func (d *driver) follow(
	steps []object, left map[string]object, expect func(what string, got, want float64),
) (totals map[string]float64, broken []string) {
	totals = map[string]float64{}
	breakIf := func(isBroken bool, cause string) {
		if isBroken {
			broken = append(broken, cause)
		}
	}
	var load, driven float64
	var names []string
	for _, step := range steps {
		if names = append(names, step.name()); step["type"] == "job" {
			load += left[step.name()].amount("delivery")
		}
	}
	now, tasks := steps[0].number("arrival"), 0
	breakIf(now < d.shift()[0] || steps[len(steps)-1].number("arrival") > d.shift()[1], "time")
	for k, step := range steps {
		what, task := step.name()+"'s ", left[step.name()]
		delete(left, step.name())
		var setup, service float64
		switch step["type"] {
		case "start":
		case "break":
			task = d.list("breaks")[slices.IndexFunc(d.list("breaks"), func(b object) bool { return b["id"] == step["id"] })]
			service = task.number("service")
			breakIf(task.has("max_load") && load > task.amount("max_load"), "max_load")
		case "end":
			d.goTo(d.object["end_index"], nil)
		default:
			_, setup, service = d.goTo(task["location_index"], task)
			expect(what+"place", step.number("location_index"), task.or("location_index", -1))
			tasks++
			partner := slices.Index(names, fmt.Sprint(task["partner"]))
			breakIf(task.has("partner") && (partner < 0 || partner > k != (task["type"] == "pickup")), "precedence")
			breakIf(!d.hasSkillsFor(task), "skills")
		}
		if step["type"] != "break" {
			expect(what+"duration", step.number("duration"), d.seconds)
			expect(what+"distance", step.number("distance"), d.metres)
		}
		expect(what+"arrival", step.number("arrival"), now+step.number("duration")-driven)
		expect(what+"drive or wait below 0", min(step.number("duration")-driven, step.number("waiting_time"), 0), 0)
		load += task.amount("pickup") - task.amount("delivery")
		expect(what+"load", step.amount("load"), load)
		expect(what+"setup", step.number("setup"), setup)
		expect(what+"service", step.number("service"), service)
		begin := step.number("arrival") + step.number("waiting_time")
		breakIf(offWindows(task, begin) > 0, "time")
		breakIf(load > d.amount("capacity"), "load")
		now, driven = begin+setup+service, step.number("duration")
		for key, value := range map[string]float64{
			"setup": setup, "service": service, "waiting_time": step.number("waiting_time"),
			"priority": task.number("priority"), "pickup": task.amount("pickup"), "delivery": task.amount("delivery"),
		} {
			totals[key] += value
		}
	}
	breakIf(!d.isWithinLimits(tasks), "limit")
	breakIf(strings.Count(strings.Join(names, ""), "break") < len(d.list("breaks")), "missing_break")
	totals["duration"], totals["distance"], totals["cost"] = d.seconds, d.metres, d.cost()
	return totals, broken
}
