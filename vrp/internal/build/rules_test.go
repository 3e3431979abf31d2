package build

import (
	"maps"
	"math"
	"math/rand"
	"reflect"
	"strings"
	"testing"
	"testing/quick"

	"geotour/vrp"
	"geotour/vrp/option"
)

func TestEveryFeatureNamesItsOptions(t *testing.T) {
	options := map[vrp.Features]string{}
	for _, rule := range newRules() {
		maps.Copy(options, rule.options)
	}
	for feature := range vrp.Features(math.MaxUint64).Each() {
		if feature.String() == "" { // no feature has this bit
			continue
		}
		for name := range strings.SplitSeq(options[feature], ", ") {
			if err := new(option.Options).Set(name, ""); err != nil {
				t.Errorf("%s: %v", feature, err)
			}
		}
	}
}

func TestEveryViolationHasItsWording(t *testing.T) {
	m := &Model{rules: newRules()}
	for reason := vrp.None + 1; reason.String() != ""; reason++ {
		if m.wordingOf(reason).broken == nil {
			t.Errorf("no rule words a route that %s", reason)
		}
	}
}

func TestEveryFleetColumnButTheNameHasAnOption(t *testing.T) {
	for _, rule := range newRules() {
		for _, c := range rule.fleetColumns {
			if err := new(option.Options).Set(c.option, ""); err != nil && c.role != "name" {
				t.Errorf("%s: %v", c.role, err)
			}
		}
	}
}

func TestAnyFieldOfASpecTellsVehiclesApart(t *testing.T) {
	fields := reflect.TypeFor[vrp.Vehicle]()
	for k := range fields.NumField() {
		f := Fleet{vehicles: make([]vehicle, 3)}
		field := reflect.ValueOf(&f.vehicles[1].spec).Elem().Field(k)
		if field.Kind() == reflect.Pointer { // to tables, which quick cannot fill
			field.Set(reflect.New(field.Type().Elem()))
		} else {
			other, _ := quick.Value(field.Type(), rand.New(rand.NewSource(1)))
			field.Set(other)
		}
		f.groupVehicles(1)
		if len(f.Groups) != 2 || len(f.Groups[0].rows) != 2 {
			t.Errorf("with another %s there are the groups %+v", fields.Field(k).Name, f.Groups)
		}
	}
}
