// Package build makes a problem of an input's places and the options. Each rule has a file, and a row in newRules.
package build

import (
	"geotour/vrp"
	"geotour/vrp/input"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/internal/travel"
	"geotour/vrp/option"
	"geotour/vrp/result"
)

// newRules lists the rules, in the order in which they are read. What a rule has to remember, such as the names that
// its messages use, it keeps in the value whose methods fill its row.
func newRules() []rule {
	return []rule{
		vehicleRule(),
		loadRule(),
		limitRule(),
		timeRule(),
		shiftRule(),
		windowRule(),
		serviceRule(),
		shipmentRule(),
		breakRule(),
		reloadRule(),
		priceRule(),
		skillRule(),
		requiresRule(),
		hopRule(),
		profileRule(),
		choiceRule(),
		lockRule(),
	}
}

// rule is all that this package knows of one. Any field may be left out.
type rule struct {
	// options names those that ask for each of its features. Where a job has a feature, those that it implies need no
	// mention.
	options map[vrp.Features]string
	implies map[vrp.Features]vrp.Features

	// steps read its options and columns: for vehicles into their spec, and for stops into the reader's byPlace. The
	// columns that they take are not reported as unused.
	steps        steps
	fleetColumns []fleetColumn
	// state fills in what depends on the steps of the costs for a vehicle, and finish the rest. That may refuse it.
	state  func(s Scale, t *traits, v *vrp.Vehicle)
	finish func(p *Problem) error

	wordings map[vrp.Reason]wording
}

// phase is a point in the reading of a job. In each, all rules take their step.
type phase int

const (
	onOptions phase = iota // fills in the usual vehicle, and so the blanks of the fleet's table
	onFleet                // reads what is no fleetColumn in that table, if there is one
	onPlaces               // settles which places the problem has, once the vehicles and the depots are known
	onStops                // reads the stops
	onTimes                // settles what depends on the shifts and the service times
	onCount                // settles what depends on the number of vehicles
	onUnused               // refuses columns that plainly hold the rule, and that nothing has taken
)

type steps map[phase]func(*reader) error

// Model is a job's vehicles and rules. It needs no legs, and serves for any number of runs.
type Model struct {
	Fleet
	// Places are those of the problem. With shipments, they are not those that were read, whose numbers Travel has.
	Places    *site.Places
	Shipments []Shipment
	// Features are what the job asks of a method, and Outline is its fleet in steps so fine that no limit is lost.
	Features vrp.Features
	Outline  *vrp.Fleet
	// IsShort says that the methods can do without a fleet.
	IsShort bool
	// Priced says that the cost is money, and ByTime that it is travel time.
	Priced, ByTime bool
	// Detailed, Itemised, Kinds, Clock and Columns are as in a result.
	Detailed, Itemised bool
	Kinds              []string
	Clock              *result.Clock
	Columns            []input.ColumnUse

	Travel travel.Fleet
	// Held has the stops that a planner has locked in a given plan.
	Held     map[int32]bool
	takenOut map[int32]bool

	byPlace vrp.Fleet // without its vehicles and tables
	rules   []rule

	carried    []int // the shipments that have places
	endsAt     map[int][]site.Place
	hasOwnLoad []bool // by row, if there are shipments
	// prizes are by place, in the unit of the cost. Those that were lost have no place.
	prizes           []float64
	lostPrizes       float64
	passedOver       int // the skill of stops in whose group another is locked
	finishesInWindow bool
}

// reader is what the rules read from, and the model that they fill in. It lasts for one call of Read.
type reader struct {
	*Model
	// origins are the places as they were given. The fields for refuelling may be nil.
	places, origins, fields *site.Places
	options                 *option.Options
	columns                 *ledger.Book
	warnings                *say.Warnings
	usual                   vehicle
	// What rules share.
	loads    *loads
	skills   *skills
	schedule schedule
}

// Read reads the vehicles and the rules for some places.
func Read(places, fields *site.Places, o *option.Options, warnings *say.Warnings) (*Model, error) {
	in := places.In
	columns, err := ledger.Open(in, &o.Reading)
	if err != nil {
		return nil, err
	}
	m := &Model{Places: places, Kinds: []string{}, rules: newRules()}
	r := &reader{
		Model: m, places: places, origins: places, fields: fields, options: o, columns: columns, warnings: warnings,
	}
	if err := r.readVehicles(); err != nil {
		return nil, err
	}
	// Prices are for lengths, also of the fastest ways.
	m.ByTime = !m.Priced && (o.Strategy == option.Fastest || in.Legend.ByTime && in.Legend.Times != nil)
	err = inTurn(r.run(onPlaces), r.run(onStops), r.run(onTimes), r.countVehicles, r.run(onCount), r.checkUnitsRow,
		r.checkUnused)
	if err != nil {
		return nil, err
	}
	m.groupVehicles(r.places.Len())
	r.tellTravel()
	m.Columns = columns.Uses
	m.Detailed = r.isDetailed()
	m.Outline, m.Features = r.outlineAll()
	m.Travel.PassesDepots = m.Features.Has(vrp.Shipments | vrp.Reloads | vrp.Days)
	m.Itemised = m.Features.Has(itemised) || m.Travel.HasHalts()
	// One counted vehicle takes the short form too, if one tour is sure to exist.
	m.IsShort = m.Features.Within(vrp.ShortForm) ||
		m.Features.Within(vrp.ShortForm&vrp.OneTour|vrp.FleetSize) && !places.MayLackLegs()
	return m, nil
}

// itemised are the features under which a visit is more than a stop that gets its demand.
const itemised = vrp.Skills | vrp.Pickups | vrp.Shipments | vrp.Reloads | vrp.Days | vrp.Breaks

func (r *reader) tellTravel() {
	origin := func(place site.Place) site.Place { return placeAmong(r.origins, r.places, place) }
	r.Travel.IsLone = r.Size == 1 && !r.AsNeeded
	for _, depot := range r.Depots {
		r.Travel.Depots = append(r.Travel.Depots, origin(depot))
	}
	for _, g := range r.Groups {
		r.Travel.Ends = append(r.Travel.Ends, travel.Ends{
			Ends: site.Ends{Start: origin(g.Start), End: origin(g.End)}, Kind: g.kind,
		})
	}
}

func (r *reader) isBenchmark() bool {
	return r.places.In.Stated.Speed > 0 || r.places.In.Stated.Capacity > 0 || r.places.In.Stated.Rounding != ""
}

// inTurn calls functions until one fails.
func inTurn(calls ...func() error) error {
	for _, call := range calls {
		if err := call(); err != nil {
			return err
		}
	}
	return nil
}

// run returns a call that lets each rule take its step.
func (r *reader) run(now phase) func() error {
	return func() (err error) {
		for _, rule := range r.rules {
			if step := rule.steps[now]; step != nil && err == nil {
				err = step(r)
			}
		}
		return err
	}
}

// checkUnused refuses to drop what is plainly a rule. A benchmark file has no columns of its own.
func (r *reader) checkUnused() error {
	if stated := r.places.In.Stated; stated.Speed > 0 || stated.Capacity > 0 {
		return nil
	}
	return r.run(onUnused)()
}

// outline states the problem for some vehicles before it has costs, and returns its features but for their number.
func (r *reader) outline(vehicles ...vehicle) (*vrp.Fleet, vrp.Features) {
	const finest = 1e100
	groups := make([]Group, len(vehicles))
	for k := range vehicles {
		groups[k].traits = vehicles[k].traits
	}
	scale := Scale{PerLength: finest, PerCost: stepsPerCost(groups, finest), perWay: finest}
	fleet, _ := r.stateFleet(r.places, groups, scale)
	return fleet, (&vrp.Problem{Fleet: fleet}).Features() &^ (vrp.FleetSize | vrp.SeveralVehicles)
}

func (r *reader) outlineAll() (*vrp.Fleet, vrp.Features) {
	fleet, features := r.outline(r.vehicles...)
	if r.Counted {
		features |= vrp.FleetSize
	}
	if r.Size > 1 {
		features |= vrp.SeveralVehicles
	}
	return fleet, features
}

// isDetailed reports whether the job says more than a depot and limits on capacity, stops and length.
func (r *reader) isDetailed() bool {
	_, features := r.outlineAll()
	return r.Clock != nil || !features.Within(vrp.Capacity|vrp.MaxStops|vrp.MaxLength) || r.options.UsesFleetOptions()
}
