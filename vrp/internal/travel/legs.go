package travel

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/refuel"
	"geotour/geo/roads"
	"geotour/internal/fault"
	"geotour/internal/memory"
	"geotour/vrp"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/result"
)

// Fleet is what the legs of a plan depend on.
type Fleet struct {
	Ends []Ends // of the vehicles
	// OnRoad has the vehicles that differ on the roads, by their kind.
	OnRoad []roads.Vehicle
	Depots site.Depots
	IsLone bool // there is one vehicle
	// PassesDepots says that a route may call at a depot and go on.
	PassesDepots bool
	// Landing is how long a landing to refuel takes, unless LandingAt has that for each field.
	Landing   vrp.Time
	LandingAt []vrp.Time
	Kinds     []Kind // with a leg range
	// IsNeeded, if not nil, says by row whether anything is to be done there.
	IsNeeded []bool
}

// Ends are those of some vehicles of one kind.
type Ends struct {
	site.Ends
	Kind int
}

// Legs are the ways between a job's places.
type Legs struct {
	// Places have the tables filled in.
	Places *site.Places

	ways  *ways // nil if nothing shapes the legs
	fleet Fleet
	flown []*refuel.Network // by kind of vehicle
}

// Fill works out the legs between all places.
func (m *Means) Fill(run *backend.Run, fleet Fleet, warnings *say.Warnings) (l *Legs, err error) {
	l = &Legs{Places: new(*m.origins), fleet: fleet}
	if !m.ShapesLegs() {
		return l, nil
	}
	if err := m.checkRoom(len(fleet.OnRoad)); err != nil {
		return nil, err
	}
	if l.ways, err = m.newWays(run, nil, fleet.OnRoad, fleet.goesOn(m.origins.Len()), warnings); err != nil {
		return nil, err
	}
	if err := l.checkEndsUsable(); err != nil {
		return nil, err
	}
	switch w := l.ways; {
	case w.router != nil:
		err = l.fillRoads(run)
	case w.options.LegRange == 0:
		l.Places.Table, err = w.space.Table(run)
	default:
		err = l.fillHops(run)
	}
	return l, err
}

// goesOn marks the places that a route may reach and then leave.
func (f *Fleet) goesOn(places int) []bool {
	marks := slices.Repeat([]bool{true}, places)
	for _, depot := range f.Depots {
		marks[depot] = f.PassesDepots
	}
	return marks
}

func (m *Means) checkRoom(kinds int) error {
	const bytesInCell = 8
	in, n := m.origins.In, uint64(m.origins.Len())
	cells := n * n
	if in.Roads != nil {
		cells *= 2 * uint64(kinds)
	} else if in.Avoid != nil && m.options.LegRange > 0 {
		nodes := n + uint64(in.Refuel.Len())
		cells += nodes * nodes
	}
	return memory.Check("the table of the legs between "+humanize.Comma(int64(n))+" places", bytesInCell*cells)
}

// checkEndsUsable refuses a start or an end that no leg can leave.
func (l *Legs) checkEndsUsable() error {
	for _, ends := range l.fleet.Ends {
		for k, place := range []site.Place{ends.Start, ends.End} {
			if place == vrp.Nowhere || l.ways.by(ends.Kind).barred(int(place)) == "" {
				continue
			}
			role := []string{"start", "end"}[k]
			if ends.Start == ends.End {
				role = "depot"
			}
			name, cause := l.Places.Name(place), l.ways.by(ends.Kind).barred(int(place))
			return fault.Input("the %s, %s, cannot be used%s: %s; name another %[1]s",
				role, name, l.byWhom(ends.Kind), cause)
		}
	}
	return nil
}

// Reachable returns the places without the stops that no vehicle can come to and go on from. So the methods see no gap
// that they could not bridge anyway, and a round trip stays one route. It uses up the legs' own Places.
func (l *Legs) Reachable(run *backend.Run, warnings *say.Warnings) (*site.Places, error) {
	p := l.Places
	if l.ways == nil {
		return p, nil
	}
	run.Stage("unreachable stops", run.Host())
	if err := l.checkEndsJoined(run, p); err != nil {
		return nil, err
	}
	served, bases := l.servable(run, p)
	var lost []int
	for place, row := range p.Stops(l.fleet.Depots) {
		isNeeded := l.fleet.IsNeeded == nil || l.fleet.IsNeeded[row]
		if isNeeded && !served[place] {
			lost = append(lost, int(place))
		}
	}
	causes, err := l.ways.causes(run, "stops", lost, bases, warnings)
	switch {
	case err != nil || lost == nil:
		return p, err
	case len(lost) == p.Len():
		return nil, fault.Input("no stop can be reached; %s: %s", p.Describe(0), causes[0])
	}
	cutOff := make(map[int]string, len(lost))
	for k, place := range lost {
		cutOff[p.Row(site.Place(place))] = causes[k]
	}
	return p.Without(cutOff), nil
}

// checkEndsJoined refuses an end that no legs lead to from its start.
func (l *Legs) checkEndsJoined(run *backend.Run, p *site.Places) error {
	for _, ends := range l.fleet.Ends {
		start, end, table := int(ends.Start), int(ends.End), tableOf(p, ends.Kind)
		if min(start, end) == vrp.Nowhere || start == end || table.Cost(start, end) < geo.Unreachable ||
			run.Cancelled() || p.Reach(table, ends.Start, false)[end] {
			continue
		}
		causes, err := l.ways.by(ends.Kind).causes(run, "ends", []int{end}, []int{start}, new(say.Warnings))
		if err != nil {
			return err
		}
		return fault.Input("the end, %s, cannot be reached from the start, %s%s: %s",
			p.Name(ends.End), p.Name(ends.Start), l.byWhom(ends.Kind), causes[0])
	}
	return run.Err()
}

// servable marks the places that lie on a way between the ends of some vehicle, and returns those ends. A lone
// vehicle without ends takes the largest group of places that reach each other.
func (l *Legs) servable(run *backend.Run, p *site.Places) (served []bool, bases []int) {
	served = make([]bool, p.Len())
	known := map[Ends]bool{}
	for _, ends := range l.fleet.Ends {
		if l.fleet.IsLone && max(ends.Start, ends.End) == vrp.Nowhere {
			hub := l.hub(run, p)
			ends.Ends = site.Ends{Start: hub, End: hub}
		}
		if !known[ends] && slices.Contains(served, false) && !run.Cancelled() {
			known[ends] = true
			l.markBetween(p, ends, served)
			bases = append(bases, int(ends.Start), int(ends.End))
		}
	}
	return served, slices.Compact(slices.DeleteFunc(bases, func(place int) bool { return place == vrp.Nowhere }))
}

// markBetween marks the places that lie on a way between two ends, and counts them.
func (l *Legs) markBetween(p *site.Places, ends Ends, marks []bool) (n int) {
	table, ways := tableOf(p, ends.Kind), l.ways.by(ends.Kind)
	out, back := p.Reach(table, ends.Start, false), p.Reach(table, ends.End, true)
	for place := range marks {
		if out[place] && back[place] && ways.barred(place) == "" {
			marks[place] = true
			n++
		}
	}
	return n
}

// hub returns the first place of the largest group that reach each other.
func (l *Legs) hub(run *backend.Run, p *site.Places) (hub site.Place) {
	grouped, most := make([]bool, p.Len()), 0
	for place := range site.Place(p.Len()) {
		if grouped[place] || l.ways.barred(int(place)) != "" || run.Cancelled() {
			continue
		}
		if size := l.markBetween(p, Ends{Ends: site.Ends{Start: place, End: place}}, grouped); size > most {
			hub, most = place, size
		}
	}
	return hub
}

// AddTo adds what the ways know of a plan: its snaps, its lines and its landings. It is told the Kind of
// each vehicle, by its number.
func (l *Legs) AddTo(run *backend.Run, r *result.Result, kindOf func(vehicle int) int) {
	w := l.ways
	if w == nil {
		return
	}
	for k := 0; k < len(r.Routes) && len(w.routers) > 1; k++ {
		r.Routes[k].Network = kindOf(r.Routes[k].Vehicle)
	}
	r.Snaps = w.snapsOf(r.Routes)
	if w.router != nil || w.space != nil {
		r.Way = w.wayBetween
	}
	if w.network == nil {
		return
	}
	r.Fields = cmp.Or(r.Input.Refuel, r.Input)
	run.Stage("landings", run.Host())
	for k := range r.Routes {
		route, rows := &r.Routes[k], r.Routes[k].Walk()
		network := l.flown[kindOf(route.Vehicle)]
		route.Hops = append(route.Hops, make([]result.Hop, len(rows)-len(route.Hops))...)
		run.For(len(rows)-1, 1, func(_, at, _ int) {
			from, to := w.nodeOf(result.Visit{Row: rows[at]}), w.nodeOf(result.Visit{Row: rows[at+1]})
			l.fillHop(&route.Hops[at+1], network, from, to)
		})
		for _, hop := range route.Hops {
			route.Landings += len(hop.Landings)
		}
	}
}

// fillHop keeps what a timetable has said of the landings.
func (l *Legs) fillHop(hop *result.Hop, network *refuel.Network, from, to int) {
	w := l.ways
	landings, _ := network.Landings(from, to)
	hop.Landings = append(hop.Landings, make([]result.Landing, len(landings)-len(hop.Landings))...)
	for k, node := range landings {
		landing := &hop.Landings[k]
		_, landing.Row = w.owner(node)
		landing.Leg = float64(w.direct.Cost(from, node)) / w.perUnit()
		landing.Minutes = calendar.InMinutes(l.haltAt(node))
		from = node
	}
	hop.LastLeg = float64(w.direct.Cost(from, to)) / w.perUnit()
}
