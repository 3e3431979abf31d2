package option

import (
	"strings"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads"
)

// The jobs that take an option.
var (
	planning    = []string{"solve", "compare"}
	searching   = []string{"solve", "compare", "evolve"}
	evolving    = []string{"evolve"}
	stating     = []string{"solve", "compare", "check"} // options that state the problem
	measuring   = []string{"solve", "compare", "check", "matrix"}
	routeEnds   = []string{"ends"}
	fleets      = []string{"fleet"}
	travelling  = []string{"travel"}
	travelFiles = []string{"travel-file"}
	matrices    = []string{"matrix"}
	matrixFiles = []string{"matrix-file"}
	reading     = []string{"read"}
)

func tourRows(o *Options) []Option {
	return []Option{
		{Name: "depot", Label: "Depot id, if not the first stop", Group: onEnds, Jobs: stating,
			value: text("text", &o.Depot),
			Help: "id of the stop where routes start and end, or several ids between commas; " +
				"the first row if not given"},
		{Name: "capacity", Label: "Capacity of a vehicle", Group: onVehicles, Jobs: stating, value: number(&o.Capacity),
			Help: "the most demand that one route may serve"},
		{Name: "demand-field", Label: "Demand field", Group: onStops, Jobs: stating,
			value: text("field", &o.DemandField),
			Help: "column with each stop's demand; " +
				"if not given, the column named demand or the like, or else 1 for each stop"},
		{Name: "max-stops", Label: "Most stops on a route", Group: onVehicles, Jobs: stating,
			value: integer(&o.MaxStops),
			Help:  "the most stops on one route, without the depot"},
		{Name: "max-length", Label: "Longest route, in the unit of length", Group: onVehicles, Jobs: stating,
			value: number(&o.MaxLength),
			Help:  "the greatest length of one route, in the unit of the results"},
		{Name: "unit", Label: "Unit of length", Default: "km", Group: onTravel, Jobs: measuring,
			value: choice(&o.Unit, geo.Kilometres, geo.Metres, geo.NauticalMiles, geo.Miles),
			Help: "unit of all lengths, given and reported; planar coordinates count as metres if a unit is given; " +
				"they and cost tables keep their own if not"},
		{Name: "metric", Label: "Metric", Default: "wgs84", Group: onTravel, Jobs: measuring,
			value: choice(&o.Metric, geo.WGS84, geo.Sphere, geo.Plane),
			Help: "how distance is measured: " +
				"the geodesic on the ellipsoid, the great circle, or the straight line in the coordinates"},
		{Name: "rounding", Label: "Rounding of planar distances", Default: "none", Group: onTravel, Jobs: measuring,
			value: choice(&o.Rounding, geo.RoundNearest, geo.RoundDimacs, geo.RoundThousandths, geo.RoundNone),
			Help: "how planar distances are rounded: " +
				"to whole numbers, down to tenths, to thousandths or to millionths; a TSPLIB file brings its own"},
		{Name: "method", Label: "Method", Default: "search", Jobs: planning,
			value: choice(&o.Method, Savings, Search, Genetic, Exact),
			Help: "how routes are built: by savings alone, which is instant, " +
				"or by a search or a genetic algorithm that then shortens them; exact proves a single tour optimal"},
		{Name: "seconds", Label: "Time limit in seconds", Jobs: searching, value: number(&o.Seconds),
			Help: "search for so long, all stages counted; the plan then depends on the machine and the back end"},
		{Name: "iterations", Label: "Iterations", Jobs: searching, value: integer(&o.Iterations),
			Help: "search for so many proposals, kicks for one tour, or generations of the method genetic; " +
				"with neither limit, an amount that suits the number of stops"},
		{Name: "batch", Label: "Batch", Jobs: planning, value: integer(&o.Batch),
			Help: "how many proposals, or kicks for one tour, a round works on side by side; " +
				"suits the number of stops if not given"},
		{Name: "seed", Label: "Seed", Default: "1", Jobs: searching, value: wholeNumber(&o.Seed),
			Help: "picks the search's random numbers; the same seed, iterations and batch give the same plan"},
		{Name: "initial", Label: "Plan to start from", Group: onPlan, Jobs: []string{"plan-file"},
			value: text("file", &o.Initial),
			Help: "a plan that the search starts from, in any format that geotour writes; " +
				"new stops go in, and those that have left the input go out"},
		{Name: "keep", Label: "Keep the plan to start from", Group: onPlan, Jobs: planning, value: flag(&o.Keep),
			Help: "leave all stops of the plan to start from in their vehicle and their order"},
		{Name: "dense", Label: "Work out the savings of all pairs", Jobs: planning, value: flag(&o.Dense),
			Help: "work out and sort the savings of all pairs, in timed stages; " +
				"the plan is the same, but time and memory grow with the square of the stops"},
		{Name: "backend", Label: "Back end", Default: "auto", Jobs: []string{"solve", "matrix", "evolve"},
			value: choice(&o.Backend, backend.Auto, backend.CPU, backend.MCPU, backend.GPU),
			Help:  "where the work runs: whatever is fastest, one core, all cores or the GPU; the answer is the same"},
		{Name: "threads", Label: "Threads", Jobs: []string{"solve", "compare", "matrix", "calibrate", "evolve"},
			value: integer(&o.Threads),
			Help:  "the most threads that mcpu and gpu use; all cores if not given"},
		{Name: "device", Label: "Device", Jobs: []string{"solve", "compare", "matrix", "calibrate", "evolve"},
			value: wholeNumber(&o.Device),
			Help:  "the number of the device that gpu uses, as geotour devices lists it; the first card if not given"},
		{Name: "backends", Label: "Back ends", Default: "cpu,mcpu,gpu", Jobs: []string{"compare", "calibrate"},
			value: choices(&o.Backends, backend.CPU, backend.MCPU, backend.GPU),
			Help:  "the back ends to compare"},
		{Name: "pair", Label: "Pair of ids to look at", Jobs: []string{"compare"}, value: idPair(&o.Pair),
			Help: "two ids, as ID,ID, whose distance and saving are shown"},
		{Name: "form", Label: "Form of the matrix", Default: "long", Group: onMatrix, Jobs: matrices,
			value: choice(&o.Form, Long, Square, Summary),
			Help: "a line for each pair, a line for each origin with a column for each target, " +
				"or each origin's mean, deviation, least and greatest distance"},
		{Name: "nearest", Label: "Only the nearest targets", Group: onMatrix, Jobs: matrices,
			value: integer(&o.Nearest),
			Help:  "keep only so many targets for each origin, the nearest first"},
		{Name: "within", Label: "Only targets within a distance", Group: onMatrix, Jobs: matrices,
			value: number(&o.Within),
			Help: "keep only the targets up to this far from each origin, the nearest first; " +
				"in the unit of the results"},
		{Name: "targets", Label: "Targets", Group: onMatrix, Jobs: matrixFiles, value: text("file", &o.Targets),
			Help: "file with the targets; the origins themselves if not given"},
		{Name: "precision", Label: "Precision", Default: "float64", Group: onMatrix, Jobs: matrixFiles,
			value: choice(&o.Precision, Float64, Float32),
			Help:  "type of the numbers in a .npy file"},
		{Name: "id-field", Label: "Id field", Group: onStops, Jobs: reading, value: text("field", &o.IDField),
			Help: "column with the stops' ids; found by its name if not given"},
		{Name: "lon-field", Label: "Longitude field", Group: onStops, Jobs: reading, value: text("field", &o.LonField),
			Help: "column with the longitude or x; found by its name if not given"},
		{Name: "lat-field", Label: "Latitude field", Group: onStops, Jobs: reading, value: text("field", &o.LatField),
			Help: "column with the latitude or y; found by its name if not given"},
		{Name: "where", Label: "Filter", Group: onStops, Jobs: reading, value: conditions(&o.Where),
			Help: "keep the stops whose column or tag has one of the values, as COLUMN=A,B, or none of them, " +
				"as COLUMN!=A,B; may be given several times"},
		{Name: "costs", Label: "Cost table", Group: onCosts, Jobs: reading, value: text("file", &o.Costs),
			Help: "your own costs between the stops, in place of a metric: " +
				"a square or long table in CSV or Excel, matched by id, or a .npy matrix"},
		{Name: "cost-field", Label: "Cost field", Group: onCosts, Jobs: reading, value: text("field", &o.CostField),
			Help: "column with the costs in a long cost table; found by its name if not given"},
	}
}

func fleetRows(o *Options) []Option {
	return []Option{
		{Name: "start", Label: "Start id", Group: onEnds, Jobs: routeEnds, value: text("text", &o.Start),
			Help: "id of the stop where routes start; " +
				"they end at the end or the depot if one is given, and otherwise at their last stop"},
		{Name: "end", Label: "End id", Group: onEnds, Jobs: routeEnds, value: text("text", &o.End),
			Help: "id of the stop where routes end; " +
				"they start at the start or the depot if one is given, and otherwise at their first stop"},
		{Name: "open", Label: "Do not return to the depot", Group: onEnds, Jobs: routeEnds, value: flag(&o.Open),
			Help: "routes do not return; without a depot or a start they also begin wherever is best"},
		{Name: "fleet", Label: "Fleet", Jobs: []string{"fleet-file"}, value: text("file", &o.Fleet),
			Help: "table with a row for each vehicle, or for several that are alike; " +
				"the other options fill its blanks"},
		{Name: "vehicles", Label: "Vehicles at each depot", Jobs: fleets, value: integer(&o.Vehicles),
			Help: "how many vehicles each depot has; if not given, one, or with a limit or windows as many as needed"},
		{Name: "capacities", Label: "Capacities by kind, like kg=1200,seats=8", Jobs: fleets,
			value: capacities(&o.Capacities),
			Help: "capacities for several kinds of load, each named after the column with its demands, " +
				"as kg=1200,seats=8"},
		{Name: "speed", Label: "Speed, in the unit per hour", Group: onTimes, Jobs: fleets, value: number(&o.Speed),
			Help: "speed of a vehicle in the unit of the results per hour, " +
				"which all times need unless roads or a cost table give them"},
		{Name: "max-duration", Label: "Longest duration of a route, in minutes or like 8h", Group: onTimes,
			Jobs:  fleets,
			value: spelled("duration", &o.MaxDuration, checkLimit),
			Help:  "the most time from a vehicle's departure to the end of its route, in minutes or like 7:30 or 8h"},
		{Name: "shift", Label: "Shift, like 08:00-17:00", Group: onTimes, Jobs: fleets,
			value: spelled("span", &o.Shift, checkShift),
			Help: "when vehicles may be out, like 08:00-17:00 or Mon-Fri 08:00-16:00, in minutes or with dates; " +
				"one time alone is the earliest departure"},
		{Name: "service", Label: "Service time, in minutes", Group: onTimes, Jobs: fleets,
			value: spelled("duration", &o.Service, checkDuration),
			Help:  "time spent at each stop that has none of its own, in minutes or like 0:15 or 90s"},
		{Name: "refuel-time", Label: "Time of a landing to refuel, in minutes", Group: onTimes, Jobs: fleets,
			value: spelled("duration", &o.RefuelTime, checkDuration),
			Help: "time on the ground at each landing to refuel whose field has none of its own, " +
				"in minutes or like 0:30"},
		{Name: "service-field", Label: "Service time field", Group: onTimes, Jobs: fleets,
			value: text("field", &o.ServiceField),
			Help:  "column with each stop's service time; found by its name if not given"},
		{Name: "window-start-field", Label: "Window start field", Group: onTimes, Jobs: fleets,
			value: text("field", &o.WindowStartField),
			Help:  "column with the earliest time at which a stop's service may begin; found by its name if not given"},
		{Name: "window-end-field", Label: "Window end field", Group: onTimes, Jobs: fleets,
			value: text("field", &o.WindowEndField),
			Help:  "column with the latest time at which a stop's service may begin; found by its name if not given"},
		{Name: "window-field", Label: "Window field, for both ends", Group: onTimes, Jobs: fleets,
			value: text("field", &o.WindowField),
			Help:  "column with both ends of each stop's window, like 08:00-12:00; found by its name if not given"},
		{Name: "priority-field", Label: "Priority field", Group: onStops, Jobs: fleets,
			value: text("field", &o.PriorityField),
			Help: "column with each stop's priority, from 0; " +
				"a fleet too small for all serves the greatest sum of them; found by its name if not given"},
		{Name: "skills", Label: "Skills of a vehicle", Jobs: fleets, value: text("text", &o.Skills),
			Help: "what a vehicle can do, like crane;cold; it serves a stop only if it has all the skills of that"},
		{Name: "skills-field", Label: "Skills field", Group: onStops, Jobs: fleets,
			value: text("field", &o.SkillsField),
			Help:  "column with the skills that each stop needs; found by its name if not given"},
		{Name: "fixed-cost", Label: "Fixed cost of a vehicle", Jobs: fleets, value: amount(&o.FixedCost),
			Help: "what each vehicle that is used costs; the result's cost is then money"},
		{Name: "cost-per-distance", Label: "Cost per distance", Jobs: fleets, value: amount(&o.CostPerDistance),
			Help: "what one unit of length costs, 1 if not given; the result's cost is then money"},
		{Name: "balance", Label: "Balance the routes", Jobs: fleets, value: flag(&o.Balance),
			Help: "make the longest route as short as possible, and only then the total; needs a number of vehicles"},
	}
}

func workRows(o *Options) []Option {
	return []Option{
		{Name: "shipments", Label: "Shipments", Group: onStops, Jobs: []string{"fleet-file"},
			value: text("file", &o.Shipments),
			Help:  "table with a row for each load that goes from one of the stops to another"},
		{Name: "pickup-field", Label: "Pickup field", Group: onStops, Jobs: fleets,
			value: text("field", &o.PickupField),
			Help: "column with the load that is taken on at each stop, and carried to the depot; " +
				"found by its name if not given"},
		{Name: "backhaul", Label: "Pickups come after all deliveries", Group: onStops, Jobs: fleets,
			value: flag(&o.Backhaul),
			Help:  "on each trip, pick nothing up for the depot before all that came from there is delivered"},
		{Name: "requires", Label: "What a vehicle requires, like runway_m>=900", Jobs: fleets,
			value: text("list", &o.Requires),
			Help:  "conditions on the columns of each place where a vehicle lands, like runway_m>=900;surface=paved"},
		{Name: "reloads", Label: "Reloads of a vehicle", Jobs: fleets, value: wholeNumber(&o.Reloads),
			Help: "how often in a day a vehicle may return to its depot to load again"},
		{Name: "reload-time", Label: "Time of a reload, in minutes", Jobs: fleets,
			value: spelled("duration", &o.ReloadTime, checkDuration),
			Help:  "time at the depot between two trips, in minutes or like 0:30"},
		{Name: "release-field", Label: "Release field", Group: onTimes, Jobs: fleets,
			value: text("field", &o.ReleaseField),
			Help: "column with the earliest time at which each stop's load leaves the depot; " +
				"found by its name if not given"},
		{Name: "finish-in-window", Label: "Service ends within its window", Group: onTimes, Jobs: fleets,
			value: flag(&o.FinishInWindow),
			Help:  "a service has to end, and not only to begin, before its window closes"},
		{Name: "break", Label: "Breaks, like 45min in 11:30-14:00", Group: onTimes, Jobs: fleets,
			value: text("list", &o.Break),
			Help: "a vehicle's breaks: within a span, like 45min in 11:30-14:00, " +
				"or after so much driving at most, like 45min after 4h30"},
		{Name: "cost-per-hour", Label: "Cost per hour", Jobs: fleets, value: amount(&o.CostPerHour),
			Help: "what an hour on duty costs; the result's cost is then money"},
		{Name: "days", Label: "Days", Group: onTimes, Jobs: fleets, value: integer(&o.Days),
			Help: "for so many days the shift and the clock windows repeat; limits then hold for each day"},
		{Name: "overnight", Label: "Where nights are spent", Group: onTimes, Jobs: fleets,
			value: choice(&o.Overnight, Anywhere, AtDepot),
			Help:  "whether a vehicle stays at the stop that it has reached, as by default, or returns each night"},
		{Name: "first-day", Label: "First day, a date or a weekday", Group: onTimes, Jobs: fleets,
			value: text("value", &o.FirstDay),
			Help:  "the date or the weekday of day 1; if not given, the first date among the times, or else a Monday"},
		{Name: "prize-field", Label: "Prize field", Group: onStops, Jobs: fleets, value: text("field", &o.PrizeField),
			Help: "column with what it costs to leave each stop out, which makes it optional; " +
				"found by its name if not given"},
		{Name: "group-field", Label: "Group field", Group: onStops, Jobs: fleets, value: text("field", &o.GroupField),
			Help: "column that puts stops into groups, of each of which one is visited; " +
				"found by its name if not given"},
		{Name: "objective", Label: "Objective", Group: onSolver, Jobs: fleets,
			value: choice(&o.Objective, LeastCost, FewestVehicles),
			Help:  "the least cost, as by default, or before that the fewest vehicles"},
		{Name: "lock", Label: "Lock stops by their vehicle and position", Group: onStops, Jobs: fleets,
			value: flag(&o.Lock),
			Help:  "fix stops by their columns vehicle (a number or a name) and position (first, last or an order)"},
	}
}

func flightRows(o *Options) []Option {
	return []Option{
		{Name: "avoid", Label: "Areas to avoid", Jobs: travelFiles, value: text("file", &o.Avoid),
			Help: "polygons that no leg may enter: GeoJSON, KML, KMZ, or CSV with a column WKT"},
		{Name: "clearance", Label: "Clearance from the areas", Jobs: travelling, value: amount(&o.Clearance),
			Help: "how far legs keep from the areas to avoid, in the unit of the results"},
		{Name: "leg-range", Label: "Leg range, in the unit of length", Jobs: travelling, value: number(&o.LegRange),
			Help: "the longest leg, in the unit of the results; a longer hop lands to refuel as often as needed"},
		{Name: "refuel", Label: "Refuelling fields", Jobs: travelFiles, value: text("file", &o.Refuel),
			Help: "the only fields at which a hop may land on its way; the stops themselves if not given"},
		{Name: "refuel-id-field", Label: "Id field of the refuelling fields", Jobs: travelFiles,
			value: text("field", &o.RefuelIDField),
			Help:  "column with the ids of the refuelling fields; found by its name if not given"},
		{Name: "refuel-where", Label: "Filter of the refuelling fields", Jobs: travelFiles,
			value: conditions(&o.RefuelWhere),
			Help:  "as where, for the file of refuelling fields"},
	}
}

func roadRows(o *Options) []Option {
	return []Option{
		{Name: "roads", Label: "Roads", Jobs: travelFiles, value: text("file", &o.Roads),
			Help: "the roads that legs follow: OpenStreetMap XML or PBF, or lines in GeoJSON"},
		{Name: "profile", Label: "Means of travel", Default: "car", Jobs: travelling,
			value: choice(&o.Profile, roads.Car, roads.Bicycle, roads.Foot, roads.Truck),
			Help:  "whose rules and speeds apply to the roads of OpenStreetMap"},
		{Name: "vehicle-height", Label: "Height of a vehicle (m)", Jobs: travelling, value: number(&o.VehicleHeight),
			Help: "a car's or truck's height in metres, which closes lower roads; 1.8 or 4 if not given"},
		{Name: "vehicle-width", Label: "Width of a vehicle (m)", Jobs: travelling, value: number(&o.VehicleWidth),
			Help: "a car's or truck's width in metres; 1.8 or 2.55 if not given"},
		{Name: "vehicle-length", Label: "Length of a vehicle (m)", Jobs: travelling, value: number(&o.VehicleLength),
			Help: "a car's or truck's length in metres; 4.8 or 16.5 if not given"},
		{Name: "vehicle-weight", Label: "Gross weight of a vehicle (t)", Jobs: travelling,
			value: number(&o.VehicleWeight),
			Help:  "a car's or truck's weight in tonnes, with its load; 2 or 40 if not given"},
		{Name: "strategy", Label: "Way by road", Default: "shortest", Jobs: travelling,
			value: choice(&o.Strategy, Shortest, Fastest),
			Help: "which way a leg takes on the roads; " +
				"with fastest a plan's cost is its travel time in minutes, unless there are prices"},
		{Name: "snap-limit", Label: "Greatest distance from a stop to its road", Jobs: travelling,
			value: number(&o.SnapLimit),
			Help:  "how far a stop may lie from a road, in the unit of the results; 1 km if not given"},
		{Name: "values", Label: "Values by road", Jobs: []string{"travel-matrix"},
			value: choice(&o.Values, Lengths, Times, LengthsAndTimes),
			Help: "whether the matrix has lengths, travel times in minutes, or in the long form both; " +
				"if not given, lengths, and with fastest both where they fit"},
		{Name: "direction-field", Label: "Direction field", Jobs: travelling, value: text("field", &o.DirectionField),
			Help: "column of a line layer that says which way a line may be travelled; oneway if not given"},
		{Name: "value-forward", Label: "Value for forward direction", Jobs: travelling,
			value: text("value", &o.RoadRules.ValueForward),
			Help:  "the direction field's value for one-way along the line; if no value is given, yes, 1 or F"},
		{Name: "value-backward", Label: "Value for backward direction", Jobs: travelling,
			value: text("value", &o.RoadRules.ValueBackward),
			Help:  "its value for one-way against the line; if no value is given, -1 or T"},
		{Name: "value-both", Label: "Value for both directions", Jobs: travelling,
			value: text("value", &o.RoadRules.ValueBoth),
			Help:  "its value for two-way; if no value is given, no, 0 or B"},
		{Name: "default-direction", Label: "Default direction", Default: "both", Jobs: travelling,
			value: choice(&o.RoadRules.DefaultDirection, roads.Forward, roads.Backward, roads.Both),
			Help:  "the direction of lines with another value, or none"},
		{Name: "speed-field", Label: "Speed field", Jobs: travelling, value: text("field", &o.SpeedField),
			Help: "column of a line layer with each line's speed in km/h"},
		{Name: "default-speed", Label: "Default speed (km/h)", Default: "50", Jobs: travelling,
			value: number(&o.RoadRules.DefaultSpeed),
			Help:  "the speed in km/h on lines that have none"},
		{Name: "tolerance", Label: "Topology tolerance", Jobs: travelling, value: amount(&o.Tolerance),
			Help: "join the vertices and dead ends of a line layer across gaps of so many metres or less; " +
				"on a plane, so many of its units"},
	}
}

func geneticRows(o *Options) []Option {
	return []Option{
		{Name: "population", Label: "Genetic: population", Jobs: searching, value: integer(&o.Population),
			Help: "individuals in each population of the method genetic; 50 if not given"},
		{Name: "elite", Label: "Genetic: share of the elite", Jobs: searching, value: number(&o.Elite),
			Help: "share of a population that lives on unchanged; 0.2 if not given"},
		{Name: "mutants", Label: "Genetic: share of mutants", Jobs: searching, value: number(&o.Mutants),
			Help: "share of a population that is drawn anew in each generation; 0.15 if not given"},
		{Name: "inheritance", Label: "Genetic: inheritance", Jobs: searching, value: number(&o.Inheritance),
			Help: "chance that a child has a key from its elite parent; 0.7 if not given"},
		{Name: "populations", Label: "Genetic: populations", Jobs: searching, value: integer(&o.Populations),
			Help: "how many populations evolve side by side, spread over all GPUs; 1 if not given"},
		{Name: "exchange", Label: "Genetic: generations between exchanges", Jobs: searching,
			value: integer(&o.Exchange),
			Help:  "generations after which each population sends its best to the next; 50 if not given"},
		{Name: "migrants", Label: "Genetic: migrants", Jobs: searching, value: integer(&o.Migrants),
			Help: "how many individuals a population sends in an exchange; 2 if not given"},
		{Name: "stall", Label: "Genetic: generations without gain", Jobs: searching, value: integer(&o.Stall),
			Help: "end the method genetic after so many generations without a better cost"},
		{Name: "target-cost", Label: "Genetic: target cost", Jobs: searching, value: anyNumber(&o.TargetCost),
			Help: "end the method genetic once the cost is this good; in the unit of the results"},
		{Name: "keys", Label: "Keys", Jobs: evolving, value: integer(&o.Keys),
			Help: "how many random keys your decoder reads"},
		{Name: "maximise", Label: "Maximise", Jobs: evolving, value: flag(&o.Maximise),
			Help: "a higher cost from your decoder is better"},
		{Name: "distinct", Label: "Distinct costs", Jobs: evolving, value: flag(&o.Distinct),
			Help: "count a newcomer with the very cost of an elite individual as infinitely bad; " +
				"for decoders that improve keys"},
	}
}

func proofRows(o *Options) []Option {
	return []Option{
		{Name: "bound", Label: "Work out a lower bound", Group: onSolver, Jobs: planning, value: flag(&o.Bound),
			Help: "for a single tour of any size, also work out a length that no tour is below, " +
				"and so by how much at most this one passes the optimum"},
		{Name: "gap", Label: "Exact: wanted gap in percent", Jobs: planning, value: anyNumber(&o.Gap),
			Help: "end the method exact once the tour is at most so many percent above the optimum; 0 if not given"},
		{Name: "max-memory", Label: "Exact: memory limit in GB", Jobs: planning, value: number(&o.MaxMemory),
			Help: "end the method exact once its open subsets take so many gigabytes; 2 if not given"},
	}
}

func readingRows(o *Options) []Option {
	return []Option{
		{Name: "ignore", Label: "Columns to ignore", Group: onStops, Jobs: reading, value: columnList(&o.Ignore),
			Help: "columns that hold no rule of the plan, between commas; " +
				"stops:, depots:, fleet:, shipments:, refuel: or costs: before a name picks one table"},
		{Name: "time-unit", Label: "Unit of times that are plain numbers", Group: onTimes, Jobs: stating,
			value: choice(&o.TimeUnit, InMinutes, InHours, InSeconds, InHHMM, InHDotMM, InUnix),
			Help: "what plain numbers in windows, shifts and columns of durations are; " +
				"if not given, minutes, unless they look like one of the others"},
		{Name: "cost-unit", Label: "Unit of the cost table", Jobs: reading, value: choices(&o.CostUnit, costUnits...),
			Help: "the cost table's unit of length, of time, or one of each; by the names of its columns if not given"},
		{Name: "from-field", Label: "Origin field", Jobs: reading, value: text("field", &o.FromField),
			Help: "column with the origins' ids in a long cost table; found by its name if not given"},
		{Name: "to-field", Label: "Target field", Jobs: reading, value: text("field", &o.ToField),
			Help: "column with the targets' ids in a long cost table; found by its name if not given"},
		{Name: "both-ways", Label: "Costs hold both ways", Jobs: reading, value: flag(&o.BothWays),
			Help: "a leg that a cost table leaves out, leaves empty or gives as 0 costs what the way back does"},
		{Name: "encoding", Label: "Encoding of text files", Group: onStops, Jobs: reading,
			value: encodings(&o.Encoding),
			Help: "of files that are not UTF-8, such as windows-1252; " +
				strings.Join(encodedFiles, ":, ") + ": before it picks one file"},
	}
}
