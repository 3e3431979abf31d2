package tsplib

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/paulmach/orb"

	"geotour/geo"
	"geotour/internal/app/gather"
	"geotour/internal/app/source"
	"geotour/internal/memory"
	"geotour/vrp/solve"
)

// weightType is an EDGE_WEIGHT_TYPE on coordinates: a rounding that geo has, or a rule that fills a table.
type weightType struct {
	axes     int
	rounding geo.Rounding
	weight   func(a, b []float64) float64
	degrees  func(coordinate float64) float64 // for latitude and longitude, in that order; nil on the plane
}

var weightTypes = map[string]weightType{
	"EUC_2D":   {axes: 2, rounding: geo.RoundNearest},
	"CEIL_2D":  {axes: 2, rounding: geo.RoundUp},
	"ATT":      {axes: 2, rounding: geo.RoundATT},
	"EXACT_2D": {axes: 2, rounding: geo.RoundNone},
	"FLOOR_2D": {axes: 2, weight: func(a, b []float64) float64 { return math.Floor(euclidean(a, b)) }},
	"EUC_3D":   {axes: 3, weight: func(a, b []float64) float64 { return math.Round(euclidean(a, b)) }},
	"MAN_2D":   {axes: 2, weight: manhattan},
	"MAN_3D":   {axes: 3, weight: manhattan},
	"MAX_2D":   {axes: 2, weight: maximum},
	"MAX_3D":   {axes: 3, weight: maximum},
	"XRAY1":    {axes: 3, weight: motorTime(1, 1, 1)},
	"XRAY2":    {axes: 3, weight: motorTime(1.25, 1.5, 1.15)},
	"GEO":      {axes: 2, weight: geographical, degrees: fromDegreesAndMinutes},
}

func euclidean(a, b []float64) (sum float64) {
	for k := range a {
		sum += float64((a[k] - b[k]) * (a[k] - b[k]))
	}
	return math.Sqrt(sum)
}

func manhattan(a, b []float64) (sum float64) {
	for k := range a {
		sum += math.Abs(a[k] - b[k])
	}
	return math.Round(sum)
}

func maximum(a, b []float64) (most float64) {
	for k := range a {
		most = max(most, math.Abs(a[k]-b[k]))
	}
	return math.Round(most)
}

// motorTime is the time that the slowest of a diffractometer's three motors takes, in hundredths. The first
// turns full circle.
func motorTime(phi, chi, twoTheta float64) func(a, b []float64) float64 {
	return func(a, b []float64) float64 {
		turn := math.Abs(a[0] - b[0])
		turn = min(turn, math.Abs(turn-360))
		return math.Round(100 * max(turn/phi, math.Abs(a[1]-b[1])/chi, math.Abs(a[2]-b[2])/twoTheta))
	}
}

// fromDegreesAndMinutes reads DDD.MM.
func fromDegreesAndMinutes(coordinate float64) float64 {
	degrees, minutes := math.Modf(coordinate)
	return degrees + 5*minutes/3
}

// geographical is TSPLIB's GEO, in whole kilometres. The published optima rest on its π and its radius.
func geographical(a, b []float64) float64 {
	const pi, radius = 3.141592, 6378.388
	radians := func(coordinate float64) float64 { return pi * fromDegreesAndMinutes(coordinate) / 180 }
	latA, latB := radians(a[0]), radians(b[0])
	across := math.Cos(radians(a[1]) - radians(b[1]))
	cosine := 0.5 * (float64((1+across)*math.Cos(latA-latB)) - float64((1-across)*math.Cos(latA+latB)))
	return math.Floor(float64(radius*math.Acos(min(max(cosine, -1), 1))) + 1)
}

// addCosts gives the input its points, its table or both.
func (f *tsplibFile) addCosts(ctx context.Context, in *solve.Input) error {
	name := f.keywords["EDGE_WEIGHT_TYPE"]
	if name == "EXPLICIT" {
		return f.addExplicit(in)
	}
	kind, known := weightTypes[name]
	switch {
	case name == "":
		return errors.New("EDGE_WEIGHT_TYPE is missing")
	case !known:
		return fmt.Errorf("EDGE_WEIGHT_TYPE %s has no rule that geotour knows; give the weights as EXPLICIT",
			source.Quote(name))
	}
	nodes, err := f.byNode(coordSection, kind.axes, kind.axes)
	if nodes == nil {
		return cmp.Or(err, errMissingSection(coordSection))
	}
	kind.place(in, nodes)
	if kind.weight == nil {
		return nil
	}
	var claim memory.Claim
	defer claim.Release()
	lengths, err := gather.NewLengths(&claim, f.size)
	if err != nil {
		return err
	}
	for i := 0; i < f.size && ctx.Err() == nil; i++ {
		for j := range i {
			weight := min(kind.weight(nodes[i], nodes[j]), math.MaxFloat64) // an overflow is no missing leg
			lengths[i*f.size+j], lengths[j*f.size+i] = weight, weight
		}
	}
	in.Table, err = geo.NewTable(ctx, f.size, lengths)
	return err
}

// roundingOfType is what EUC_2D means to the published plans of some types.
var roundingOfType = map[string]geo.Rounding{
	"PCVRPTW": geo.RoundDimacs, "MTVRPTWR": geo.RoundDimacs, "SDVRPTW": geo.RoundThousandths, "PDPTW": geo.RoundNone,
}

func (f *tsplibFile) adjustRounding(in *solve.Input) error {
	switch weights := f.keywords["EDGE_WEIGHT_TYPE"]; {
	case f.has("SCALE") && weights != "EXACT_2D":
		return errors.New(`geotour cannot plan with the keyword "SCALE", but for 1000 with EXACT_2D; ` +
			"to plan without it, put a # before it")
	case f.has("SCALE"):
		in.Stated.Rounding = geo.RoundThousandths
	case weights == "EUC_2D":
		in.Stated.Rounding = cmp.Or(roundingOfType[f.keywords["TYPE"]], in.Stated.Rounding)
	}
	return nil
}

func errMissingSection(name string) error {
	return fmt.Errorf("%s is missing; is the file cut short?", name)
}

func (kind weightType) place(in *solve.Input, nodes [][]float64) {
	in.Points = make([]orb.Point, len(nodes))
	for k, node := range nodes {
		in.Points[k] = (orb.Point{node[0], node[1]})
		if kind.degrees != nil {
			in.Points[k] = orb.Point{kind.degrees(node[1]), kind.degrees(node[0])}
		}
	}
	if kind.degrees == nil {
		in.Stated.Rounding = cmp.Or(kind.rounding, geo.RoundNearest)
	}
}

func (f *tsplibFile) addExplicit(in *solve.Input) error {
	section := f.sections[weightSection]
	if section == nil {
		return errMissingSection(weightSection)
	}
	lengths, err := f.unfold(section)
	if err != nil {
		return err
	}
	for _, name := range []string{coordSection, displaySection} {
		nodes, err := f.byNode(name, 2, 3)
		if err != nil {
			return err
		}
		if nodes != nil {
			weightType{}.place(in, nodes)
		}
	}
	in.Table, err = gather.NewTable(f.ctx, f.size, lengths)
	return err
}

// triangles gives, for each EDGE_WEIGHT_FORMAT of a symmetric matrix, whether it runs through the lower
// triangle row by row. The upper one column by column is the same.
var triangles = map[string]bool{
	"LOWER_ROW": true, "LOWER_DIAG_ROW": true, "UPPER_COL": true, "UPPER_DIAG_COL": true,
	"UPPER_ROW": false, "UPPER_DIAG_ROW": false, "LOWER_COL": false, "LOWER_DIAG_COL": false,
}

// unfold returns the weights as a full matrix.
func (f *tsplibFile) unfold(section *tsplibSection) ([]float64, error) {
	n, format, weights := f.size, f.keywords["EDGE_WEIGHT_FORMAT"], section.values
	lower, isTriangle := triangles[format]
	diagonal, wanted := strings.Count(format, "DIAG"), n*n
	if isTriangle {
		wanted = n*(n-1)/2 + diagonal*n
	} else if format != "FULL_MATRIX" {
		return nil, fmt.Errorf("EDGE_WEIGHT_FORMAT %s is no layout of a matrix", source.Quote(format))
	}
	if len(weights) != wanted {
		return nil, source.AtLine(section.line, "%s ends after %d numbers, but a %s of DIMENSION %d has %d",
			weightSection, len(weights), format, n, wanted)
	}
	if !isTriangle {
		return weights, nil
	}
	var claim memory.Claim
	defer claim.Release()
	lengths, err := gather.NewLengths(&claim, n)
	if err != nil {
		return nil, err
	}
	for i := 0; i < n && f.ctx.Err() == nil; i++ {
		from, to := i+1-diagonal, n
		if lower {
			from, to = 0, i+diagonal
		}
		for j := from; j < to; j++ {
			lengths[i*n+j], lengths[j*n+i], weights = weights[0], weights[0], weights[1:]
		}
	}
	return lengths, nil
}
