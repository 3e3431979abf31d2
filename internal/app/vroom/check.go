package vroom

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"geotour/internal/fault"
)

const (
	usualProfile   = "car"
	maxPriority    = 100
	maxSpeedFactor = 5
	// ticks are the steps of time in a second.
	ticks = 100
	hour  = 3600
	// noSite is that of an open start or end.
	noSite = -1
)

// name identifies a task, a break or a vehicle.
type name struct {
	kind string
	id   uint64
}

func (n name) String() string { return fmt.Sprintf("%s %d", n.kind, n.id) }

// check also fills in defaults, numbers the sites and finds what the steps name.
func (r *request) check() error {
	switch {
	case len(r.vehicles) == 0:
		return fault.Input("the request has no vehicles")
	case len(r.tasks) == 0:
		return fault.Input("the request has neither jobs nor shipments")
	}
	r.kinds = len(r.vehicles[0].Capacity)
	sites, free, counts := map[[2]float64]int{}, map[name]*task{}, map[string]int{}
	for _, t := range r.tasks {
		if t.ID == nil {
			return fault.Input("the %s at index %d has no id", t.kind, counts[t.kind])
		}
		counts[t.kind]++
		n := name{kind: t.kind, id: *t.ID}
		if free[n] != nil {
			return fault.Input("duplicate id: %s", n)
		}
		free[n] = t
		if err := cmp.Or(r.checkTask(t), r.locate(&t.place, "location", sites)); err != nil {
			return fault.Input("%s: %w", n, err)
		}
	}
	for k, v := range r.vehicles {
		if v.ID == nil {
			return fault.Input("vehicles[%d] has no id", k)
		}
		if err := cmp.Or(r.checkVehicle(v, sites), r.checkBreaks(v)); err != nil {
			return v.refusal(err)
		}
		if err := v.findSteps(free); err != nil {
			return v.refusal(err)
		}
	}
	return nil
}

func (v *vehicle) refusal(err error) error { return fault.Input("vehicle %d: %w", *v.ID, err) }

func (r *request) checkTask(t *task) error {
	if t.terms.Priority > maxPriority {
		return fmt.Errorf("its priority %d is over %d", t.terms.Priority, maxPriority)
	}
	return cmp.Or(r.checkAmount("amount", &t.delivery), r.checkAmount("amount", &t.pickup), sortWindows(t.Windows))
}

// checkAmount takes one that is left out for zeros.
func (r *request) checkAmount(key string, amount *numbers) error {
	if *amount == nil {
		*amount = make(numbers, r.kinds)
	}
	if len(*amount) != r.kinds {
		return fmt.Errorf("its %s has %d entries, but the first vehicle's capacity has %d", key, len(*amount), r.kinds)
	}
	return nil
}

func sortWindows(windows []numbers) error {
	if windows != nil && len(windows) == 0 {
		return errors.New("its time_windows are empty")
	}
	slices.SortFunc(windows, slices.Compare)
	for k, w := range windows {
		switch {
		case len(w) != 2 || w[0] > w[1]:
			return fmt.Errorf("its time window %v is not a start and an end", w)
		case k > 0 && windows[k-1][1] >= w[0]:
			return fmt.Errorf("its time_windows %v and %v overlap", windows[k-1], w)
		}
	}
	return nil
}

// locate numbers a place by its index, or without matrices by its coordinates.
func (r *request) locate(p *place, key string, sites map[[2]float64]int) error {
	var identity [2]float64
	switch hasMatrices := len(r.matrices) > 0; {
	case p.Location != nil && len(p.Location) < 2:
		return fmt.Errorf("its %s is not a longitude and a latitude", key)
	case hasMatrices && p.Index == nil:
		return fmt.Errorf("its %s_index is missing", key)
	case hasMatrices:
		identity[0] = float64(*p.Index)
	case p.Index != nil:
		return fmt.Errorf("it has a %s_index, but there are no matrices", key)
	case p.Location == nil:
		return fmt.Errorf("its %s is missing", key)
	default:
		identity = [2]float64(p.Location)
	}
	site, isKnown := sites[identity]
	if !isKnown {
		site, sites[identity] = len(r.sites), len(r.sites)
		r.sites = append(r.sites, *p)
	}
	if p.site = site; r.sites[site].Location == nil {
		r.sites[site].Location = p.Location
	}
	return nil
}

func (r *request) checkVehicle(v *vehicle, sites map[[2]float64]int) (err error) {
	v.Profile = cmp.Or(v.Profile, usualProfile)
	v.SpeedFactor, v.Costs.PerHour = cmp.Or(v.SpeedFactor, new(1.0)), cmp.Or(v.Costs.PerHour, new(uint32(hour)))
	v.start = place{Location: v.Start, Index: v.StartIndex, site: noSite}
	v.end = place{Location: v.End, Index: v.EndIndex, site: noSite}
	const leastSpeedFactor = 0.001 // keeps sums of times far from overflowing
	switch {
	case !v.start.isGiven() && !v.end.isGiven():
		return errors.New("it has neither a start nor an end")
	case *v.SpeedFactor < leastSpeedFactor || *v.SpeedFactor > maxSpeedFactor:
		return fmt.Errorf("its speed_factor %g is not from %g to %d", *v.SpeedFactor, leastSpeedFactor, maxSpeedFactor)
	case len(v.Capacity) != r.kinds:
		return fmt.Errorf("its capacity has %d entries, but the first vehicle's has %d", len(v.Capacity), r.kinds)
	case r.matrices[v.Profile].Costs != nil && *v.Costs.PerHour != hour:
		return errors.New("its per_hour does not go with a matrix of costs")
	case v.Window != nil:
		err = sortWindows([]numbers{v.Window})
	}
	if v.start.isGiven() {
		err = cmp.Or(err, r.locate(&v.start, "start", sites))
	}
	if v.end.isGiven() {
		err = cmp.Or(err, r.locate(&v.end, "end", sites))
	}
	return err
}

// checkBreaks sorts them by their first windows.
func (r *request) checkBreaks(v *vehicle) error {
	seen := map[uint64]bool{}
	for k, b := range v.Breaks {
		if b.ID == nil || seen[*b.ID] {
			return fmt.Errorf("breaks[%d] needs an id of its own", k)
		}
		seen[*b.ID] = true
		if err := cmp.Or(sortWindows(b.Windows), r.checkAmount("max_load", &b.MaxLoad)); err != nil {
			return fmt.Errorf("break %d: %w", *b.ID, err)
		}
	}
	slices.SortStableFunc(v.Breaks, func(a, b rest) int { return slices.Compare(a.firstWindow(), b.firstWindow()) })
	return nil
}

var always = numbers{0, math.MaxUint32}

func (a *activity) firstWindow() numbers {
	if a.Windows == nil {
		return always
	}
	return a.Windows[0]
}

// findSteps takes the vehicle's tasks from the free ones, and gives its steps a start and an end.
func (v *vehicle) findSteps(free map[name]*task) error {
	if len(v.Steps) == 0 || v.Steps[0].Type != startStep {
		v.Steps = slices.Insert(v.Steps, 0, step{Type: startStep})
	}
	if v.Steps[len(v.Steps)-1].Type != endStep {
		v.Steps = append(v.Steps, step{Type: endStep})
	}
	breaks := map[name]*rest{}
	for k, b := range v.Breaks {
		breaks[name{kind: breakStep, id: *b.ID}] = &v.Breaks[k]
	}
	for k := 1; k < len(v.Steps)-1; k++ {
		s := &v.Steps[k]
		if s.ID == nil {
			return fmt.Errorf("its step of the type %q has no id, or is out of place", s.Type)
		}
		n := name{kind: s.Type, id: *s.ID}
		if s.task, s.rest = free[n], breaks[n]; s.task == nil && s.rest == nil {
			return fmt.Errorf("its steps name %s, which does not exist or is named twice", n)
		}
		delete(free, n)
		delete(breaks, n)
	}
	return nil
}

// pace returns the ticks that the vehicle takes for a second of its matrix.
func (v *vehicle) pace() int64 { return int64(math.Round(ticks / *v.SpeedFactor)) }

// work returns the seconds that a task takes for a type of vehicle.
func (t *task) work(vehicleType string, isThere bool) (setup, service int64) {
	byType := func(seconds map[string]uint32, usual uint32) int64 {
		if own, found := seconds[vehicleType]; found {
			return int64(own)
		}
		return int64(usual)
	}
	if !isThere {
		setup = byType(t.SetupPerType, t.Setup)
	}
	return setup, byType(t.ServicePerType, t.Service)
}

func (v *vehicle) isSkilledFor(t *task) bool {
	return !slices.ContainsFunc(t.terms.Skills, func(skill uint32) bool { return !slices.Contains(v.Skills, skill) })
}
