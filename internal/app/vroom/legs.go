package vroom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
	"geotour/internal/app/format"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// ErrRouting is the kind of error that VROOM has for a router which is absent or finds no way.
var ErrRouting = errors.New("routing failed")

// legs are a profile's matrices between the sites. Distances and costs may be nil.
type legs struct {
	durations, distances, costs []numbers
	router                      *roads.Router // if the roads were needed
}

// findLegs gives each vehicle those of its profile, with distances only if the answer is to have them.
func (r *request) findLegs(ctx context.Context, run *backend.Run, s Settings) error {
	needsDistances := s.Geometry || slices.ContainsFunc(r.vehicles, func(v *vehicle) bool {
		return v.Costs.PerKm > 0 || v.MaxDistance != nil
	})
	byProfile := map[string]*legs{}
	for _, v := range r.vehicles {
		if v.legs = byProfile[v.Profile]; v.legs != nil {
			continue
		}
		l, err := r.givenLegs(r.matrices[v.Profile])
		if err == nil && (l.durations == nil || l.distances == nil && needsDistances || s.Geometry) {
			err = r.addRoads(ctx, run, l, v.Profile, s, needsDistances)
		}
		if err != nil {
			return fmt.Errorf("profile %q: %w", v.Profile, err)
		}
		v.legs, byProfile[v.Profile] = l, l
	}
	return nil
}

func (r *request) givenLegs(m matrices) (*legs, error) {
	if m.Durations == nil && m.Distances != nil {
		return nil, fault.Input("its matrix of distances needs one of durations")
	}
	durations, errDurations := r.betweenSites("durations", m.Durations)
	distances, errDistances := r.betweenSites("distances", m.Distances)
	costs, errCosts := r.betweenSites("costs", m.Costs)
	return &legs{durations: durations, distances: distances, costs: costs}, cmp.Or(errDurations, errDistances, errCosts)
}

func (r *request) betweenSites(key string, matrix []numbers) (rows []numbers, err error) {
	if matrix == nil {
		return nil, nil
	}
	if at := slices.IndexFunc(matrix, func(row numbers) bool { return len(row) != len(matrix) }); at >= 0 {
		return nil, fault.Input("%s[%d] has %d entries, but there are %d rows", key, at, len(matrix[at]), len(matrix))
	}
	if at := slices.IndexFunc(r.sites, func(p place) bool { return int(*p.Index) >= len(matrix) }); at >= 0 {
		return nil, fault.Input("the index %d is beyond the %d rows of its %s", *r.sites[at].Index, len(matrix), key)
	}
	for _, from := range r.sites {
		row := make(numbers, len(r.sites))
		for k, to := range r.sites {
			row[k] = matrix[*from.Index][*to.Index]
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// addRoads fills in what the matrices lack, by the fastest ways.
func (r *request) addRoads(
	ctx context.Context, run *backend.Run, l *legs, profile string, s Settings, needsDistances bool,
) error {
	switch {
	case s.ServerFlags != nil:
		return fault.Input("geotour asks no server, and so cannot honour %s; give matrices, or a road network with "+
			"--roads", strings.Join(s.ServerFlags, " and "))
	case s.Options.Roads == "":
		return fmt.Errorf("%w: geotour asks no server; give a road network with --roads, or go without -g and give "+
			"matrices of durations, and of distances for per_km or max_distance", ErrRouting)
	case roads.ProfileNamed(profile) == "":
		return fault.Input("--roads knows only the profiles car, truck, bicycle and foot")
	}
	points := make([]orb.Point, len(r.sites))
	for k, p := range r.sites {
		if p.Location == nil {
			return fault.Input("the roads need coordinates, and the index %d has none", *p.Index)
		}
		points[k] = orb.Point(p.Location)
		if err := geo.WGS84.Validate(points[k]); err != nil {
			return fault.Input("the location %v: %w", p.Location, err)
		}
	}
	o := s.Options
	o.Profile = roads.ProfileNamed(profile)
	layer, err := format.Reader{Options: o}.OpenRoads(ctx, o.Roads, &solve.Input{Points: points})
	if err != nil {
		return err
	}
	const metres = 1000 // in the unit of the snap limit
	options := roads.Options{
		Metric: geo.WGS84, Vehicle: o.RoadVehicle(), Fastest: true, SnapLimit: o.SnapLimit * metres,
		Unit: geo.Kilometres,
	}
	if l.router, err = layer.Route(run, roads.Stops{Points: points, GoesOn: r.sitesOfTasks()}, options); err != nil {
		return err
	}
	for _, warning := range l.router.Warnings() {
		if s.Warn != nil {
			s.Warn(warning)
		}
	}
	for k, point := range points {
		if reason := l.router.Reason(k, l.router.Hub()); reason != "" {
			return fmt.Errorf("%w: the location %v: %s", ErrRouting, point, reason)
		}
	}
	lengths, times, err := l.router.Tables(run)
	if err == nil && l.durations == nil {
		l.durations = inWholeUnits(times)
	}
	if err == nil && l.distances == nil && needsDistances {
		l.distances = inWholeUnits(lengths)
	}
	return err
}

// sitesOfTasks marks those that a route may reach and then leave.
func (r *request) sitesOfTasks() []bool {
	marks := make([]bool, len(r.sites))
	for _, t := range r.tasks {
		marks[t.site] = true
	}
	return marks
}

func inWholeUnits(t *geo.Table) (rows []numbers) {
	for cells := range slices.Chunk(t.Cells(), t.Len()) {
		row := make(numbers, len(cells))
		for k, cell := range cells {
			row[k] = uint32(min(math.Round(float64(cell)/t.Scale()), math.MaxUint32))
		}
		rows = append(rows, row)
	}
	return rows
}

// between looks a leg up. It is 0 without a matrix, and at an open end.
func between(matrix []numbers, from, to *place) int64 {
	if matrix == nil || !from.isGiven() || !to.isGiven() {
		return 0
	}
	return int64(matrix[from.site][to.site])
}

// polyline encodes the way through some sites as Google's format does, with five decimals.
func (l *legs) polyline(sites []int) string {
	const perDegree, chunkBits, more, offset = 1e5, 5, 0x20, 63
	var way []orb.Point
	for k := 1; k < len(sites); k++ {
		points, _, _ := l.router.Path(sites[k-1], sites[k])
		way = append(way, points...)
	}
	var text []byte
	var last [2]int64
	for _, point := range slices.Compact(way) {
		for axis, degrees := range []float64{point.Lat(), point.Lon()} {
			change := int64(math.Round(degrees*perDegree)) - last[axis]
			last[axis] += change
			bits := change<<1 ^ change>>63
			for ; bits >= more; bits >>= chunkBits {
				text = append(text, byte(bits%more+more+offset))
			}
			text = append(text, byte(bits+offset))
		}
	}
	return string(text)
}
