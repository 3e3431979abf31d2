package vroom

import (
	"fmt"
	"math"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
)

const (
	kilometre = 1000
	// finestScale keeps a leg within geo.MaxCost, whatever its duration, distance, setup and service.
	finestScale = 50
)

// class is the vehicles that can share the tables of a vrp.Problem: they have one profile, take as long for each task,
// and pay for the same things in the same proportion.
type class struct {
	legs        *legs
	vehicleType string // empty if no task tells it apart
	prices      prices // in which the highest is 1
}

// prices are those of a second of the matrix, a metre, a unit of a matrix of costs, and a second of work, each times
// ticks and hour.
type prices struct{ travel, distance, cost, work float64 }

// node is a place of the problem. A task has one for each class, which only that class has the skill for, and of which
// one is served. Where its setup may be spared, it has a second kind that can be reached only from the same site.
type node struct {
	task    *task // nil for a depot
	place   *place
	class   int
	isThere bool
}

// model is a request as a vrp.Problem.
type model struct {
	*request
	vrp.Problem
	classes  []class
	nodes    []node
	vehicles [][]*vehicle // that each of the fleet's stands for
	skills   map[uint32]int

	isTimed, limitsDistance bool
	// A step of cost is the dearest of all prices, divided by the scale.
	dearest, scale float64
}

func newModel(run *backend.Run, r *request) (*model, error) {
	if r.kinds > vrp.MaxKinds {
		return nil, fault.Input("a capacity has %d entries; geotour plans with up to %d", r.kinds, vrp.MaxKinds)
	}
	m := &model{request: r, Problem: vrp.Problem{Fleet: &vrp.Fleet{}}, skills: map[uint32]int{}, dearest: ticks}
	m.limitsDistance = slices.ContainsFunc(r.vehicles, func(v *vehicle) bool { return v.MaxDistance != nil })
	m.isTimed = slices.ContainsFunc(r.tasks, func(t *task) bool { return t.Windows != nil }) ||
		slices.ContainsFunc(r.vehicles, func(v *vehicle) bool {
			return v.Window != nil || len(v.Breaks) > 0 || m.limitsDistance && v.MaxTravelTime != nil
		})
	for _, v := range r.vehicles {
		c, highest := r.classFor(v)
		if m.dearest = max(m.dearest, highest); !slices.Contains(m.classes, c) {
			m.classes = append(m.classes, c)
		}
		v.class = slices.Index(m.classes, c)
	}
	m.scale = finestScale
	for _, v := range r.vehicles {
		m.scale = min(m.scale, float64(geo.MaxCost)/m.fixedCost(v))
	}
	m.addNodes()
	if err := m.addTables(run); err != nil {
		return nil, err
	}
	m.addTasks()
	return m, m.addVehicles()
}

// classFor also returns the vehicle's highest price.
func (r *request) classFor(v *vehicle) (c class, highest float64) {
	p := prices{cost: ticks * hour, work: ticks * float64(v.Costs.PerTaskHour)}
	if v.legs.costs == nil {
		p.cost, p.travel = 0, math.Round(ticks*float64(*v.Costs.PerHour) / *v.SpeedFactor)
		p.distance = ticks * hour / kilometre * float64(v.Costs.PerKm)
	}
	c = class{legs: v.legs, prices: prices{travel: 1}}
	if highest = max(p.travel, p.distance, p.cost, p.work); highest > 0 {
		c.prices = prices{
			travel: p.travel / highest, distance: p.distance / highest, cost: p.cost / highest, work: p.work / highest,
		}
	}
	tellsApart := func(t *task) bool {
		_, hasSetup := t.SetupPerType[v.Type]
		_, hasService := t.ServicePerType[v.Type]
		return hasSetup || hasService
	}
	if slices.ContainsFunc(r.tasks, tellsApart) {
		c.vehicleType = v.Type
	}
	return c, highest
}

// addNodes begins with the depots, and puts each delivery right after its pickup. An open start is a depot too, since
// the leg from it decides on the first task's work.
func (m *model) addNodes() {
	visits := map[int]int{}
	for _, v := range m.request.vehicles {
		for _, end := range []*place{&v.start, &v.end} {
			if visits[end.site] == 0 && (end.isGiven() || end == &v.start) {
				visits[end.site] = 1
				m.Fleet.Depots = append(m.Fleet.Depots, len(m.nodes))
				m.nodes = append(m.nodes, node{place: end})
			}
		}
	}
	for _, t := range m.tasks {
		visits[t.site]++
	}
	for _, t := range m.tasks {
		if t.kind == deliveryStep {
			continue
		}
		for _, k := range m.classesFor(t) {
			for _, first := range m.nodesFor(t, k, visits) {
				if t.partner == nil {
					m.nodes = append(m.nodes, first)
					continue
				}
				for _, second := range m.nodesFor(t.partner, k, visits) {
					m.nodes = append(m.nodes, first, second)
				}
			}
		}
	}
}

// classesFor returns those in which some vehicle has a task's skills, or else any one.
func (m *model) classesFor(t *task) (classes []int) {
	for _, v := range m.request.vehicles {
		if !slices.Contains(classes, v.class) && v.isSkilledFor(t) {
			classes = append(classes, v.class)
		}
	}
	if classes == nil {
		return []int{0}
	}
	return classes
}

// nodesFor takes the number of tasks and depots at each site.
func (m *model) nodesFor(t *task, class int, visits map[int]int) []node {
	c, nodes := m.classes[class], []node{{task: t, place: &t.place, class: class}}
	if setup, _ := t.work(c.vehicleType, false); setup > 0 && visits[t.site] > 1 && m.isTimed {
		nodes = append(nodes, node{task: t, place: &t.place, class: class, isThere: true})
	}
	return nodes
}

// addTables adds the legs. A leg is that of the class of the task that it leads to, or else of the one that it leaves.
func (m *model) addTables(run *backend.Run) error {
	const bytesForLeg = 3 * 8
	n, what := len(m.nodes), fmt.Sprintf("the legs of %d tasks for %d kinds of vehicle", len(m.tasks), len(m.classes))
	if err := run.ClaimMemory(what, bytesForLeg*uint64(n)*uint64(n)); err != nil {
		return err
	}
	table := func(leg func(c *class, from, to *node) geo.Cost) *geo.Table {
		cells := make([]geo.Cost, n*n)
		run.For(n, 1, func(_, lo, hi int) {
			for at := lo * n; at < hi*n; at++ {
				switch from, to := &m.nodes[at/n], &m.nodes[at%n]; {
				case from == to:
				case to.task == nil:
					cells[at] = leg(&m.classes[from.class], from, to)
				default:
					cells[at] = leg(&m.classes[to.class], from, to)
				}
			}
		})
		return geo.FilledTable(n, cells, 1, false)
	}
	m.Costs = table(func(c *class, from, to *node) geo.Cost {
		if to.isThere && from.place.site != to.place.site {
			return geo.Unreachable
		}
		return geo.Cost(math.Round(c.legCost(from, to) * m.scale))
	})
	durations := func(c *class, from, to *node) geo.Cost {
		return geo.Cost(between(c.legs.durations, from.place, to.place))
	}
	if m.isTimed {
		m.Fleet.Times = table(durations)
	}
	// Lengths count twice and their limits one more, as a limit of 0 would be none.
	if m.limitsDistance {
		m.Fleet.Lengths = table(func(c *class, from, to *node) geo.Cost {
			return 2 * geo.Cost(between(c.legs.distances, from.place, to.place))
		})
	} else if slices.ContainsFunc(m.request.vehicles, func(v *vehicle) bool { return v.MaxTravelTime != nil }) {
		m.Fleet.Lengths = table(func(c *class, from, to *node) geo.Cost { return 2 * durations(c, from, to) })
	}
	return run.Err()
}

// legCost includes the work at the leg's end.
func (c *class) legCost(from, to *node) float64 {
	priced := func(price float64, matrix []numbers) float64 {
		return float64(price * float64(between(matrix, from.place, to.place)))
	}
	sum := priced(c.prices.travel, c.legs.durations) + priced(c.prices.distance, c.legs.distances) +
		priced(c.prices.cost, c.legs.costs)
	if to.task != nil && c.prices.work > 0 {
		setup, service := to.task.work(c.vehicleType, from.place.site == to.place.site)
		sum += float64(c.prices.work * float64(setup+service))
	}
	return sum
}

func (m *model) fixedCost(v *vehicle) float64 {
	return float64(v.Costs.Fixed) * ticks * hour / m.dearest
}

// byNode returns a value for each node of a task, or nil if none is needed.
func byNode[T any](m *model, value func(k int, n node) (_ T, isNeeded bool)) []T {
	values, isAnyNeeded := make([]T, len(m.nodes)), false
	for k, n := range m.nodes {
		var isNeeded bool
		if n.task == nil {
			n.task = &task{delivery: make(numbers, m.kinds), pickup: make(numbers, m.kinds)}
			values[k], _ = value(k, n)
			continue
		}
		values[k], isNeeded = value(k, n)
		isAnyNeeded = isAnyNeeded || isNeeded
	}
	if !isAnyNeeded {
		return nil
	}
	return values
}

func (m *model) addTasks() {
	f, leaders := m.Fleet, map[*task]int{}
	for kind := range m.kinds {
		f.Demand = append(f.Demand, byNode(m, func(_ int, n node) (vrp.Load, bool) {
			return vrp.Load(n.task.delivery[kind]), true
		}))
		if slices.ContainsFunc(m.tasks, func(t *task) bool { return slices.Max(t.pickup) > 0 }) {
			f.Pickup = append(f.Pickup, byNode(m, func(_ int, n node) (vrp.Load, bool) {
				return vrp.Load(n.task.pickup[kind]), true
			}))
		}
	}
	f.Requests = byNode(m, func(k int, n node) (vrp.Request, bool) {
		switch n.task.kind {
		case pickupStep:
			return vrp.Request{First: int32(k), Second: int32(k + 1)}, true
		case deliveryStep:
			return vrp.Request{First: int32(k - 1), Second: int32(k)}, true
		}
		return vrp.Request{First: int32(k), Second: vrp.NoStop}, false
	})
	f.Groups = byNode(m, func(k int, n node) (int32, bool) {
		if _, isLed := leaders[n.task]; !isLed {
			leaders[n.task] = k
		}
		return int32(leaders[n.task]), leaders[n.task] != k
	})
	f.Priority = byNode(m, func(_ int, n node) (int64, bool) {
		return int64(n.task.terms.Priority), n.task.terms.Priority > 0
	})
	f.Skills = byNode(m, func(_ int, n node) (vrp.SkillSet, bool) {
		set := m.skillSet(n.class, n.task.terms.Skills)
		return set, set != nil
	})
	f.Service = byNode(m, func(_ int, n node) (vrp.Time, bool) {
		setup, service := n.task.work(m.classes[n.class].vehicleType, n.isThere)
		return vrp.Time(setup+service) * ticks, m.isTimed
	})
	f.Windows = byNode(m, func(_ int, n node) (vrp.Window, bool) {
		if n.task.Windows == nil {
			return vrp.Window{Closes: vrp.Forever}, false
		}
		return inTicks(n.task.Windows[0]), true
	})
	f.LaterWindows = byNode(m, func(_ int, n node) (later []vrp.Window, isNeeded bool) {
		for k := 1; k < len(n.task.Windows); k++ {
			later = append(later, inTicks(n.task.Windows[k]))
		}
		return later, later != nil
	})
}

func inTicks(w numbers) vrp.Window {
	return vrp.Window{Opens: vrp.Time(w[0]) * ticks, Closes: vrp.Time(w[1]) * ticks}
}

// skillSet numbers the skills after the classes, as they are met.
func (m *model) skillSet(class int, skills numbers) (set vrp.SkillSet) {
	if len(m.classes) > 1 {
		set = set.With(class)
	}
	for _, skill := range skills {
		if m.skills[skill] == 0 {
			m.skills[skill] = len(m.classes) + len(m.skills)
		}
		set = set.With(m.skills[skill])
	}
	return set
}
