package roads

import (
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

func TestWayTags(t *testing.T) {
	// Forward and backward by car, by bicycle and on foot.
	for tags, want := range map[string][6]float64{
		"building=yes":                                             {},
		"highway=construction,access=yes":                          {},
		"highway=residential":                                      {30, 30, 15, 15, 5, 5},
		"highway=residential,oneway=yes":                           {30, 0, 15, 0, 5, 5},
		"highway=residential,oneway=-1,oneway:bicycle=no":          {0, 30, 15, 15, 5, 5},
		"highway=residential,oneway=1,cycleway:left=opposite_lane": {30, 0, 15, 15, 5, 5},
		"highway=residential,oneway=reversible":                    {0, 0, 0, 0, 5, 5},
		"highway=residential,oneway=alternating":                   {30, 30, 15, 15, 5, 5},
		"highway=primary,junction=roundabout,maxspeed=50":          {50, 0, 15, 0, 5, 5},
		"highway=motorway,maxspeed=none":                           {130, 0},
		"highway=motorway,oneway=no,maxspeed=signals":              {110, 110},
		"highway=trunk,motorroad=yes,maxspeed=50 mph":              {80.4672, 80.4672},
		"highway=primary,maxspeed=RO:urban,maxspeed:backward=10":   {50, 10, 15, 10, 5, 5},
		"highway=primary,maxspeed=DE:zone30,bicycle=use_sidepath":  {30, 30, 0, 0, 5, 5},
		"highway=primary,motor_vehicle:backward=no":                {70, 0, 15, 15, 5, 5},
		"highway=service,access=private":                           {},
		"highway=service,access=no,foot=yes":                       {0, 0, 0, 0, 5, 5},
		"highway=service,vehicle=no,motorcar=destination":          {15, 15, 0, 0, 5, 5},
		"highway=track": {0, 0, 15, 15, 5, 5},
		"highway=track,motor_vehicle=forestry;destination":      {15, 15, 15, 15, 5, 5},
		"highway=footway,access=yes":                            {0, 0, 0, 0, 5, 5},
		"highway=footway,bicycle=dismount,oneway:foot=yes":      {0, 0, 5, 5, 5, 0},
		"highway=pedestrian,motor_vehicle=delivery,bicycle=yes": {0, 0, 15, 15, 5, 5},
		"highway=steps,vehicle=yes":                             {0, 0, 5, 5, 5, 5},
		"route=ferry,motorcar=yes":                              {15, 15, 15, 15, 15, 15},
	} {
		var got [6]float64
		for k, profile := range []Profile{Car, Bicycle, Foot} {
			got[2*k], got[2*k+1] = profile.Speeds(tagsOf(tags))
		}
		if !slices.EqualFunc(got[:], want[:], func(a, b float64) bool { return float32(a) == float32(b) }) {
			t.Errorf("%s: %v, want %v", tags, got, want)
		}
	}
}

func TestBarriers(t *testing.T) {
	for tags, want := range map[string][3]bool{
		"highway=crossing,bicycle=no":          {},
		"barrier=gate":                         {},
		"barrier=gate,access=private,foot=yes": {true, true, false},
		"barrier=gate,locked=yes":              {true, true, true},
		"barrier=bollard":                      {true, false, false},
		"barrier=bollard,motor_vehicle=yes":    {},
		"barrier=stile":                        {true, true, false},
	} {
		if got := [3]bool{Car.Blocks(tagsOf(tags)), Bicycle.Blocks(tagsOf(tags)), Foot.Blocks(tagsOf(tags))}; got != want {
			t.Errorf("%s: %v, want %v", tags, got, want)
		}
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
