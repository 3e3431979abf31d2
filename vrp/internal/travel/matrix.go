package travel

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/matrix"
	"geotour/geo/roads"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
	"geotour/vrp/option"
	"geotour/vrp/result"
)

// Choice says what the rows of a matrix hold.
type Choice struct {
	matrix.Choice
	HasMinutes bool // beside the lengths
}

// Matrix works out the rows of a matrix whose legs are not straight.
type Matrix struct {
	Warnings    say.Warnings
	Unreachable []result.CutOff
	Snaps       []result.Snap
	// Done is the share of all rows that lie before those at work.
	Done float64

	*ways
	choice      Choice
	columns     *site.Places // the targets, or else the origins
	columnNodes []int32
}

// NewMatrix does the work that all rows share. With nil targets, the origins are the targets too.
func (m *Means) NewMatrix(run *backend.Run, targets *site.Places, choice Choice) (x *Matrix, err error) {
	x = &Matrix{choice: choice, columns: cmp.Or(targets, m.origins)}
	if x.ways, err = m.newWays(run, targets, []roads.Vehicle{m.options.RoadVehicle()}, nil, &x.Warnings); err != nil {
		return nil, err
	}
	if err := x.linkFields(run); err != nil {
		return nil, err
	}
	x.Snaps = x.snaps()
	x.columnNodes = nodesFrom(x.places-x.columns.Len(), x.places)
	if err := x.findCutOff(run); err != nil {
		return nil, err
	}
	return x, nil
}

func nodesFrom(lo, hi int) []int32 {
	nodes := make([]int32, hi-lo)
	for k := range nodes {
		nodes[k] = int32(lo + k)
	}
	return nodes
}
func (x *Matrix) findCutOff(run *backend.Run) error {
	hub, joined, err := x.findHub(run)
	if err != nil {
		return err
	}
	var lost []int
	for place := range x.places {
		if !joined(place) || x.barred(place) != "" {
			lost = append(lost, place)
		}
	}
	run.Stage("unreachable places", run.Host())
	causes, err := x.causes(run, "places", lost, []int{hub}, &x.Warnings)
	for k, cause := range causes {
		owner, row := x.owner(lost[k])
		cutOff := result.CutOff{Row: row, ID: owner.In.ID(row), IsTarget: owner == x.targets, Reason: cause}
		x.Unreachable = append(x.Unreachable, cutOff)
	}
	return err
}

// findHub returns a place that reaches most others, as far as a few tries tell, and which those are.
func (x *Matrix) findHub(run *backend.Run) (hub int, joined func(place int) bool, err error) {
	if x.router != nil {
		hub = x.router.Hub()
		return hub, func(place int) bool { return x.router.Reason(place, hub) == "" }, nil
	}
	const mostTries = 8
	all, best, tried := nodesFrom(0, x.places), make([]geo.Cost, x.places), make([]bool, x.places)
	for place, tries, most := 0, 0, 0; place < x.places && tries < mostTries && 2*most < x.places; place++ {
		if tried[place] || x.barred(place) != "" {
			continue
		}
		row, size := make([]geo.Cost, x.places), 0
		if err := x.flights(run, all[place:place+1], all, row); err != nil {
			return 0, nil, err
		}
		for other, cost := range row {
			if cost < geo.Unreachable {
				tried[other] = true
				size++
			}
		}
		tries++
		if size > most {
			hub, best, most = place, row, size
		}
	}
	return hub, func(place int) bool { return best[place] < geo.Unreachable }, nil
}

// legRow is the costs from an origin to the targets that have a position; nil if it has none itself.
type legRow struct {
	origin int
	// shown are the costs that the matrix holds: the lengths, or else the times.
	shown, times []geo.Cost
}

// eachRow works out n rows in chunks, and visits those of a chunk on all threads.
func (x *Matrix) eachRow(run *backend.Run, first, n int, stage string, visit func(legRow)) (err error) {
	const mostCells, parts, rowsForThread, cellsInTurn = 1 << 20, 16, 16, 4096
	width, height := len(x.columnNodes), x.origins.In.Len()
	chunk := min(max(min(mostCells/width, height/parts), rowsForThread*run.Threads()), n)
	lengths := make([]geo.Cost, chunk*width)
	shown, times := lengths, lengths // only roads have times
	if x.router != nil {
		times = make([]geo.Cost, chunk*width)
	}
	if x.options.Values == option.Times {
		shown = times
	}
	for row, end := first, first+n; row < end; row += chunk {
		x.Done = float64(row) / float64(height)
		rows := min(chunk, end-row)
		lo, _ := x.origins.PlaceOf(row)
		hi, _ := x.origins.PlaceOf(row + rows)
		if cells := int(hi-lo) * width; x.router != nil {
			err = x.router.Rows(run, int(lo), lengths[:cells], times[:cells])
		} else {
			err = x.flights(run, nodesFrom(int(lo), int(hi)), x.columnNodes, lengths[:cells])
		}
		if err != nil {
			return err
		}
		run.Stage(stage, run.Host())
		run.For(rows, max(cellsInTurn/width, 1), func(_, from, to int) {
			for origin := row + from; origin < row+to; origin++ {
				r := legRow{origin: origin}
				if place, isPlace := x.origins.PlaceOf(origin); isPlace {
					at := int(place-lo) * width
					r.shown, r.times = shown[at:at+width], times[at:at+width]
				}
				visit(r)
			}
		})
	}
	return run.Err()
}

// perShown returns the steps in one unit of the costs that the matrix holds.
func (x *Matrix) perShown() float64 {
	if x.options.Values == option.Times {
		return RoadMinute
	}
	return x.perUnit()
}

// layOut writes a row's costs into every stride-th cell of out, with NaN for the targets that have none.
func layOut[T matrix.Number](columns *site.Places, costs []geo.Cost, steps float64, out []T, stride int) {
	if len(costs) < columns.In.Len() {
		for target := range columns.In.Len() {
			out[target*stride] = T(math.NaN())
		}
	}
	for place, cost := range costs {
		value := math.NaN()
		if cost < geo.Unreachable {
			value = float64(cost) / steps
		}
		out[columns.Row(site.Place(place))*stride] = T(value)
	}
}

// FillBlock writes a block of the full matrix to the start of out.
func FillBlock[T matrix.Number](run *backend.Run, x *Matrix, block matrix.Block, out []T) error {
	down, across := x.columns.In.Len(), 1
	if block.ColumnMajor {
		down, across = 1, block.Rows
	}
	return x.eachRow(run, block.First, block.Rows, "distances", func(r legRow) {
		layOut(x.columns, r.shown, x.perShown(), out[(r.origin-block.First)*down:], across)
	})
}

// FillRows fills in full rows that follow each other, and have room for their distances.
func (x *Matrix) FillRows(run *backend.Run, rows []matrix.Row) error {
	return x.eachRow(run, rows[0].Origin, len(rows), "distances", func(r legRow) {
		row := &rows[r.origin-rows[0].Origin]
		layOut(x.columns, r.shown, x.perShown(), row.Distances, 1)
		if x.choice.HasMinutes {
			row.Minutes = make([]float64, len(row.Distances))
			layOut(x.columns, r.times, RoadMinute, row.Minutes, 1)
		}
	})
}

// Rows returns the chosen targets of n origins.
func (x *Matrix) Rows(run *backend.Run, first, n int) ([]matrix.Row, error) {
	rows := make([]matrix.Row, n)
	return rows, x.eachRow(run, first, n, "nearest targets", func(r legRow) {
		places := x.choose(r)
		row := matrix.Row{Origin: r.origin, Targets: make([]int32, len(places))}
		row.Distances = make([]float64, len(places))
		for k, place := range places {
			row.Targets[k] = int32(x.columns.Row(place))
			row.Distances[k] = float64(r.shown[place]) / x.perShown()
			if x.choice.HasMinutes {
				row.Minutes = append(row.Minutes, float64(r.times[place])/RoadMinute)
			}
		}
		rows[r.origin-first] = row
	})
}

// choose returns the places that the choice keeps, the nearest first. They rank by time if that is shown alone, or
// beside the fastest ways.
func (x *Matrix) choose(r legRow) (chosen []site.Place) {
	ranks := r.shown
	if x.choice.HasMinutes && x.options.Strategy == option.Fastest {
		ranks = r.times
	}
	most, within, worst := cmp.Or(x.choice.Nearest, len(r.shown)), geo.Unreachable-1, geo.Unreachable
	if x.choice.Within > 0 {
		within = min(within, site.LimitInSteps[geo.Cost](x.choice.Within*x.perShown()))
	}
	cut := func() {
		slices.SortFunc(chosen, func(a, b site.Place) int { return cmp.Or(cmp.Compare(ranks[a], ranks[b]), int(a-b)) })
		chosen = chosen[:min(len(chosen), most)]
	}
	for place := range site.Place(len(r.shown)) {
		if r.shown[place] > within || ranks[place] >= worst || x.targets == nil && x.origins.Row(place) == r.origin {
			continue
		}
		if chosen = append(chosen, place); len(chosen)/2 > most {
			cut()
			worst = ranks[chosen[most-1]]
		}
	}
	cut()
	return chosen
}

// Way returns the points from an origin to a target that have positions, by any landings; nil if there is no way.
func (x *Matrix) Way(origin, target int) (points []orb.Point) {
	start, _ := x.origins.PlaceOf(origin)
	end, _ := x.columns.PlaceOf(target)
	nodes := []int{int(start), int(x.columnNodes[end])}
	if x.network != nil {
		landings, isPossible := x.network.Landings(nodes[0], nodes[1])
		if !isPossible {
			return nil
		}
		nodes = slices.Insert(nodes, 1, landings...)
	}
	for k, to := range nodes[1:] {
		leg := []orb.Point{x.points[nodes[k]], x.points[to]}
		if x.router != nil {
			leg, _, _ = x.router.Path(nodes[k], to)
		} else if x.space != nil {
			leg = x.space.Path(nodes[k], to)
		}
		if leg == nil {
			return nil
		}
		points = append(points[:max(len(points)-1, 0)], leg...)
	}
	return points
}
