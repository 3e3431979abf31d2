package roads

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/internal/testkit"
)

func tagsOf(text string) (tags osm.Tags) {
	for pair := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(pair, "=")
		tags = append(tags, osm.Tag{Key: key, Value: value})
	}
	return tags
}

var everyone = []Vehicle{{}, {Profile: Truck}, {Profile: Bicycle}, {Profile: Foot}}

var accessMarks = map[Access]string{Destination: "d", Private: "p", Closed: "x"}

// spellLine gives the speeds, and a letter if the line is not public.
func spellLine(line Line) string {
	speeds := fmt.Sprintf("%.4g/%.4g", line.Forward, line.Backward)
	if line.Forward == line.Backward {
		speeds = fmt.Sprintf("%.4g", line.Forward)
	}
	return speeds + accessMarks[line.Access]
}

func TestWayTags(t *testing.T) {
	// By car, by truck, by bicycle and on foot. A residential road is driven at 80% of 30 km/h.
	for tags, want := range map[string]string{
		"building=yes":                                                "0 0 0 0",
		"highway=construction,access=yes":                             "0 0 0 0",
		"highway=residential":                                         "24 24 15 5",
		"highway=residential,oneway=yes":                              "24/0 24/0 15/0 5",
		"highway=residential,oneway=-1,oneway:bicycle=no":             "0/24 0/24 15 5",
		"highway=residential,oneway=1,cycleway:left=opposite_lane":    "24/0 24/0 15 5",
		"highway=residential,oneway=yes,bicycle:backward=yes":         "24/0 24/0 15 5",
		"highway=residential,oneway=reversible":                       "0 0 0 5",
		"highway=residential,oneway=alternating":                      "24 24 15 5",
		"highway=residential,smoothness=impassable":                   "0 0 0 5",
		"highway=primary,junction=roundabout,maxspeed=50":             "50/0 50/0 15/0 5",
		"highway=motorway,maxspeed=none":                              "120/0 80/0 0 0",
		"highway=motorway,oneway=no,maxspeed=signals,maxspeed:hgv=60": "110 60 0 0",
		"highway=trunk,motorroad=yes,maxspeed=50 mph":                 "80.47 80 0 0",
		"highway=primary,maxspeed=RO:urban,maxspeed:backward=10":      "50/10 50/10 15/10 5",
		"highway=primary,maxspeed=DE:zone30,bicycle=use_sidepath":     "30 30 0 5",
		"highway=primary,maxspeed=DE:rural":                           "100 80 15 5",
		"highway=secondary,source:maxspeed=FR:rural":                  "72 72 15 5",
		"highway=primary,maxspeed:type=GB:zone20":                     "32.19 32.19 15 5",
		"highway=primary,maxspeed=40,maxspeed:type=DE:urban":          "40 40 15 5",
		"highway=primary,source:maxspeed=survey 2019":                 "70 70 15 5",
		"highway=unclassified,surface=gravel":                         "24 24 15 5",
		"highway=primary,motor_vehicle:backward=no":                   "70/0 70/0 15 5",
		"highway=service,access=private":                              "15p 15p 15p 5p",
		"highway=service,access=no,foot=yes":                          "0 0 0 5",
		"highway=service,vehicle=no,motorcar=destination":             "15d 15d 0 5",
		"highway=service,access=customers,hgv=no,foot=yes":            "15d 0 15d 5",
		"highway=service,service=emergency_access":                    "0 0 15 5",
		"highway=track": "15p 15p 15 5",
		"highway=track,motor_vehicle=agricultural":                                 "0 0 15 5",
		"highway=track,motor_vehicle=forestry;destination":                         "15d 15d 15 5",
		"highway=footway,access=yes":                                               "0 0 0 5",
		"highway=footway,access=private":                                           "0 0 0 5p",
		"highway=footway,bicycle=dismount,oneway:foot=yes":                         "0 0 5 5/0",
		"highway=pedestrian,motor_vehicle=delivery,bicycle=yes":                    "7.5d 7.5d 15 5",
		"highway=steps,vehicle=yes":                                                "0 0 5 5",
		"man_made=pier":                                                            "0 0 5 5",
		"route=ferry":                                                              "15 15 15 15",
		"route=ferry,foot=yes":                                                     "0 0 15 15",
		"route=ferry,foot=yes,motorcar=yes,hgv=no":                                 "15 0 15 15",
		"route=shuttle_train":                                                      "50 50 0 0",
		"highway=primary,maxheight=1.5":                                            "0 0 15 5",
		"highway=primary,maxheight=4,maxweight=40,maxlength=default":               "70 70 15 5",
		`highway=primary,maxheight:physical=12'6"`:                                 "70 0 15 5",
		"highway=primary,maxwidth=2.2 m":                                           "70 0 15 5",
		"highway=primary,maxlength=12":                                             "70 0 15 5",
		"highway=primary,maxweight:forward=7500 kg":                                "70 0/70 15 5",
		"highway=primary,maxweightrating:hgv=1,maxweight:bus=1":                    "70 0 15 5",
		"highway=primary,maxweight=7.5,maxweight:conditional=none @ (destination)": "70 70d 15 5",

		"highway=primary,maxweight=7.5,maxweight:conditional=12 @ delivery":             "70 0 15 5",
		"highway=primary,maxweight=7.5,maxweight:conditional=44 @ delivery":             "70 70d 15 5",
		"highway=primary,maxweight=7.5,maxweight:destination=none":                      "70 70d 15 5",
		"highway=primary,maxheight=4.2;3.8":                                             "70 0 15 5",
		"highway=primary,hgv:conditional=no @ (weight>7.5)":                             "70 0 15 5",
		"highway=primary,hgv:conditional=no @ (weight>7.5 AND 22:00-06:00)":             "70 70 15 5",
		"highway=primary,vehicle:conditional=destination @ length >= 16.5 m":            "70 70d 15 5",
		"highway=primary,motor_vehicle=no,motor_vehicle:conditional=yes @ (weight<3.5)": "70 0 15 5",
		"route=ferry,foot=no,bicycle=yes":                                               "0 0 15 0",
	} {
		var got []string
		for _, v := range everyone {
			line, _ := NewDriver(v).Way(tagsOf(tags))
			got = append(got, spellLine(line))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %v, want %s", tags, got, want)
		}
	}
	van := NewDriver(Vehicle{Profile: Truck, Height: 2.6, Weight: 3.5})
	if _, isOpen := van.Way(tagsOf("highway=primary,hgv=no,maxheight=2.6,maxweight=3.5")); !isOpen {
		t.Error("a van is taken for a heavy truck")
	}
}

func TestMeasures(t *testing.T) {
	for text, want := range map[string]float64{
		"3,5m": 3.5, "3.5 metres": 3.5, "3.500": 3.5, "3,500 mm": 3.5, "12'": 3.6576, `12'6"`: 3.81, "12' 6''": 3.81,
		"12’6”": 3.81, "12 ft 6 in": 3.81, "12'6": 3.81, `150"`: 3.81, "12.5 ft.": 3.81, "default": 0, "3 yd": 0,
	} {
		if got := Metres(text); float32(got) != float32(want) {
			t.Errorf("%q: %g m, want %g", text, got, want)
		}
	}
	for text, want := range map[string]float64{
		"7,5T": 7.5, "7.5 tonnes": 7.5, "7.500": 7.5, "7,500 kg": 7.5, "7.500 kg": 7.5, "7 500 kg": 7.5,
		"10,000 lbs": 4.5359237, "5 st": 4.5359237, "none": 0,
	} {
		if got := Tonnes(text); float32(got) != float32(want) {
			t.Errorf("%q: %g t, want %g", text, got, want)
		}
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]float64{
		"45": 2700, "00:45": 2700, "1:30:20": 5420, "PT1H30M": 5400, "P1DT2H": 93600, "20 min": 1200, "1.5 h": 5400,
		"1:30 h": 5400, "90 mins": 5400, "2 hours": 7200, "1h30m": 5400,
		"": 0, "soon": 0, "-5": 0, "1..2": 0,
	} {
		if got := seconds(text); got != want {
			t.Errorf("%q: %g s, want %g", text, got, want)
		}
	}
}

func TestNodeTags(t *testing.T) {
	for tags, want := range map[string]string{
		"highway=crossing,bicycle=no":             "   ",
		"barrier=gate":                            "   ",
		"barrier=gate,access=private,foot=yes":    "p p p ",
		"barrier=gate,locked=yes":                 "x x x x",
		"barrier=bollard":                         "x x  ",
		"barrier=barrier_board":                   "x x  ",
		"barrier=bollard,motor_vehicle=yes":       "   ",
		"barrier=kerb":                            "   ",
		"barrier=stile":                           "x x x ",
		"barrier=height_restrictor,maxheight=2.1": " x  ",
		"motor_vehicle=no":                        "x x  ",
	} {
		var got []string
		for _, v := range everyone {
			got = append(got, accessMarks[NewDriver(v).Node(tagsOf(tags)).Access])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %q, want %q", tags, got, want)
		}
	}
	if got := NewDriver(Vehicle{}).Node(tagsOf("highway=traffic_signals,traffic_signals:direction=backward")); got != (Mark{Backward: 8}) {
		t.Errorf("a signal is %+v", got)
	}
}

func TestWhomARestrictionBinds(t *testing.T) {
	for tags, want := range map[string][]Profile{
		"type=restriction,restriction=no_left_turn":                             {Car, Truck, Bicycle},
		"type=restriction,restriction=only_left_turn,except=psv; bicycle":       {Car, Truck},
		"type=restriction,restriction=no_entry,except=motorcar":                 {Truck, Bicycle},
		"type=restriction,restriction=no_u_turn,except=motor_vehicle":           {Bicycle},
		"type=restriction,restriction:hgv=no_right_turn":                        {Truck},
		"type=restriction:hgv,restriction=no_right_turn":                        {Truck},
		"type=restriction,restriction:foot=no_left_turn":                        {Foot},
		"type=restriction,restriction:bicycle=give_way":                         nil,
		"type=restriction,restriction=no_right_turn_on_red":                     nil,
		"type=restriction,restriction:conditional=no_left_turn @ (length>12)":   {Truck},
		"type=restriction,restriction:conditional=no_left_turn @ (07:00-09:00)": nil,
		"type=route,restriction=no_left_turn":                                   nil,
	} {
		var got []Profile
		for _, v := range everyone {
			if d := NewDriver(v); d.Restriction(tagsOf(tags)) != "" {
				got = append(got, d.Profile)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s binds %v, want %v", tags, got, want)
		}
	}
}

func TestALayerWithTags(t *testing.T) {
	for _, c := range []struct {
		columns                    []string
		directionField, speedField string
		want                       string
	}{
		{columns: []string{`highway=primary,other_tags="oneway"=>"yes"`, "waterway=stream", "HIGHWAY=footway"}, want: "70/0"},
		{columns: []string{`other_tags="name"=>"a \"b\""  "highway"=>"service"  "access"=>"private"`}, want: "15p"},
		{columns: []string{"fclass=track_grade2,oneway=T,maxspeed=0", "fclass=path"}, want: "0/15p"},
		{columns: []string{"highway=['primary'],oneway=True,maxspeed=50.0,motor_vehi=destination"}, want: "50/0d"},
		{columns: []string{"highway=primary,oneway=yes"}, directionField: "dir", want: "0/70"},
		{columns: []string{"highway=primary,oneway=yes"}, speedField: "kmh", want: "33/0"},
		{columns: []string{"highway=I-95,access=no"}, want: "0/33"},
	} {
		layer := testkit.Must(NewLayer(Rules{}))
		layer.UseFields(c.directionField, c.speedField)
		for _, columns := range c.columns {
			layer.AddTagged(orb.MultiLineString{points(0, 0, 1, 1)}, "-1", "33", tagsOf(columns))
		}
		its := testkit.Must(layer.For(Vehicle{}))
		_, errOnFoot := layer.For(Vehicle{Profile: Foot})
		isWarned := strings.Contains(strings.Join(its.Warnings(), ""), "no turn restrictions")
		if len(its.Lines) != 1 || spellLine(its.Lines[0]) != c.want || isWarned != (errOnFoot == nil) {
			t.Errorf("%q: %+v with %q and %v, want %s", c.columns, its.Lines, its.Warnings(), errOnFoot, c.want)
		}
	}
}

func TestAFerryAloneMakesNoLayerOpenStreetMaps(t *testing.T) {
	layer := testkit.Must(NewLayer(Rules{}))
	for _, columns := range []string{"route=A7", "route=Ferry"} {
		layer.AddTagged(orb.MultiLineString{points(0, 0, 1, 1)}, "", "", tagsOf(columns))
	}
	if its := testkit.Must(layer.For(Vehicle{})); len(its.Lines) != 2 {
		t.Errorf("%+v", its.Lines)
	}
}

func TestLayerAttributes(t *testing.T) {
	own := Rules{ValueForward: "T", ValueBoth: "0", DefaultDirection: Backward, DefaultSpeed: 20}
	for _, c := range []struct {
		rules             Rules
		direction, speed  string
		forward, backward float64
		warning           string
	}{
		{Rules{}, "", "", 50, 50, ""},
		{Rules{}, "NULL", "NULL", 50, 50, ""},
		{Rules{}, " Yes ", "30", 30, 0, ""},
		{Rules{}, "1.0", "7,5", 7.5, 0, ""},
		{Rules{}, "-1", "10 knots", 0, 18.52, ""},
		{Rules{}, "no", "80 km/h", 80, 80, ""},
		{Rules{}, "F", "", 50, 0, ""},
		{Rules{}, "T", "", 0, 50, ""},
		{Rules{}, "B", "0", 50, 50, `1 of the 1 road features: unusable speed ("0"), taken as 50 km/h`},
		{Rules{}, "B", "nan", 50, 50, "unusable speed"},
		{Rules{}, "B", "30 furlongs", 50, 50, "unusable speed"},
		{Rules{}, "N", "", 50, 50, `unknown direction ("N"), taken as both`},
		{own, "t", "", 20, 0, ""},
		{own, "0.0", "", 20, 20, ""},
		{own, "", "", 0, 20, ""},
		{own, "F", "", 0, 20, "unknown direction"},
	} {
		layer := testkit.Must(NewLayer(c.rules))
		layer.Add(orb.MultiLineString{points(0, 0, 1, 1)}, c.direction, c.speed)
		line, warning := layer.Lines[0], strings.Join(layer.Warnings(), "\n")
		if float32(line.Forward) != float32(c.forward) || float32(line.Backward) != float32(c.backward) || !strings.Contains(warning, c.warning) || c.warning == "" && warning != "" {
			t.Errorf("%q, %q: %g and %g, with the warning %q", c.direction, c.speed, line.Forward, line.Backward, warning)
		}
	}
	for _, rules := range []Rules{{DefaultSpeed: -1}, {DefaultDirection: "up"}, {ValueForward: "1", ValueBoth: "1.0"}} {
		if _, err := NewLayer(rules); err == nil {
			t.Errorf("%+v is accepted", rules)
		}
	}
}
