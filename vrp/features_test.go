package vrp

import (
	"reflect"
	"slices"
	"testing"

	"geotour/geo"
)

// neutral are the fields that every method takes, whatever their values.
var neutral = []string{
	"Problem.Depot",
	"Problem.Demand",           // binds only by a capacity
	"Vehicle.Skills",           // by the stops' skills
	"Vehicle.BreaksEnRoute",    // by breaks
	"Vehicle.LeavesOnFirstDay", // by later shifts
}

// plainFleet asks for as little as a fleet can.
func plainFleet() *Problem {
	vehicle := Vehicle{Count: 1, Shift: Window{Closes: Forever}, Rate: 1}
	return &Problem{Fleet: &Fleet{Depots: []int{0}, Vehicles: []Vehicle{vehicle}}}
}

// change gives a field a value that it does not have.
func change(t *testing.T, field reflect.Value) {
	switch field.Kind() {
	case reflect.Bool:
		field.SetBool(!field.Bool())
	case reflect.Int, reflect.Int32, reflect.Int64:
		field.SetInt(7)
	case reflect.Uint8, reflect.Uint64:
		field.SetUint(7)
	case reflect.Float64:
		field.SetFloat(0.5)
	case reflect.Slice:
		field.Set(reflect.MakeSlice(field.Type(), 2, 2))
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
	case reflect.Interface:
		field.Set(reflect.ValueOf(&geo.Table{}))
	default:
		t.Fatalf("teach this test to change a %s", field.Type())
	}
}

// fieldsOf lists the fields of a struct by name, and those of the structs in it.
func fieldsOf(name string, value reflect.Value, fields map[string]reflect.Value) map[string]reflect.Value {
	for field, inner := range value.Fields() {
		if inner.Kind() == reflect.Struct {
			fieldsOf(name+"."+field.Name, inner, fields)
		} else {
			fields[name+"."+field.Name] = inner
		}
	}
	return fields
}

func allFieldsOf(p *Problem) map[string]reflect.Value {
	fields := fieldsOf("Problem", reflect.ValueOf(p).Elem(), map[string]reflect.Value{})
	if p.Fleet != nil {
		fieldsOf("Fleet", reflect.ValueOf(p.Fleet).Elem(), fields)
		fieldsOf("Vehicle", reflect.ValueOf(&p.Fleet.Vehicles[0]).Elem(), fields)
	}
	return fields
}

func TestEachFieldHasAFeature(t *testing.T) {
	bases := []func() *Problem{
		func() *Problem { return &Problem{} },
		plainFleet,
		func() *Problem {
			p := plainFleet()
			p.Fleet.Vehicles[0].MaxLength = 1 // for Lengths to hold on
			return p
		},
	}
	for name := range allFieldsOf(plainFleet()) {
		shows := slices.ContainsFunc(bases, func(base func() *Problem) bool {
			p := base()
			field, found := allFieldsOf(p)[name]
			if found {
				change(t, field)
			}
			return p.Features() != base().Features()
		})
		if shows == slices.Contains(neutral, name) {
			t.Errorf("%s: it shows in Features is %v; a field must either show there, or be listed as neutral", name, shows)
		}
	}
}

func TestEachFeatureHasAName(t *testing.T) {
	var all Features
	for feature := range featureNames {
		all |= feature
	}
	if all != endOfFeatures-1 {
		t.Errorf("the features %b have no names", (endOfFeatures-1)&^all)
	}
}

func TestARefusalNamesWhatIsMissing(t *testing.T) {
	err := (Capacity | Windows | Balance).Refuse("savings", ShortForm)
	if err == nil || err.Error() != "savings does not know time windows, balancing" || Capacity.Refuse("savings", ShortForm) != nil {
		t.Errorf("got %v", err)
	}
}

func TestTheShortFormHasNoFeatureBeyondIt(t *testing.T) {
	short := line(t, Limits{Capacity: 6, MaxStops: 3, MaxLength: 6e6})
	if full := short.Full(); full.Features() != short.Features()|FleetSize || !reflect.DeepEqual(full.Short(), short) {
		t.Errorf("%+v has %v", full, full.Features())
	}
}
