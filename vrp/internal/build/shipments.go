package build

import (
	"cmp"
	"fmt"
	"slices"

	"geotour/internal/fault"
	"geotour/internal/memory"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/input"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/ledger"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
)

// Shipment is a row of their table.
type Shipment struct {
	From, To int // rows of the stops
	// Pickup is vrp.Nowhere unless both are places. The delivery is the next.
	Pickup site.Place
}

func shipmentRule() rule {
	return rule{
		options: map[vrp.Features]string{vrp.Shipments: "shipments", vrp.Rides: "shipments"},
		implies: map[vrp.Features]vrp.Features{vrp.Shipments: vrp.Rides | vrp.Pickups},
		steps:   steps{onPlaces: readShipments, onStops: readShipmentTimes, onUnused: checkRulesOfStops},
		wordings: map[vrp.Reason]wording{
			vrp.Unpaired: {
				heading: "lacks the pickup before, or the delivery after, ",
				broken:  func(b breach) string { return b.nameAt(b.at + 1) },
			},
			vrp.LongRide: {
				heading: "carries shipments for too long: ",
				broken: func(b breach) string {
					return fmt.Sprintf("%q (%s)", b.ShipmentID(b.stops[b.at]), wordRide(b))
				},
				obstacle: func(b breach) string { return "its ride takes " + wordRide(b) },
			},
		},
	}
}

func wordRide(b breach) string {
	request := b.Full.Fleet.RequestOf(int(b.stops[b.at]))
	ride := b.eval.Begin[b.at] - b.eval.Begin[slices.Index(b.stops, request.First)] -
		b.Full.Fleet.ServiceOf(int(request.First))
	return fmt.Sprintf("%s minutes, over the limit of %s",
		say.Rounded(calendar.InMinutes(ride)), say.Rounded(calendar.InMinutes(request.MaxRide)))
}

// ShipmentAt returns the row of the shipment that a place is an end of, or -1.
func (m *Model) ShipmentAt(place int32) (shipment int, isDelivery bool) {
	end := int(place) - int(m.Places.FirstEnd())
	if end < 0 {
		return -1, false
	}
	return m.carried[end/2], end%2 == 1
}

// ShipmentID returns the id of that shipment, or "".
func (m *Model) ShipmentID(place int32) string {
	if shipment, _ := m.ShipmentAt(place); shipment >= 0 {
		return m.Places.In.ShipmentID(shipment)
	}
	return ""
}

// IsVisited reports whether a row that is no depot asks for a visit of its own.
func (m *Model) IsVisited(row int) bool { return m.hasOwnLoad == nil || m.hasOwnLoad[row] }

// PlacesAt returns the place of a row, if it has one, and the ends of shipments there.
func (m *Model) PlacesAt(row int) []site.Place {
	if own, isPlace := m.Places.PlaceOf(row); isPlace {
		return append([]site.Place{own}, m.endsAt[row]...)
	}
	return m.endsAt[row]
}

// Node returns the number by which a plan names a stop.
func (m *Model) Node(place int32) int {
	row := m.Places.Row(site.Place(place))
	switch shipment, isDelivery := m.ShipmentAt(place); {
	case shipment < 0 || len(m.endsAt[row]) == 1 && len(m.PlacesAt(row)) == 1:
		return row
	case isDelivery:
		return m.Places.In.PickupNode(shipment) + 1
	default:
		return m.Places.In.PickupNode(shipment)
	}
}

// readShipments gives each end a place, and takes that of each stop away that has no load of its own.
func readShipments(r *reader) error {
	in, table := r.places.In, r.columns.Shipments
	if table == nil {
		if r.options.Shipments != "" {
			return fault.Input("option shipments: the file %q has not been read into the input", r.options.Shipments)
		}
		return nil
	}
	if err := inTurn(in.CheckShipments, r.findShipmentEnds); err != nil {
		return table.Blame(err)
	}
	r.hasOwnLoad, r.endsAt = r.loads.stopsWithLoads(r), map[int][]site.Place{}
	r.Travel.IsNeeded = slices.Clone(r.hasOwnLoad)
	var endRows []int
	for k, s := range r.Shipments {
		_, hasFrom := r.places.PlaceOf(s.From)
		if _, hasTo := r.places.PlaceOf(s.To); hasFrom && hasTo {
			r.carried, endRows = append(r.carried, k), append(endRows, s.From, s.To)
		}
		r.Travel.IsNeeded[s.From], r.Travel.IsNeeded[s.To] = true, true
	}
	r.movePlaces(r.places.WithEnds(func(row int) bool {
		place, _ := r.origins.PlaceOf(row)
		return r.hasOwnLoad[row] || r.Depots.Has(place)
	}, endRows))
	r.pairEnds()
	return table.Blame(r.checkRoomForEnds())
}

func (r *reader) findShipmentEnds() error {
	in, table := r.places.In, r.columns.Shipments
	from, _ := table.Find(column.From)
	to, _ := table.Find(column.To)
	if from == nil || to == nil {
		return fault.Input("they need the columns from and to, with ids of the stops")
	}
	table.Take(from, "from")
	table.Take(to, "to")
	var names []string
	for row := range table.Len() {
		names = append(names, from.Cell(row), to.Cell(row))
	}
	ids, rows := r.places.LookUp(names...), map[string]int{}
	find := func(c *input.Column, row int) (int, error) {
		return ids.Row(fmt.Sprintf("%s, column %q", table.Describe(row), c.Name), c.Cell(row))
	}
	for row := range table.Len() {
		s, id := Shipment{Pickup: vrp.Nowhere}, in.ShipmentID(row)
		var errFrom, errTo error
		s.From, errFrom = find(from, row)
		s.To, errTo = find(to, row)
		switch first, isTaken := rows[id]; {
		case errFrom != nil || errTo != nil:
			return cmp.Or(errFrom, errTo)
		case s.From == s.To:
			return fault.Input("%s goes from %q to the same stop", table.Describe(row), from.Cell(row))
		case isTaken:
			return fault.Input("%s and %s share their id; give each its own, in a column id",
				table.Describe(first), table.Describe(row))
		}
		rows[id], r.Shipments = row, append(r.Shipments, s)
	}
	return nil
}

// movePlaces numbers the depots and the vehicles' ends as other places do.
func (r *reader) movePlaces(to *site.Places) {
	move := func(place *site.Place) { *place = placeAmong(to, r.places, *place) }
	for k := range r.vehicles {
		move(&r.vehicles[k].Start)
		move(&r.vehicles[k].End)
	}
	for k := range r.Depots {
		move(&r.Depots[k])
		r.byPlace.Depots[k] = int(r.Depots[k])
	}
	move(&r.Depot)
	r.places, r.Places = to, to
}

// placeAmong returns the number that some places have for one of others.
func placeAmong(some, others *site.Places, place site.Place) site.Place {
	if place != vrp.Nowhere {
		place, _ = some.PlaceOf(others.Row(place))
	}
	return place
}

func (r *reader) pairEnds() {
	requests, first := make([]vrp.Request, r.places.Len()), r.places.FirstEnd()
	for place := range first {
		requests[place] = vrp.Request{First: int32(place), Second: vrp.NoStop}
	}
	for k, row := range r.carried {
		s := &r.Shipments[row]
		s.Pickup = first + site.Place(2*k)
		requests[s.Pickup] = vrp.Request{First: int32(s.Pickup), Second: int32(s.Pickup + 1)}
		requests[s.Pickup+1] = requests[s.Pickup]
		r.endsAt[s.From], r.endsAt[s.To] = append(r.endsAt[s.From], s.Pickup), append(r.endsAt[s.To], s.Pickup+1)
	}
	r.byPlace.Requests = requests
}

func (r *reader) checkRoomForEnds() error {
	const bytesInCell = 8
	in, n := r.places.In, uint64(r.places.Len())
	if n == 0 {
		return fault.Input("none can be carried, as each lacks the position of a stop, or a way to it")
	}
	tables := say.Count([]bool{
		in.Table != nil || in.Roads != nil || in.Avoid != nil || r.options.LegRange > 0,
		in.Roads != nil || r.places.Times != nil,
		r.options.LegRange > 0 && (r.options.RefuelTime != "" || in.Refuel != nil),
	}, func(isThere bool) bool { return isThere })
	what := fmt.Sprintf("the table of the legs between %d stops and ends of shipments", n)
	return memory.Check(what, bytesInCell*uint64(tables)*n*n)
}

// eachShipmentCell reads the cells of a column of the shipments that are not blank.
func (r *reader) eachShipmentCell(h column.Heading, role string, read func(pickup site.Place, c cell) error) error {
	table := r.columns.Shipments
	c, unit := table.Find(h)
	if c == nil {
		return nil
	}
	table.Take(c, role)
	for _, row := range r.carried {
		if text := c.Value(row); text != "" {
			if err := read(r.Shipments[row].Pickup, cell{text: text, minutes: r.durationUnit(unit)}); err != nil {
				return table.Blame(table.BadCell(c, row, err))
			}
		}
	}
	return nil
}

// readShipmentTimes lets a shipment's own service times take the place of the stops'.
func readShipmentTimes(r *reader) error {
	table := r.columns.Shipments
	if table == nil || r.Clock == nil {
		return nil
	}
	readService := func(h column.Heading, role string, ends ...site.Place) error {
		c, unit := table.Find(h)
		errLooks := table.Blame(checkServiceLooks(c, r.durationUnit(unit)))
		return cmp.Or(errLooks, r.eachShipmentCell(h, role, func(pickup site.Place, c cell) error {
			minutes, err := calendar.ParseDuration(c.text, c.minutes)
			for _, end := range ends {
				setAt(&r.byPlace.Service, r.places, pickup+end, calendar.InSteps(minutes), 0)
			}
			return err
		}))
	}
	readRide := func(pickup site.Place, c cell) error {
		ride, err := calendar.ParseLimit(c.text, c.minutes)
		r.byPlace.Requests[pickup].MaxRide, r.byPlace.Requests[pickup+1].MaxRide = ride, ride
		if ride <= calendar.InSteps(leastRide) {
			err = cmp.Or(err, calendar.CheckLimit(c.text, c.minutes))
		}
		return err
	}
	return cmp.Or(readService(column.Service, "service", 0, 1), readService(column.PickupService, "pickup service", 0),
		readService(column.DeliveryService, "delivery service", 1),
		r.eachShipmentCell(column.MaxRide, "longest ride", readRide), checkTotalService(r))
}

// checkRulesOfStops refuses the shipments' columns that would bind if they were the stops'.
func checkRulesOfStops(r *reader) error {
	isGroup := func(c *input.Column) bool { return column.Group.Fits(c.Name) && ledger.Sample(c) != nil }
	isLock := func(c *input.Column) bool {
		isNamedSo := column.LockedTo.Fits(c.Name) || column.Position.Fits(c.Name)
		return r.options.Lock && isNamedSo && ledger.Sample(c) != nil
	}
	return cmp.Or(r.columns.Shipments.Refuse(isGroup, "groups, which only stops can have", "keep one row of each"),
		r.columns.Shipments.Refuse(isLock, "locks, which only stops can have", "lock the stop at one of its ends"))
}

// leastRide is the minutes up to which a plain number looks like hours.
const leastRide = 4

// amount is a number that a stop or a shipment has.
type amount struct {
	value float64
	// place is that of the stop or the pickup, or vrp.Nowhere if the problem lacks it.
	place  site.Place
	table  *ledger.Table
	column string
	row    int
}

// eachAmount goes through the numbers in a column of the stops and one of the shipments. Each may be nil.
func (r *reader) eachAmount(ofStops, ofShipments *input.Column, what string, take func(amount) error) error {
	read := func(table *ledger.Table, c *input.Column, row int, place site.Place) error {
		value, err := table.Amount(c, row, what)
		if err == nil && value >= 0 { // and not blank
			err = take(amount{value: value, place: place, table: table, column: c.Name, row: row})
		}
		if place == vrp.Nowhere {
			return nil
		}
		return table.Blame(err)
	}
	var err error
	for row := 0; ofStops != nil && row < r.places.In.OwnRows() && err == nil; row++ {
		place, isPlace := r.places.PlaceOf(row)
		if !isPlace {
			place = vrp.Nowhere
		}
		if r.IsVisited(row) && !r.Depots.Has(place) {
			err = read(r.columns.Stops, ofStops, row, place)
		}
	}
	for row := 0; ofShipments != nil && row < len(r.Shipments) && err == nil; row++ {
		err = read(r.columns.Shipments, ofShipments, row, r.Shipments[row].Pickup)
	}
	return err
}
