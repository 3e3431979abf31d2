package roads

import (
	"cmp"
	"slices"
	"strings"

	"github.com/paulmach/osm"
)

// class is a kind of way, mostly a value of the key highway.
type class struct {
	limit              float64 // km/h where none is tagged; 0 if no tag can open it to cars
	share              float64 // of the limit, at which motor traffic moves
	rank               uint8
	car, bicycle, foot Access // unless tags say otherwise
}

// The ranks, by which one road has the way over another.
const (
	minor = iota
	local
	tertiary
	secondary
	primary
	trunk
)

const slipRoadShare, laneShare = 0.8, 0.75

func forCars(limit, share float64, rank uint8) class {
	return class{limit: limit, share: share, rank: rank, bicycle: Closed, foot: Closed}
}

func forAll(limit, share float64, rank uint8) class {
	return class{limit: limit, share: share, rank: rank}
}

func lane(limit float64, car, bicycle, foot Access) class {
	return class{limit: limit, share: laneShare, car: car, bicycle: bicycle, foot: foot}
}

var classes = map[string]class{
	"motorway": forCars(110, 1, trunk), "motorway_link": forCars(70, slipRoadShare, tertiary),
	"trunk": forAll(90, 1, trunk), "trunk_link": forAll(60, slipRoadShare, tertiary),
	"primary": forAll(70, 1, primary), "primary_link": forAll(50, slipRoadShare, tertiary),
	"secondary": forAll(60, 0.9, secondary), "secondary_link": forAll(50, slipRoadShare, local),
	"tertiary": forAll(50, 0.85, tertiary), "tertiary_link": forAll(40, slipRoadShare, local),
	"unclassified": forAll(50, 0.8, local), "residential": forAll(30, 0.8, local), "road": forAll(30, 0.8, local),

	"service": lane(20, Public, Public, Public), "living_street": lane(10, Public, Public, Public),
	"track": lane(20, Private, Public, Public),
	"path":  lane(10, Closed, Public, Public), "cycleway": lane(10, Closed, Public, Public),
	"pedestrian": lane(10, Closed, Closed, Public), "footway": lane(10, Closed, Closed, Public),
	"steps": lane(0, Closed, Closed, Public), "corridor": lane(0, Closed, Closed, Public),
	"platform": lane(0, Closed, Closed, Public), "elevator": lane(0, Closed, Closed, Public),
	"bridleway": lane(10, Closed, Closed, Closed), "busway": lane(30, Closed, Closed, Closed),
}

// classOf returns a way's class, if it is one that anybody can travel.
func classOf(tags osm.Tags) (c class, isFerry, known bool) {
	if c, known = classes[tags.Find("highway")]; known {
		if tags.Find("motorroad") == "yes" {
			c.bicycle, c.foot = Closed, Closed
		}
		return c, false, true
	}
	switch route := tags.Find("route"); {
	case route == "ferry":
		c = class{limit: ferrying}
		if cmp.Or(tags.Find("foot"), "no") != "no" || cmp.Or(tags.Find("bicycle"), "no") != "no" {
			c.car = Closed // it names whom it carries
		}
		return c, true, true
	case route == "shuttle_train":
		return class{limit: shuttling, bicycle: Closed, foot: Closed}, true, true
	case tags.Find("man_made") == "pier":
		return lane(0, Closed, Public, Public), false, true
	}
	return classes["platform"], false, tags.Find("railway") == "platform"
}

// Way returns the line for a way with these tags, without its points, and whether the vehicle may use it.
func (d *Driver) Way(tags osm.Tags) (line Line, isOpen bool) {
	c, isFerry, known := classOf(tags)
	if !known || d.isImpassable(tags) {
		return line, false
	}
	line = Line{Rank: c.rank, IsFerry: isFerry}
	speed := func(direction string) float64 {
		access := max(d.access(tags, c, direction), d.fit(tags, direction))
		if access == Closed {
			return 0
		}
		line.Access = max(line.Access, access)
		if isFerry {
			line.Seconds = seconds(tags.Find("duration"))
			return c.limit
		}
		return d.speed(tags, c, direction)
	}
	along, against := d.directions(tags)
	if along {
		line.Forward = speed(":forward")
	}
	if against {
		line.Backward = speed(":backward")
	}
	return line, line.Forward+line.Backward > 0
}

func (d *Driver) isImpassable(tags osm.Tags) bool {
	return tags.Find("impassable") == "yes" || d.Profile != Foot && tags.Find("smoothness") == "impassable" ||
		d.HasMotor() && tags.Find("area") == "yes"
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

// accessTag returns the most specific one.
func (d *Driver) accessTag(tags osm.Tags, direction string) (mode, value string) {
	for _, mode := range d.modes {
		value := cmp.Or(d.byMeasures(tags, mode), directed(tags, mode, direction))
		if value != "" && value != "unknown" {
			return mode, value
		}
	}
	return "", ""
}

// accessBy returns the most that any value of a list such as "agricultural;destination" allows.
func accessBy(values string) Access {
	access := Closed
	for value := range strings.SplitSeq(values, ";") {
		switch strings.TrimSpace(value) {
		case "yes", "designated", "official", "permissive", "discouraged", "dismount", "optional_sidepath":
			return Public
		case "destination", "delivery", "customers", "local":
			access = Destination
		case "private", "permit", "residents":
			access = min(access, Private)
		}
	}
	return access
}

func (d *Driver) access(tags osm.Tags, c class, direction string) Access {
	usual := c.car
	switch {
	case d.Profile == Foot:
		usual = c.foot
	case d.Profile == Bicycle:
		usual = c.bicycle
	case c.limit == 0:
		return Closed
	case tags.Find("service") == "emergency_access":
		usual = Closed
	}
	switch mode, value := d.accessTag(tags, direction); {
	case mode == "":
		return usual
	case mode == "access" && c.share > 0: // which opens no footway to cars, but does a ferry
		return max(usual, accessBy(value))
	default:
		return accessBy(value)
	}
}

func (d *Driver) directions(tags osm.Tags) (along, against bool) {
	oneway := ""
	for _, mode := range d.modes[:len(d.modes)-1] {
		oneway = cmp.Or(oneway, tags.Find("oneway:"+mode))
	}
	if oneway == "" && d.Profile != Foot && (d.Profile != Bicycle || !slices.ContainsFunc(tags, isContraflow)) {
		oneway = tags.Find("oneway")
		junction := tags.Find("junction")
		if junction == "roundabout" || junction == "circular" || tags.Find("highway") == "motorway" {
			oneway = cmp.Or(oneway, "yes")
		}
	}
	isExempt := func(key string) bool { return d.Profile == Bicycle && accessBy(tags.Find(key)) == Public }
	switch oneway {
	case "yes", "true", "1":
		return true, isExempt("bicycle:backward")
	case "-1", "reverse":
		return isExempt("bicycle:forward"), true
	case "reversible": // by the hour
		return false, false
	}
	return true, true
}

func isContraflow(tag osm.Tag) bool {
	return strings.HasPrefix(tag.Key, "cycleway") && strings.HasPrefix(tag.Value, "opposite")
}

// Node returns what a node with these tags does to the ways through it. The mark is zero if that is nothing.
func (d *Driver) Node(tags osm.Tags) (m Mark) {
	m.Access = max(d.passage(tags), d.fit(tags, ""))
	if tags.Find("highway") == "traffic_signals" && d.Profile != Foot {
		facing := cmp.Or(tags.Find("traffic_signals:direction"), tags.Find("direction"))
		if facing != "backward" {
			m.Forward = signalSeconds
		}
		if facing != "forward" {
			m.Backward = signalSeconds
		}
	}
	return m
}

func (d *Driver) passage(tags osm.Tags) Access {
	barrier := tags.Find("barrier")
	isCrossing := tags.Find("highway") == "crossing" || tags.Find("crossing") != "" || tags.Find("railway") != ""
	if mode, value := d.accessTag(tags, ""); mode != "" && (barrier != "" && barrier != "kerb" || !isCrossing) {
		return accessBy(value) // that of a crossing is about the way across
	}
	blocks := false
	switch barrier {
	case "":
	case "wall", "fence", "hedge", "ditch", "debris":
		blocks = true
	case "stile", "turnstile", "full-height_turnstile", "kissing_gate":
		blocks = d.Profile != Foot
	case "kerb":
		blocks = d.HasMotor() && !isCrossing && tags.Find("kerb") == "raised"
	case "no", "entrance", "arch", "sally_port", "height_restrictor", "cattle_grid", "toll_booth", "border_control",
		"checkpoint", "gate", "lift_gate", "swing_gate", "sliding_gate", "sliding_beam", "bump_gate", "hampshire_gate":
		blocks = tags.Find("locked") == "yes"
	default:
		blocks = d.HasMotor()
	}
	if blocks {
		return Closed
	}
	return Public
}

// Restriction returns the value that a relation with these tags has for the vehicle, such as no_left_turn or
// only_straight_on. It is empty if the relation does not bind the vehicle.
func (d *Driver) Restriction(tags osm.Tags) (value string) {
	kind, forMode, _ := strings.Cut(tags.Find("type"), ":")
	if kind != "restriction" || forMode != "" && !slices.Contains(d.modes, forMode) {
		return ""
	}
	for _, mode := range d.modes {
		value = cmp.Or(value, d.byMeasures(tags, "restriction:"+mode), tags.Find("restriction:"+mode))
	}
	if value == "" && (d.Profile != Foot || forMode != "") {
		value = cmp.Or(d.byMeasures(tags, "restriction"), tags.Find("restriction"))
	}
	for mode := range strings.SplitSeq(strings.ReplaceAll(tags.Find("except"), ",", ";"), ";") {
		if mode = strings.TrimSpace(mode); slices.Contains(d.modes, mode) && (mode != "motorcar" || d.Profile == Car) {
			return ""
		}
	}
	if !strings.HasPrefix(value, "no_") && !strings.HasPrefix(value, "only_") || strings.HasSuffix(value, "_on_red") {
		return ""
	}
	return value
}
