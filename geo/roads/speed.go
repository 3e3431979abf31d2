package roads

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/paulmach/osm"
)

// Speeds in km/h.
const (
	defaultSpeed = 50
	leastSpeed   = 0.01
	mostSpeed    = 100_000

	walking   = 5
	cycling   = 15
	ferrying  = 15
	shuttling = 50
	unpaved   = 30 // the most on a loose surface
	unlimited = 130
)

// topSpeeds are the most that a profile keeps up.
var topSpeeds = map[Profile]float64{Car: 120, Truck: 80, Bicycle: cycling, Foot: walking}

// signalSeconds is the mean wait at traffic signals.
const signalSeconds = 8

var turnSeconds = map[Profile]float64{Car: 5, Truck: 8, Bicycle: 2}

// TurnSeconds returns the vehicle's Layer.TurnSeconds.
func (d *Driver) TurnSeconds() float64 { return turnSeconds[d.Profile] }

func (d *Driver) speed(tags osm.Tags, c class, direction string) float64 {
	if d.Profile == Foot {
		return walking
	}
	limit := speedLimit(tags, direction)
	if d.Profile == Bicycle {
		if _, value := d.accessTag(tags, direction); value == "dismount" || c.limit == 0 {
			return walking
		}
		return min(cycling, cmp.Or(limit, cycling))
	}
	limit = cmp.Or(limit, c.limit)
	if own := limitIn(directed(tags, "maxspeed:"+d.modes[0], direction)); own > 0 {
		limit = min(limit, own)
	}
	switch tags.Find("surface") {
	case "unpaved", "gravel", "fine_gravel", "pebblestone", "ground", "dirt", "earth", "grass", "sand", "mud":
		limit = min(limit, unpaved)
	}
	return max(min(limit*c.share, topSpeeds[d.Profile]), leastSpeed)
}

// speedLimit returns a way's own, or else that of the zone which it is said to lie in, or 0.
func speedLimit(tags osm.Tags, direction string) float64 {
	limit := limitIn(directed(tags, "maxspeed", direction))
	for _, key := range [...]string{"maxspeed:type", "source:maxspeed", "zone:maxspeed", "zone:traffic"} {
		if zone := tags.Find(key); limit == 0 && strings.Contains(zone, ":") {
			limit = limitIn(zone)
		}
	}
	return limit
}

const mile = 1.609344

// zoneLimits has the most common limit of each kind of zone, and the countries that differ from it.
var zoneLimits = map[string]float64{
	"none": unlimited, "walk": walking, "bicycle_road": 30, "cyclestreet": 30,
	"nsl_restricted": 30 * mile, "nsl_single": 60 * mile, "nsl_dual": 70 * mile,

	"living_street": 20, "at:living_street": walking, "de:living_street": 7, "nl:living_street": 15,

	"urban": 50, "be-bru:urban": 30, "by:urban": 60, "ru:urban": 60, "za:urban": 60, "ar:urban": 40, "ph:urban": 40,
	"gb:urban": 30 * mile, "uk:urban": 30 * mile,

	"rural": 90, "at:rural": 100, "de:rural": 100, "za:rural": 100, "ar:rural": 110, "be-bru:rural": 70,
	"be-vlg:rural": 70, "se:rural": 70, "ch:rural": 80, "li:rural": 80, "dk:rural": 80, "fi:rural": 80, "fr:rural": 80,
	"nl:rural": 80, "no:rural": 80, "ph:rural": 80, "ca-on:rural": 80, "gb:rural": 60 * mile, "uk:rural": 60 * mile,

	"trunk": 110, "at:trunk": 100, "ch:trunk": 100, "nl:trunk": 100, "ro:trunk": 100, "es:trunk": 90, "pl:trunk": 120,
	"expressway": 120,

	"motorway": unlimited, "be:motorway": 120, "ch:motorway": 120, "es:motorway": 120, "pt:motorway": 120,
	"fi:motorway": 120, "by:motorway": 110, "no:motorway": 110, "ru:motorway": 110, "se:motorway": 110,
	"ph:motorway": 100, "gb:motorway": 70 * mile, "uk:motorway": 70 * mile,
}

// limitIn reads values such as 50, 30 mph, none, DE:urban and DE:zone30. It returns 0 for the others.
func limitIn(value string) float64 {
	if value == "" {
		return 0
	}
	value, _, _ = strings.Cut(strings.ToLower(value), ";")
	zone := value[strings.LastIndexByte(value, ':')+1:]
	kmh, isNumber := parseSpeed(strings.TrimPrefix(zone, "zone"))
	switch {
	case !isNumber:
		return cmp.Or(zoneLimits[value], zoneLimits[zone])
	case !strings.HasSuffix(value, "h") && (strings.HasPrefix(value, "gb:") || strings.HasPrefix(value, "uk:")):
		return kmh * mile
	}
	return kmh
}

var speedUnits = map[string]float64{"": 1, "km/h": 1, "kmh": 1, "kph": 1, "mph": mile, "knots": 1.852}

func parseSpeed(text string) (kmh float64, ok bool) {
	kmh = amount(text, speedUnits)
	return kmh, isSpeed(kmh)
}

func isSpeed(kmh float64) bool { return kmh >= leastSpeed && kmh <= mostSpeed }

// durationForms each have the days, hours, minutes and seconds as their groups.
var durationForms = []*regexp.Regexp{
	regexp.MustCompile(`^()(\d{1,3}):(\d\d?)(?::(\d\d?))?(?: ?h)?$`),
	regexp.MustCompile(`^()(?:([\d.]{1,5}) ?(?:h|hrs?|hours?))? ?(?:([\d.]{1,6}) ?(?:m|mins?|minutes?)?)?()$`),
	regexp.MustCompile(`^P(?:(\d{1,2})D)?(?:T(?:(\d{1,3})H)?(?:(\d{1,5})M)?(?:(\d{1,6})S)?)?$`),
}

// seconds reads a duration such as 45, 00:45, 1:30:00 or PT1H30M. It returns 0 for any other text.
func seconds(text string) (sum float64) {
	for _, form := range durationForms {
		if parts := form.FindStringSubmatch(strings.TrimSpace(text)); parts != nil {
			for k, unit := range [...]float64{24 * 3600, 3600, 60, 1} {
				count, _ := strconv.ParseFloat(parts[k+1], 64) // a part may be absent
				sum += count * unit
			}
			return sum
		}
	}
	return 0
}
