package build

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/site"
	"geotour/vrp/option"
)

const (
	prioritySteps = 1000
	maxPrize      = 1e15
	required      = -1 // in place of a prize
)

// choiceRule has what says which stops are served, and which plan is the best.
func choiceRule() rule {
	return rule{
		options: map[vrp.Features]string{
			vrp.Priorities: "priority-field", vrp.Prizes: "prize-field", vrp.Groups: "group-field",
			vrp.Balance: "balance", vrp.FewestVehicles: "objective",
		},
		steps: steps{onCount: func(r *reader) error {
			return cmp.Or(readBalance(r), readPriority(r), readPrizes(r), readGroups(r))
		}},
		finish: statePrizes,
	}
}

func readBalance(r *reader) error {
	wantsFewest := r.options.Objective == "" && r.places.In.Stated.FewestVehicles
	wantsFewest = wantsFewest || r.options.Objective == option.FewestVehicles
	r.byPlace.FewestVehicles = wantsFewest && (r.Size > 1 || r.AsNeeded)
	switch {
	case !r.options.Balance:
	case !r.Counted:
		return fault.Input("option balance needs a number of vehicles to share the work; give the option vehicles")
	case r.Size == 1:
		r.warnings.Add("option balance is ignored, as there is one vehicle")
	default:
		r.byPlace.Balance = true
	}
	return nil
}

// takeBoth takes a column that stops and shipments may have. The option names that of the stops.
func (r *reader) takeBoth(h column.Heading, role, name string) (ofStops, ofShipments *input.Column, err error) {
	ofStops, _, err = r.columns.Stops.Pick(h, role+"-field", name)
	ofShipments, _ = r.columns.Shipments.Find(h)
	r.columns.Stops.Take(ofStops, role)
	r.columns.Shipments.Take(ofShipments, role)
	return ofStops, ofShipments, err
}

// readPriority fills in the stops' priorities, if the fleet can be too small. A shipment has its own at its pickup.
func readPriority(r *reader) error {
	name := r.options.PriorityField
	if !r.Counted || r.HasRoomForAll {
		if name != "" {
			r.warnings.Add("option priority-field is ignored, as there is room for every stop; " +
				"it needs a number of vehicles and a limit")
		}
		_, _, err := r.columns.Stops.Pick(column.Priority, "priority-field", name)
		return err
	}
	ofStops, ofShipments, err := r.takeBoth(column.Priority, "priority", name)
	if err != nil || cmp.Or(ofStops, ofShipments) == nil {
		return err
	}
	r.byPlace.Priority = make([]int64, r.places.Len())
	return r.eachAmount(ofStops, ofShipments, "priority", func(a amount) error {
		switch {
		case a.value*prioritySteps > vrp.MaxPriority:
			return a.errOver("priority", vrp.MaxPriority/prioritySteps)
		case a.value > 0 && a.place != vrp.Nowhere:
			r.byPlace.Priority[a.place] = max(int64(math.Round(a.value*prioritySteps)), 1)
		}
		return nil
	})
}

func (a amount) errOver(what string, limit float64) error {
	return fault.Input("%s: the %s %g in column %q is over %g", a.table.Describe(a.row), what, a.value, a.column, limit)
}

func readPrizes(r *reader) error {
	ofStops, ofShipments, err := r.takeBoth(column.Prize, "prize", r.options.PrizeField)
	if err != nil {
		return err
	}
	return r.eachAmount(ofStops, ofShipments, "prize", func(a amount) error {
		switch r.Priced = true; {
		case a.value > maxPrize:
			return a.errOver("prize", maxPrize)
		case a.place == vrp.Nowhere:
			r.lostPrizes += a.value
			return nil
		case a.table == r.columns.Shipments:
			setAt(&r.prizes, r.places, a.place+1, 0, required)
		}
		setAt(&r.prizes, r.places, a.place, a.value, required)
		setAt(&r.byPlace.Prizes, r.places, a.place, 0, vrp.Required) // until the steps of the costs are known
		return nil
	})
}

func statePrizes(p *Problem) error {
	fleet := p.Full.Fleet
	fleet.Prizes = slices.Clone(fleet.Prizes)
	for place, prize := range p.prizes {
		if prize != required {
			fleet.Prizes[place] = geo.Cost(math.Round(prize * p.PerCost))
		}
	}
	return nil
}

// MissedPrizes adds up those of the stops that a plan leaves out, and of those that no plan can serve.
func (p *Problem) MissedPrizes(unserved []vrp.Unserved) float64 {
	sum, fleet := p.lostPrizes, p.Full.Fleet
	for _, left := range unserved {
		stop := int(left.Stop)
		hasPrize := p.prizes != nil && p.prizes[stop] != required // also if it is locked
		if left.Reason != vrp.NotChosen && fleet.GroupOf(stop) == stop && hasPrize {
			sum += p.prizes[stop]
		}
	}
	return sum
}

// readGroups lets the first stop of each stand for it. Letter case does not count.
func readGroups(r *reader) error {
	stops, f := r.columns.Stops, &r.byPlace
	c, _, err := stops.Pick(column.Group, "group-field", r.options.GroupField)
	if err != nil || c == nil {
		return err
	}
	stops.Take(c, "group")
	groups, leaders, spared := make([]int32, r.places.Len()), map[string]site.Place{}, 0
	for place := range site.Place(len(groups)) {
		groups[place] = int32(place)
		name := strings.ToLower(c.Cell(r.places.Row(place)))
		if name == "" || place >= r.places.FirstEnd() || r.Depots.Has(place) {
			continue
		}
		leader, isKnown := leaders[name]
		if !isKnown {
			leaders[name] = place
			continue
		}
		if err := r.joinGroup(place, leader); err != nil {
			return err
		}
		groups[place], f.Groups = int32(leader), groups
		spared++
	}
	for place, leader := range f.Groups { // so that any may come to stand for its group
		_ = r.joinGroup(site.Place(leader), site.Place(place)) // which have agreed before
	}
	if spared > 0 && r.options.GroupField == "" && !r.isBenchmark() {
		r.warnings.Add("of each group in column %q one stop is visited, and %d are not; "+
			"to visit all, set the column aside with the option ignore", c.Name, spared)
	}
	return nil
}

// joinGroup gives a place's priority and prize to the one that stands for its group.
func (r *reader) joinGroup(place, leader site.Place) error {
	if priority := r.byPlace.Priority; priority != nil {
		priority[leader] = max(priority[leader], priority[place])
	}
	switch {
	case r.prizes == nil || r.prizes[place] == required:
	case r.prizes[leader] != required && r.prizes[leader] != r.prizes[place]:
		return fault.Input("%s has another prize than the stops before it in its group; a group has one",
			r.places.Describe(place))
	default:
		r.prizes[leader] = r.prizes[place]
	}
	return nil
}
