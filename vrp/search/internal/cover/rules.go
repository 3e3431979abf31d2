package cover

import (
	"geotour/vrp"
)

// ordered are the features that let a stop come only before or after some others.
const ordered = vrp.Shipments | vrp.DeliveriesFirst | vrp.Positions

// stopRules is what the rules ask of a stop's node.
type stopRules struct {
	worth             worth     // of serving it, in stops
	loss              vrp.Score // of leaving it out
	partner           int32     // the node of its shipment's other end, or vrp.NoStop
	isDelivery        bool      // of a shipment
	receives, returns bool      // if deliveries come first
	position          int32
	rows              uint64 // a bit for each row of the fleet that may serve it, modulo 64
}

// An annealing goes by weights that are close enough for any stop to matter: for an optional stop and for another, and
// what the highest priority and a lock add.
const optionalWeight, usualWeight, priorityWeight, lockWeight = 16, 64, 256, 64

func (g *graph) readRules() {
	f, highest := g.problem.Fleet, int64(1)
	for _, priority := range f.Priority {
		highest = max(highest, priority)
	}
	g.rules = make([]stopRules, g.nodes())
	for node, place := range g.places {
		r, stop := &g.rules[node], int(place)
		if r.partner = vrp.NoStop; g.isVehicle(int32(node)) {
			continue
		}
		r.loss = f.LossOf(f.GroupOf(stop))
		r.worth = worth{priority: r.loss.Priority, stops: 1}
		if g.Has(picky) {
			r.worth.priority = max(usualWeight*r.loss.Unserved, optionalWeight) +
				priorityWeight*r.loss.Priority/highest + lockWeight*r.loss.Locked
		}
		if request := f.RequestOf(stop); request.Second != vrp.NoStop {
			r.partner, r.isDelivery = g.nodeOf[request.First+request.Second-place], place == request.Second
		}
		if g.Has(vrp.DeliveriesFirst) {
			r.receives, r.returns = f.Exchange(stop)
		}
		r.position = f.LockOf(stop).Position
		for row := range f.Vehicles {
			if g.suits(row, stop) {
				r.rows |= 1 << (row % 64)
			}
		}
	}
}

// suits reports whether a row of the fleet has the skills for a stop's request, and no lock forbids it.
func (g *graph) suits(row, stop int) bool {
	if !g.Has(vrp.Skills | vrp.Locks) {
		return true
	}
	f := g.problem.Fleet
	request := f.RequestOf(stop)
	for _, end := range [...]int32{request.First, request.Second} {
		if end == vrp.NoStop {
			break
		}
		lock := f.LockOf(int(end)).Vehicle
		lacksSkill := f.Skills != nil && f.Vehicles[row].Skills.FirstMissing(f.Skills[end]) >= 0
		if lacksSkill || lock != 0 && int(lock) != row+1 {
			return false
		}
	}
	return true
}

// isRuledOut reports whether no route that keeps the rules has a leg, whatever its times.
func (g *graph) isRuledOut(from, to int32) bool {
	a, b := &g.rules[from], &g.rules[to]
	switch {
	case g.isVehicle(from) && g.isVehicle(to):
		return false
	case g.isVehicle(from):
		return !g.suits(g.trips[from].row, int(g.places[to])) || b.isDelivery && !g.Has(vrp.Reloads)
	case g.isVehicle(to):
		return a.partner != vrp.NoStop && !a.isDelivery && !g.Has(vrp.Reloads)
	}
	f := g.problem.Fleet
	fallsBack := a.position == vrp.Last || b.position == vrp.First || b.position > 0 && b.position < a.position
	return a.rows&b.rows == 0 || a.returns && b.receives || a.isDelivery && a.partner == to || fallsBack ||
		f.GroupOf(int(g.places[from])) == f.GroupOf(int(g.places[to]))
}

// order is what the stops of a route so far ask of the next.
type order struct {
	// The backhauls and the deliveries of this trip, and the fewest of either that are out of turn.
	backhauls, outOfTurn int64
	reached              int32 // the last locked position
}

// pair counts a stop as misplaced if its group has been served, and an end of a shipment until the delivery has
// followed the pickup in time.
func (j *judge) pair(t *tally, stop int32) {
	r := &j.rules[stop]
	if j.Has(vrp.Groups) {
		group := j.problem.Fleet.GroupOf(int(j.places[stop]))
		if j.groupSeen[group] == j.cover {
			t.worth = t.plus(r.worth, -grain)
			t.misplaced++
		}
		j.groupSeen[group] = j.cover
	}
	if r.partner != vrp.NoStop {
		t.misplaced++
		j.routeOf[stop], j.busyAt[stop] = j.route, t.busy
	}
	if r.isDelivery && j.routeOf[r.partner] == j.route {
		f, place := j.problem.Fleet, int(j.places[stop])
		longest := f.RequestOf(place).MaxRide
		if ride := t.busy - f.ServiceOf(place) - j.busyAt[r.partner]; longest == 0 || ride <= longest {
			t.misplaced -= 2
		}
	}
}

// follow counts a stop as misplaced if it does not suit its vehicle, or what has come before.
func (j *judge) follow(t *tally, row int, stop int32) {
	r := &j.rules[stop]
	t.misplacedIf(!j.suits(row, int(j.places[stop])))
	if r.receives && t.outOfTurn < t.backhauls {
		t.outOfTurn++
		t.misplaced++
	}
	if r.returns {
		t.backhauls++
	}
	t.misplacedIf(t.reached == vrp.Last)
	if t.reached == vrp.Last {
		t.reached = 0
	}
	if r.position != 0 {
		t.misplacedIf(r.position < t.reached && r.position != vrp.First || r.position == vrp.First && t.visits > 1)
		t.reached = r.position
	}
}

// noteMisplaced lists a stop, or both ends of a shipment once its delivery is reached.
func (j *judge) noteMisplaced(stop int32) {
	if r := &j.rules[stop]; r.isDelivery {
		j.misplaced = append(j.misplaced, stop, r.partner)
	} else if r.partner == vrp.NoStop {
		j.misplaced = append(j.misplaced, stop)
	}
}

func (t *tally) misplacedIf(holds bool) {
	if holds {
		t.misplaced++
	}
}
