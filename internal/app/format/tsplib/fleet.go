package tsplib

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"geotour/internal/app/source"
	"geotour/vrp/input"
	"geotour/vrp/solve"
)

// What VRPLIB adds to TSPLIB for times and fleets.
const (
	windowSection       = "TIME_WINDOW_SECTION"
	serviceSection      = "SERVICE_TIME_SECTION"
	vehicleDepotSection = "VEHICLES_DEPOT_SECTION"
	reloadSection       = "VEHICLES_RELOAD_DEPOT_SECTION"
	allowedSection      = "VEHICLES_ALLOWED_CLIENTS_SECTION"
	maxDurationKeyword  = "VEHICLES_MAX_DURATION"
	maxReloadsKeyword   = "VEHICLES_MAX_RELOADS"

	// benchmarkSpeed makes each travel time equal the distance.
	benchmarkSpeed = 60
	// mixedFleetCosts is the factor in the costs of files of the TYPE HFVRP.
	mixedFleetCosts = 100
)

// vehicleValue is a keyword for all vehicles, or with _SECTION a line for each, and its column in a fleet.
type vehicleValue struct{ keyword, column string }

var vehicleValues = []vehicleValue{
	{"VEHICLES_DEPOT", "depot"}, {"CAPACITY", "capacity"}, {maxDurationKeyword, "max_duration"},
	{"VEHICLES_MAX_DISTANCE", "max_length"}, {"VEHICLES_FIXED_COST", "fixed_cost"},
	{"VEHICLES_UNIT_DISTANCE_COST", "cost_per_distance"}, {maxReloadsKeyword, "reloads"},
}

func isVehicleValue(keyword string) bool {
	return slices.ContainsFunc(vehicleValues, func(v vehicleValue) bool {
		return v.keyword == strings.TrimSuffix(keyword, "_SECTION")
	})
}

func (f *tsplibFile) has(keyword string) bool {
	_, found := f.keywords[keyword]
	return found || f.sections[keyword+"_SECTION"] != nil
}

func (f *tsplibFile) isTimed() bool {
	return f.sections[windowSection] != nil || f.sections[serviceSection] != nil ||
		f.sections[releaseSection] != nil || f.has(maxDurationKeyword)
}

// amount returns a keyword's number, or 0 if it is absent.
func (f *tsplibFile) amount(keyword string) (float64, error) {
	text, given := f.keywords[keyword]
	if !given {
		return 0, nil
	}
	value, err := new(source.Numbers).Parse(text, false)
	if err != nil || value < 0 || value == 0 && (keyword == "CAPACITY" || keyword == "VEHICLES") {
		return 0, fmt.Errorf("%s %s is not a number above 0", keyword, source.Quote(text))
	}
	return value, nil
}

func numberColumn(name string, rows [][]float64, at int) solve.Column {
	column := solve.Column{Name: name, Numbers: make([]float64, len(rows))}
	for k, values := range rows {
		column.Numbers[k] = values[at]
	}
	return column
}

// addTimes adds windows and service times. A SERVICE_TIME alone counts only if the options give a speed.
func (f *tsplibFile) addTimes(in *solve.Input) error {
	windows, errWindows := f.byNode(windowSection, 2, 2)
	services, errServices := f.byNode(serviceSection, 1, 1)
	service, errService := f.amount("SERVICE_TIME")
	switch err := cmp.Or(errWindows, errServices, errService); {
	case err != nil:
		return err
	case windows == nil && strings.Contains(f.keywords["TYPE"], "TW"):
		return errMissingSection(windowSection)
	case (service > 0 || services != nil) && in.Stated.MaxLength > 0:
		return errors.New("geotour cannot plan with a SERVICE_TIME that counts against DISTANCE")
	case !f.isTimed():
		in.Stated.Service = service
		return nil
	}
	in.Stated.Speed, in.Stated.Service = benchmarkSpeed, service
	if windows != nil {
		in.Columns = append(in.Columns, numberColumn("window_start", windows, 0),
			numberColumn("window_end", windows, 1))
	}
	if services == nil {
		return nil
	}
	in.Columns = append(in.Columns, numberColumn("service", services, 0))
	takesTime := func(row int) bool { return services[row][0] > 0 }
	if slices.ContainsFunc(append(in.Stated.Depots, in.Stated.Depot), takesTime) {
		return fmt.Errorf("geotour cannot plan with a depot's own time in %s", serviceSection)
	}
	return nil
}

// addVehicles adds their number or their table.
func (f *tsplibFile) addVehicles(in *solve.Input) error {
	listed := slices.ContainsFunc(vehicleValues, func(v vehicleValue) bool {
		return f.has(v.keyword) && (v.keyword != "CAPACITY" || f.sections["CAPACITY_SECTION"] != nil)
	}) || cmp.Or(f.sections[reloadSection], f.sections[allowedSection]) != nil
	count, err := f.amount("VEHICLES")
	switch {
	case err != nil:
		return err
	case count != math.Trunc(count) || count > input.MaxVehicles:
		return fmt.Errorf("VEHICLES %s is not a whole number up to %d", source.FormatNumber(count), input.MaxVehicles)
	case count > 0 && in.Stated.Depots != nil && !f.has("VEHICLES_DEPOT"):
		return fmt.Errorf("there are VEHICLES and several depots, but no %s that says which belongs where",
			vehicleDepotSection)
	case !listed:
		in.Stated.Vehicles = int(count)
		return nil
	case count == 0:
		return errors.New("VEHICLES is missing")
	}
	if in.Stated.Fleet, err = f.fleetOf(int(count), in.Stated); err != nil {
		return err
	}
	return cmp.Or(f.addReloads(in, int(count)), f.addSkills(in, int(count)))
}

// addReloads lets vehicles reload as often as they need to, unless the file has a limit.
func (f *tsplibFile) addReloads(in *solve.Input, count int) error {
	depots, err := f.byNumber(reloadSection, 1, 1, "vehicle", "VEHICLES", count)
	if depots == nil {
		if err == nil && f.has(maxReloadsKeyword) {
			err = errMissingSection(reloadSection)
		}
		return err
	}
	fleet := in.Stated.Fleet
	homes := fleet.Column("depot")
	for k, depot := range depots {
		home := float64(in.Stated.Depot + 1)
		if homes != nil {
			home = homes.Numbers[min(k, fleet.Len()-1)]
		}
		if depot[0] != home {
			return fmt.Errorf("%s: vehicle %d can reload only at its own depot", reloadSection, k+1)
		}
	}
	if !f.has(maxReloadsKeyword) {
		enough := slices.Repeat([]float64{float64(f.size)}, fleet.Len())
		fleet.Columns = append(fleet.Columns, solve.Column{Name: "reloads", Numbers: enough})
	}
	return nil
}

// addSkills gives one skill to all nodes that allow the same vehicles, and to those.
func (f *tsplibFile) addSkills(in *solve.Input, count int) error {
	lists, err := f.listsOfNodes(allowedSection, "vehicle", count)
	if lists == nil {
		return err
	}
	vehicles := make([][]int, f.size)
	for vehicle, rows := range lists {
		for _, row := range rows {
			vehicles[row] = append(vehicles[row], vehicle)
		}
	}
	needs, skills, names := make([]string, f.size), make([][]string, count), map[string]string{}
	for row, allowed := range vehicles {
		key := fmt.Sprint(allowed)
		if names[key] == "" {
			names[key] = fmt.Sprintf("like node %d", row+1)
			for _, vehicle := range allowed {
				skills[vehicle] = append(skills[vehicle], names[key])
			}
		}
		needs[row] = names[key]
	}
	column := solve.Column{Name: "skills"}
	for _, own := range skills {
		column.Text = append(column.Text, strings.Join(own, ";"))
	}
	in.Columns = append(in.Columns, solve.Column{Name: "skills", Text: needs})
	in.Stated.Fleet.Columns = append(in.Stated.Fleet.Columns, column)
	return nil
}

// fleetOf returns a row for each vehicle, or one for all if no section tells them apart.
func (f *tsplibFile) fleetOf(count int, stated input.Stated) (*solve.Input, error) {
	fleet := &solve.Input{RowName: func(row int) string { return fmt.Sprintf("vehicle %d", row+1) }}
	rows := count
	hasSection := func(v vehicleValue) bool { return f.sections[v.keyword+"_SECTION"] != nil }
	if !slices.ContainsFunc(vehicleValues, hasSection) && f.sections[allowedSection] == nil {
		rows, fleet.Columns = 1, []solve.Column{{Name: "count", Numbers: []float64{float64(count)}}}
	}
	for _, v := range vehicleValues {
		values, errSection := f.byNumber(v.keyword+"_SECTION", 1, 1, "vehicle", "VEHICLES", count)
		usual, errKeyword := f.amount(v.keyword)
		if err := cmp.Or(errSection, errKeyword); err != nil {
			return nil, err
		}
		if !f.has(v.keyword) {
			continue
		}
		if values == nil {
			values = slices.Repeat([][]float64{{usual}}, rows)
		}
		column := numberColumn(v.column, values, 0)
		for k, value := range column.Numbers {
			if strings.HasSuffix(v.keyword, "_COST") && f.keywords["TYPE"] == "HFVRP" {
				column.Numbers[k] /= mixedFleetCosts
			}
			if v.column == "depot" && !slices.Contains(append(stated.Depots, stated.Depot), int(value)-1) {
				return nil, fmt.Errorf("%s: node %s of vehicle %d is no depot",
					vehicleDepotSection, source.FormatNumber(value), k+1)
			}
		}
		fleet.Columns = append(fleet.Columns, column)
	}
	return fleet, nil
}
