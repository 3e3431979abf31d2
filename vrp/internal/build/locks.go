package build

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/site"
)

// lockRule reads locks with the numbers of their vehicles. A Problem gives each of those a group of its own.
func lockRule() rule {
	return rule{
		options: map[vrp.Features]string{vrp.Locks: "lock, keep", vrp.Positions: "lock, keep"},
		implies: map[vrp.Features]vrp.Features{vrp.Locks: vrp.Positions},
		steps:   steps{onCount: readLocks},
		finish:  stateLocks,
		wordings: map[vrp.Reason]wording{
			vrp.WrongVehicle: {
				heading: "has stops that are locked to another vehicle: ",
				broken: func(b breach) string {
					return fmt.Sprintf("%s (to %d)", b.nameAt(b.at+1), b.Groups[lockedGroup(b)].number)
				},
				closest: lockedGroup,
			},
			vrp.OutOfPosition: {
				heading: "has stops out of their locked position: ",
				broken:  func(b breach) string { return b.nameAt(b.at + 1) },
			},
		},
	}
}

func lockedGroup(b breach) int { return int(b.Full.Fleet.LockOf(int(b.stops[b.at])).Vehicle) - 1 }

func readLocks(r *reader) (err error) {
	if err := readEdits(r); err != nil || !r.options.Lock && !r.options.Keep && len(r.Held) == 0 {
		return err
	}
	r.byPlace.Locks = make([]vrp.Lock, r.places.Len())
	if r.byPlace.Groups != nil {
		r.passedOver, err = r.skills.add(func(site.Place) string { return "another stop of its group is locked" })
	}
	if err != nil || !r.options.Lock {
		return err
	}
	stops := r.columns.Stops
	vehicles, _ := stops.Find(column.LockedTo)
	positions, _ := stops.Find(column.Position)
	if vehicles == nil && positions == nil {
		return fault.Input("option lock: the stops have neither a column vehicle nor a column position")
	}
	stops.Take(vehicles, "vehicle")
	stops.Take(positions, "position")
	for place, row := range r.places.Stops(r.Depots) {
		lock := &r.byPlace.Locks[place]
		if place >= r.places.FirstEnd() && r.isDepotRow(row) {
			continue
		}
		number, err := r.VehicleNamed(vehicles.Cell(row))
		if err != nil {
			return stops.BadCell(vehicles, row, err)
		}
		lock.Vehicle = int32(number)
		if lock.Position, err = r.positionOf(place, positions.Value(row), lock.Vehicle); err != nil {
			return stops.BadCell(positions, row, err)
		}
	}
	return checkLocks(r)
}

func (r *reader) isDepotRow(row int) bool {
	place, isPlace := r.places.PlaceOf(row)
	return isPlace && r.Depots.Has(place)
}

// VehicleNamed returns the number of the vehicle with a name or else a number, and 0 for a blank. Beside the error for
// a name that several share, it returns the first of them.
func (f *Fleet) VehicleNamed(text string) (int, error) {
	if text == "" {
		return 0, nil
	}
	number, count := 0, 0
	for _, v := range f.vehicles {
		if strings.EqualFold(v.name, text) {
			number, count = cmp.Or(number, v.first), count+v.count
		}
	}
	if count == 0 {
		number, _ = cell{text: text}.count(1) // 0 is none
	}
	switch {
	case f.AsNeeded:
		return 0, errors.New("needs vehicles that have numbers; give the option vehicles, or a fleet")
	case count > 1:
		return number, fmt.Errorf("is the name of %d vehicles; give the number of one, such as %d", count, number)
	case number < 1 || number > f.Size:
		return 0, fmt.Errorf("is neither the name of a vehicle nor a number from 1 to %d", f.Size)
	}
	return number, nil
}

func (r *reader) positionOf(place site.Place, text string, vehicle int32) (int32, error) {
	row := r.places.Row(place)
	switch text = strings.ToLower(text); {
	case text == "" || place >= r.places.FirstEnd() && r.IsVisited(row):
		return 0, nil
	case place >= r.places.FirstEnd() && len(r.endsAt[row]) > 1:
		return 0, errors.New("is ambiguous, as several shipments call there")
	case text == "first":
		return vrp.First, nil
	case text == "last":
		return vrp.Last, nil
	}
	order, err := cell{text: text}.count(1)
	switch {
	case err != nil || order == vrp.Last:
		return 0, errors.New("is neither first, last nor a whole number from 1 on")
	case vehicle == 0 && (r.Size > 1 || r.AsNeeded):
		return 0, errors.New("is an order among the stops of a vehicle, which the row does not name")
	}
	return int32(order), nil
}

// checkLocks refuses those that contradict each other.
func checkLocks(r *reader) error {
	f, taken, chosen, atEnd := &r.byPlace, map[vrp.Lock]site.Place{}, map[int]site.Place{}, map[int32]int{}
	both := func(a, b site.Place, are string) error {
		return fault.Input("%s and %s are %s", r.places.Describe(a), r.places.Describe(b), are)
	}
	for place := range r.places.Stops(r.Depots) {
		lock, request := f.Locks[place], f.RequestOf(int(place))
		if lock == (vrp.Lock{}) {
			continue
		}
		if r.Size == 1 && !r.AsNeeded {
			lock.Vehicle = 1
		}
		if other, isTaken := taken[lock]; isTaken && lock.Vehicle != 0 && lock.Position != 0 {
			return both(other, place, "locked to one position of one vehicle")
		}
		if other, isTaken := chosen[f.GroupOf(int(place))]; isTaken {
			return both(other, place, "both locked, though one stop of their group is visited")
		}
		taken[lock], chosen[f.GroupOf(int(place))] = place, place
		if lock.Position == vrp.First || lock.Position == vrp.Last {
			if atEnd[lock.Position]++; atEnd[lock.Position] > r.Size && !r.AsNeeded {
				return fault.Input("%s is locked to an end of a route, which other stops have on all %d vehicles",
					r.places.Describe(place), r.Size)
			}
		}
		if request.Second != vrp.NoStop && !mayFollow(f.Locks[request.First], f.Locks[request.Second]) {
			return both(site.Place(request.First), site.Place(request.Second), fmt.Sprintf(
				"locked so that no vehicle can carry the shipment %q", r.ShipmentID(request.First)))
		}
	}
	return nil
}

// mayFollow reports whether the stops with two locks may lie on one route in that order.
func mayFollow(a, b vrp.Lock) bool {
	isInOrder := a.Position != vrp.Last && b.Position != vrp.First && (b.Position == 0 || a.Position < b.Position)
	return isInOrder && (a.Vehicle == 0 || b.Vehicle == 0 || a.Vehicle == b.Vehicle)
}

func stateLocks(p *Problem) error {
	fleet := p.Full.Fleet
	fleet.Locks = slices.Clone(fleet.Locks)
	for place, lock := range fleet.Locks {
		if lock.Vehicle != 0 {
			group, _ := p.Numbered(int(lock.Vehicle))
			fleet.Locks[place].Vehicle = int32(p.single(int(lock.Vehicle), group)) + 1
		}
	}
	p.chooseLocked()
	return nil
}

// single gives the vehicle with a number a group of its own, which it returns.
func (p *Problem) single(number, group int) int {
	if own, isSingle := p.singles[number]; isSingle {
		return own
	}
	fleet, own := p.Full.Fleet, p.Groups[group]
	own.Count, own.number = 1, number
	if p.Counted {
		row := *p.rowOf(number)
		row.first = number
		own.rows = []*vehicle{&row}
	}
	if g := &p.Groups[group]; g.Count > 1 {
		g.Count--
		v := fleet.Vehicles[group]
		fleet.Vehicles[group].Count, v.Count = min(v.Count, g.Count), 1
		group = len(p.Groups)
		p.Groups, fleet.Vehicles = append(p.Groups, own), append(fleet.Vehicles, v)
	}
	p.Groups[group], p.singles[number] = own, group
	return group
}

// chooseLocked lets a locked stop stand for its group, and gives the others a skill that no vehicle has.
func (p *Problem) chooseLocked() {
	fleet, locked := p.Full.Fleet, map[int32]int32{}
	if fleet.Groups == nil || fleet.Locks == nil {
		return
	}
	for place, leader := range fleet.Groups {
		if fleet.Locks[place] != (vrp.Lock{}) {
			locked[leader] = int32(place)
		}
	}
	fleet.Groups, fleet.Skills = slices.Clone(fleet.Groups), slices.Clone(fleet.Skills)
	for place, leader := range fleet.Groups {
		if chosen, isLocked := locked[leader]; isLocked {
			if fleet.Groups[place] = chosen; int32(place) != chosen {
				need(fleet, p.Places, site.Place(place), p.passedOver)
			}
		}
	}
}

// IsPassedOver reports whether another stop of a stop's group is locked.
func (p *Problem) IsPassedOver(stop int32) bool {
	leader := p.Full.Fleet.GroupOf(int(stop))
	return leader != int(stop) && p.Full.Fleet.LockOf(leader) != vrp.Lock{}
}
