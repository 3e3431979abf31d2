package roads

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/internal/fault"
)

// Direction says which ways a line may be travelled.
type Direction string

// The directions, in the order of QGIS's network tools.
const (
	Forward  Direction = "forward"
	Backward Direction = "backward"
	Both     Direction = "both"
)

// Rules say what the attributes of a line layer mean, as the parameters of QGIS's network tools do.
type Rules struct {
	// The direction field's values, in any letter case. If none is given, the usual ones are understood.
	ValueForward, ValueBackward, ValueBoth string
	DefaultDirection                       Direction // Both if empty
	DefaultSpeed                           float64   // km/h; 50 if 0
}

// usualDirections are those of OpenStreetMap, of Geofabrik's and HERE's layers (F, T, B) and of ArcGIS (FT,
// TF). N is absent, as it means two-way in some layers and closed in others.
var usualDirections = map[string]Direction{
	"yes": Forward, "y": Forward, "true": Forward, "1": Forward, "f": Forward, "ft": Forward, "forward": Forward,
	"-1": Backward, "reverse": Backward, "t": Backward, "tf": Backward, "backward": Backward,
	"no": Both, "false": Both, "0": Both, "b": Both, "both": Both,
}

// Layer gathers the lines of a network.
type Layer struct {
	Lines        []Line
	Restrictions []Restriction
	// TurnSeconds is what it takes to turn off a junction's through road, or onto it.
	TurnSeconds float64
	// Notes are a reader's own warnings.
	Notes []string
	// Source, if not nil, does the work of Prepare in place of all that.
	Source func(run *backend.Run, options Options, searches int) (*Network, error)

	tags                     *tagSets
	ownDirections, ownSpeeds bool // count for more than the tags

	directions map[string]Direction
	fallback   Direction
	speed      float64
	features   int64

	shapeless, oddDirections, oddSpeeds tally
}

// tally counts features, and keeps a few of their values.
type tally struct {
	count  int
	values []string
}

func (t *tally) add(value string) {
	t.count++
	if len(t.values) < 5 {
		if quoted := fmt.Sprintf("%.30q", value); !slices.Contains(t.values, quoted) {
			t.values = append(t.values, quoted)
		}
	}
}

// NewLayer returns an empty layer.
func NewLayer(rules Rules) (*Layer, error) {
	l := &Layer{
		directions: map[string]Direction{}, fallback: cmp.Or(rules.DefaultDirection, Both),
		speed: cmp.Or(rules.DefaultSpeed, defaultSpeed), ownSpeeds: rules.DefaultSpeed != 0,
		ownDirections: rules != Rules{DefaultSpeed: rules.DefaultSpeed},
	}
	directions := []Direction{Forward, Backward, Both}
	if !slices.Contains(directions, l.fallback) {
		return nil, fault.Input("the default direction %q is none of forward, backward and both", l.fallback)
	}
	if !isSpeed(l.speed) {
		return nil, fault.Input("the default speed %g is outside %g to %d km/h", l.speed, leastSpeed, mostSpeed)
	}
	for k, value := range []string{rules.ValueForward, rules.ValueBackward, rules.ValueBoth} {
		if other, taken := l.directions[plainValue(value)]; taken {
			return nil, fault.Input("the direction value %q cannot mean %s as well as %s", value, directions[k], other)
		}
		if plainValue(value) != "" {
			l.directions[plainValue(value)] = directions[k]
		}
	}
	if len(l.directions) == 0 {
		l.directions = usualDirections
	}
	return l, nil
}

// plainValue drops what differs between spellings of a value: case, spaces, and the .0 of a real field.
func plainValue(value string) string {
	value = strings.ToLower(strings.TrimSpace(value))
	if whole, fraction, found := strings.Cut(value, "."); found && fraction != "" && strings.Trim(fraction, "0") == "" {
		return whole
	}
	if value == "null" {
		return ""
	}
	return value
}

// Add adds a feature, and keeps its parts. Direction and speed are the texts of its fields, empty for NULL. A
// speed is in km/h unless it says mph or knots.
func (l *Layer) Add(parts orb.MultiLineString, direction, speed string) {
	l.features++
	if !slices.ContainsFunc(parts, func(part orb.LineString) bool { return len(part) > 1 }) {
		l.shapeless.count++
		return
	}
	way, known := l.directions[plainValue(direction)]
	if !known {
		way = l.fallback
		if plainValue(direction) != "" {
			l.oddDirections.add(direction)
		}
	}
	kmh, known := parseSpeed(speed)
	if !known {
		kmh = l.speed
		if plainValue(speed) != "" {
			l.oddSpeeds.add(speed)
		}
	}
	line := Line{Forward: kmh, Backward: kmh, Feature: l.features}
	switch way {
	case Forward:
		line.Backward = 0
	case Backward:
		line.Forward = 0
	}
	for _, line.Points = range parts {
		l.Lines = append(l.Lines, line)
	}
}

// Warnings tell what was doubtful in the features.
func (l *Layer) Warnings() []string {
	warnings := slices.Clone(l.Notes)
	warn := func(t tally, format string, args ...any) {
		if t.count > 0 {
			lead := fmt.Sprintf("%d of the %d road features: ", t.count, l.features)
			warnings = append(warnings, lead+fmt.Sprintf(format, args...))
		}
	}
	warn(l.shapeless, "no line, so left out")
	warn(l.oddDirections, "unknown direction (%s), taken as %s", strings.Join(l.oddDirections.values, ", "), l.fallback)
	warn(l.oddSpeeds, "unusable speed (%s), taken as %g km/h", strings.Join(l.oddSpeeds.values, ", "), l.speed)
	return warnings
}
