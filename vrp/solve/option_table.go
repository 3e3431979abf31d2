package solve

import (
	"slices"

	"geotour/backend"
	"geotour/geo"
)

// OptionTable returns every option.
func OptionTable() []Option { return slices.Clone(optionTable) }

var (
	planning    = []string{"solve", "compare"}
	stating     = []string{"solve", "compare", "check"} // options that state the problem
	measuring   = []string{"solve", "compare", "check", "matrix"}
	matrices    = []string{"matrix"}
	matrixFiles = []string{"matrix-file"}
	reading     = []string{"read"}
)

var optionTable = slices.Concat(tourOptions, fleetOptions, travelOptions, geneticOptions, proofOptions, readingOptions)

var tourOptions = []Option{
	text("text", Option{
		Name: "depot", Label: "Depot id, if not the first stop", Jobs: stating,
		Help: "id of the stop where routes start and end, or several ids between commas; the first row if not given",
	}, func(o *Options) *string { return &o.Depot }),
	number(Option{
		Name: "capacity", Label: "Capacity of a vehicle", Jobs: stating,
		Help: "the most demand that one route may serve",
	}, func(o *Options) *float64 { return &o.Capacity }),
	text("field", Option{
		Name: "demand-field", Label: "Demand field", Jobs: stating,
		Help: "column with each stop's demand; if not given, the column named demand or the like, or else 1 for each stop",
	}, func(o *Options) *string { return &o.DemandField }),
	integer(Option{
		Name: "max-stops", Label: "Most stops on a route", Jobs: stating,
		Help: "the most stops on one route, without the depot",
	}, func(o *Options) *int { return &o.MaxStops }),
	number(Option{
		Name: "max-length", Label: "Longest route, in the unit of length", Jobs: stating,
		Help: "the greatest length of one route, in the unit of the results",
	}, func(o *Options) *float64 { return &o.MaxLength }),
	choice(Option{
		Name: "unit", Label: "Unit of length", Default: "km", Jobs: measuring,
		Help: "unit of all lengths, given and reported; planar coordinates count as metres if a unit is given; they and cost tables keep their own if not",
	}, []geo.Unit{geo.Kilometres, geo.Metres, geo.NauticalMiles, geo.Miles}, func(o *Options) *geo.Unit { return &o.Unit }),
	choice(Option{
		Name: "metric", Label: "Metric", Default: "wgs84", Jobs: measuring,
		Help: "how distance is measured: the geodesic on the ellipsoid, the great circle, or the straight line in the coordinates",
	}, []geo.Metric{geo.WGS84, geo.Sphere, geo.Plane}, func(o *Options) *geo.Metric { return &o.Metric }),
	choice(Option{
		Name: "rounding", Label: "Rounding of planar distances", Default: "none", Jobs: measuring,
		Help: "how planar distances are rounded: to whole numbers, down to tenths, to thousandths or to millionths; a TSPLIB file brings its own",
	}, []geo.Rounding{geo.RoundNearest, geo.RoundDimacs, geo.RoundThousandths, geo.RoundNone}, func(o *Options) *geo.Rounding { return &o.Rounding }),
	choice(Option{
		Name: "method", Label: "Method", Default: "search", Jobs: planning,
		Help: "how routes are built: by savings alone, which is instant, or by a search or a genetic algorithm that then shortens them; exact proves a single tour optimal",
	}, []Method{Savings, Search, Genetic, Exact}, func(o *Options) *Method { return &o.Method }),
	number(Option{
		Name: "seconds", Label: "Time limit in seconds", Jobs: searching,
		Help: "search for so long, all stages counted; the plan then depends on the machine and the back end",
	}, func(o *Options) *float64 { return &o.Seconds }),
	integer(Option{
		Name: "iterations", Label: "Iterations", Jobs: searching,
		Help: "search for so many proposals, kicks for one tour, or generations of the method genetic; with neither limit, an amount that suits the number of stops",
	}, func(o *Options) *int { return &o.Iterations }),
	integer(Option{
		Name: "batch", Label: "Batch", Jobs: planning,
		Help: "how many proposals, or kicks for one tour, a round works on side by side; suits the number of stops if not given",
	}, func(o *Options) *int { return &o.Batch }),
	wholeNumber(Option{
		Name: "seed", Label: "Seed", Default: "1", Jobs: searching,
		Help: "picks the search's random numbers; the same seed, iterations and batch give the same plan",
	}, func(o *Options) **int64 { return &o.Seed }),
	text("file", Option{
		Name: "initial", Label: "Plan to start from", Jobs: []string{"plan-file"},
		Help: "a plan that the search starts from, in any format that geotour writes",
	}, func(o *Options) *string { return &o.Initial }),
	flag(Option{
		Name: "dense", Label: "Work out the savings of all pairs", Jobs: planning,
		Help: "work out and sort the savings of all pairs, in timed stages; the plan is the same, but time and memory grow with the square of the stops",
	}, func(o *Options) *bool { return &o.Dense }),
	choice(Option{
		Name: "backend", Label: "Back end", Default: "auto", Jobs: []string{"solve", "matrix", "evolve"},
		Help: "where the work runs: whatever is fastest, one core, all cores or the GPU; the answer is the same",
	}, []backend.Kind{backend.Auto, backend.CPU, backend.MCPU, backend.GPU}, func(o *Options) *backend.Kind { return &o.Backend }),
	integer(Option{
		Name: "threads", Label: "Threads", Jobs: []string{"solve", "compare", "matrix", "calibrate", "evolve"},
		Help: "the most threads that mcpu and gpu use; all cores if not given",
	}, func(o *Options) *int { return &o.Threads }),
	choices(Option{
		Name: "backends", Label: "Back ends", Default: "cpu,mcpu,gpu", Jobs: []string{"compare", "calibrate"},
		Help: "the back ends to compare",
	}, []backend.Kind{backend.CPU, backend.MCPU, backend.GPU}, func(o *Options) *[]backend.Kind { return &o.Backends }),
	idPair(Option{
		Name: "pair", Label: "Pair of ids to look at", Jobs: []string{"compare"},
		Help: "two ids, as ID,ID, whose distance and saving are shown",
	}, func(o *Options) *[]string { return &o.Pair }),
	choice(Option{
		Name: "form", Label: "Form of the matrix", Default: "long", Jobs: matrices,
		Help: "a line for each pair, a line for each origin with a column for each target, or each origin's mean, deviation, least and greatest distance",
	}, []Form{Long, Square, Summary}, func(o *Options) *Form { return &o.Form }),
	integer(Option{
		Name: "nearest", Label: "Only the nearest targets", Jobs: matrices,
		Help: "keep only so many targets for each origin, the nearest first",
	}, func(o *Options) *int { return &o.Nearest }),
	number(Option{
		Name: "within", Label: "Only targets within a distance", Jobs: matrices,
		Help: "keep only the targets up to this far from each origin, the nearest first; in the unit of the results",
	}, func(o *Options) *float64 { return &o.Within }),
	text("file", Option{
		Name: "targets", Label: "Targets", Jobs: matrixFiles,
		Help: "file with the targets; the origins themselves if not given",
	}, func(o *Options) *string { return &o.Targets }),
	choice(Option{
		Name: "precision", Label: "Precision", Default: "float64", Jobs: matrixFiles,
		Help: "type of the numbers in a .npy file",
	}, []Precision{Float64, Float32}, func(o *Options) *Precision { return &o.Precision }),
	text("field", Option{
		Name: "id-field", Label: "Id field", Jobs: reading,
		Help: "column with the stops' ids; found by its name if not given",
	}, func(o *Options) *string { return &o.IDField }),
	text("field", Option{
		Name: "lon-field", Label: "Longitude field", Jobs: reading,
		Help: "column with the longitude or x; found by its name if not given",
	}, func(o *Options) *string { return &o.LonField }),
	text("field", Option{
		Name: "lat-field", Label: "Latitude field", Jobs: reading,
		Help: "column with the latitude or y; found by its name if not given",
	}, func(o *Options) *string { return &o.LatField }),
	conditions(Option{
		Name: "where", Label: "Filter", Jobs: reading,
		Help: "keep the stops whose column or tag has one of the values, as COLUMN=A,B, or none of them, as COLUMN!=A,B; may be given several times",
	}, func(o *Options) *[]Condition { return &o.Where }),
	text("file", Option{
		Name: "costs", Label: "Cost table", Jobs: reading,
		Help: "your own costs between the stops, in place of a metric: a square or long table in CSV or Excel, matched by id, or a .npy matrix",
	}, func(o *Options) *string { return &o.Costs }),
	text("field", Option{
		Name: "cost-field", Label: "Cost field", Jobs: reading,
		Help: "column with the costs in a long cost table; found by its name if not given",
	}, func(o *Options) *string { return &o.CostField }),
}
