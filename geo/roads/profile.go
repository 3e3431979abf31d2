package roads

import (
	"cmp"
	"slices"
	"strings"

	"github.com/paulmach/osm"
)

// Profile is a way to travel on OpenStreetMap's roads. The zero value travels as Car.
type Profile string

// The profiles.
const (
	Car     Profile = "car"
	Bicycle Profile = "bicycle"
	Foot    Profile = "foot"
)

// Speeds in km/h.
const (
	walking   = 5
	cycling   = 15
	ferrying  = 15
	unlimited = 130
)

// class is a value of the key highway.
type class struct {
	carSpeed           float64 // where no limit is tagged; 0 if no tag can open it to cars
	car, bicycle, foot bool    // who may use it unless tags say otherwise
}

func forCars(kmh float64) class    { return class{carSpeed: kmh, car: true} }
func forAll(kmh float64) class     { return class{carSpeed: kmh, car: true, bicycle: true, foot: true} }
func carFree(kmh float64) class    { return class{carSpeed: kmh, bicycle: true, foot: true} }
func forWalkers(kmh float64) class { return class{carSpeed: kmh, foot: true} }

var classes = map[string]class{
	"motorway": forCars(110), "motorway_link": forCars(60), "trunk": forAll(90), "trunk_link": forAll(50),
	"primary": forAll(70), "primary_link": forAll(40), "secondary": forAll(60), "secondary_link": forAll(40),
	"tertiary": forAll(50), "tertiary_link": forAll(30), "unclassified": forAll(40), "residential": forAll(30),
	"road": forAll(30), "service": forAll(15), "living_street": forAll(10),
	"track": carFree(15), "path": carFree(10), "cycleway": carFree(10),
	"pedestrian": forWalkers(10), "footway": forWalkers(10), "steps": forWalkers(0), "corridor": forWalkers(0),
	"platform": forWalkers(0), "elevator": forWalkers(0), "bridleway": {carSpeed: 10}, "busway": {carSpeed: 30},
}

// modes returns the access keys that apply, the most specific first.
func (p Profile) modes() []string {
	switch p {
	case Bicycle:
		return []string{"bicycle", "vehicle", "access"}
	case Foot:
		return []string{"foot", "access"}
	default:
		return []string{"motorcar", "motor_vehicle", "vehicle", "access"}
	}
}

// directed returns a key's value for a direction, such as ":forward", or else its value for both.
func directed(tags osm.Tags, key, direction string) (value string) {
	for _, tag := range tags {
		if rest, found := strings.CutPrefix(tag.Key, key); found && rest == direction {
			return tag.Value
		} else if found && rest == "" {
			value = tag.Value
		}
	}
	return value
}

// access returns the most specific access tag.
func (p Profile) access(tags osm.Tags, direction string) (mode, value string) {
	for _, mode := range p.modes() {
		if value := directed(tags, mode, direction); value != "" && value != "unknown" {
			return mode, value
		}
	}
	return "", ""
}

// admits reports whether any value of a list such as "agricultural;destination" lets a visitor in.
func admits(values string) bool {
	for value := range strings.SplitSeq(values, ";") {
		switch strings.TrimSpace(value) {
		case "yes", "designated", "official", "permissive", "destination", "delivery", "customers", "discouraged",
			"dismount", "optional_sidepath":
			return true
		}
	}
	return false
}

// Speeds returns the km/h along a way with these tags and against it; 0 where it may not be used.
func (p Profile) Speeds(tags osm.Tags) (forward, backward float64) {
	kind, known := classes[tags.Find("highway")]
	ferry := !known && tags.Find("route") == "ferry"
	if ferry {
		kind = carFree(ferrying)
	} else if !known || p != Foot && p != Bicycle && tags.Find("area") == "yes" {
		return 0, 0
	}
	if tags.Find("motorroad") == "yes" {
		kind.bicycle, kind.foot = false, false
	}
	along, against := p.directions(tags)
	if along {
		forward = p.speed(tags, kind, ferry, ":forward")
	}
	if against {
		backward = p.speed(tags, kind, ferry, ":backward")
	}
	return forward, backward
}

func (p Profile) speed(tags osm.Tags, kind class, ferry bool, direction string) float64 {
	open, speed := kind.car, cmp.Or(speedLimit(tags, direction), kind.carSpeed)
	mode, value := p.access(tags, direction)
	switch {
	case p == Foot:
		open, speed = kind.foot, walking
	case p == Bicycle && (value == "dismount" || kind.carSpeed == 0):
		open, speed = kind.bicycle, walking
	case p == Bicycle:
		open, speed = kind.bicycle, min(cycling, cmp.Or(speedLimit(tags, direction), cycling))
	case kind.carSpeed == 0:
		return 0
	}
	if mode != "" { // access=yes does not open a footway to cars, and a pedestrian zone is no short cut
		open = admits(value) && (open || mode != "access" && value != "delivery")
	}
	switch {
	case !open:
		return 0
	case ferry:
		return ferrying
	}
	return speed
}

var zoneLimits = map[string]float64{
	"none": unlimited, "walk": walking, "urban": 50, "rural": 90, "trunk": 100, "motorway": 120, "living_street": 10,
	"bicycle_road": 30, "nsl_single": 96, "nsl_dual": 112,
}

// speedLimit reads values such as 50, 30 mph, none, DE:urban and DE:zone30. It returns 0 for the others.
func speedLimit(tags osm.Tags, direction string) float64 {
	value, _, _ := strings.Cut(directed(tags, "maxspeed", direction), ";")
	value = value[strings.LastIndexByte(value, ':')+1:]
	if kmh, ok := parseSpeed(strings.TrimPrefix(value, "zone")); ok {
		return kmh
	}
	return zoneLimits[value]
}

func (p Profile) directions(tags osm.Tags) (along, against bool) {
	modes, oneway := p.modes(), ""
	for _, mode := range modes[:len(modes)-1] {
		oneway = cmp.Or(oneway, tags.Find("oneway:"+mode))
	}
	if oneway == "" && p != Foot && (p != Bicycle || !slices.ContainsFunc(tags, isContraflow)) {
		oneway = tags.Find("oneway")
		junction := tags.Find("junction")
		if junction == "roundabout" || junction == "circular" || tags.Find("highway") == "motorway" {
			oneway = cmp.Or(oneway, "yes")
		}
	}
	switch oneway {
	case "yes", "true", "1":
		return true, false
	case "-1", "reverse":
		return false, true
	case "reversible": // by the hour
		return false, false
	}
	return true, true
}

func isContraflow(tag osm.Tag) bool {
	return strings.HasPrefix(tag.Key, "cycleway") && strings.HasPrefix(tag.Value, "opposite")
}

// Blocks reports whether a node with these tags is a barrier that cannot be passed. A gate is open unless its
// access tags say otherwise.
func (p Profile) Blocks(tags osm.Tags) bool {
	barrier := tags.Find("barrier")
	if barrier == "" {
		return false
	}
	blocks := tags.Find("locked") == "yes"
	switch barrier {
	case "wall", "fence", "hedge", "ditch", "debris":
		blocks = true
	case "stile", "turnstile", "full-height_turnstile", "kissing_gate":
		blocks = blocks || p != Foot
	case "bollard", "block", "cycle_barrier", "motorcycle_barrier", "chain", "jersey_barrier", "log", "planter",
		"bus_trap", "sump_buster":
		blocks = p != Foot && p != Bicycle
	}
	if mode, value := p.access(tags, ""); mode != "" {
		return !admits(value)
	}
	return blocks
}
