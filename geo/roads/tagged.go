package roads

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"

	"geotour/internal/fault"
)

// otherTags is the column in which GDAL keeps the tags that have none of their own, and allTags the same for all.
const otherTags, allTags = "other_tags", "all_tags"

// TagColumns are the columns of a line layer that are read as OpenStreetMap's tags, in any letter case. So are those
// whose names go on from one of these with a colon.
var TagColumns = strings.Fields(otherTags + " " + allTags + ` tags highway fclass route man_made railway service area
	junction motorroad oneway access vehicle motor_vehicle motor_vehi motorcar hgv goods bicycle foot cycleway
	impassable smoothness surface duration maxspeed source:maxspeed zone maxheight maxwidth maxlength maxweight
	maxweightrating`)

// IsTagColumn reports whether a column's name is that of a tag that counts.
func IsTagColumn(name string) bool {
	name = strings.ToLower(name)
	first, _, _ := strings.Cut(name, ":")
	return slices.Contains(TagColumns, first) || slices.Contains(TagColumns, name)
}

// tagSets has the tags of a layer's lines. Few of them differ.
type tagSets struct {
	sets    []osm.Tags
	numbers map[string]int32
	byLine  []taggedLine
}

type taggedLine struct {
	set     int32
	isWhole bool // its feature has no other part
}

// AddTagged is Add for a feature that may have OpenStreetMap's tags in some columns. If any feature has those of a
// road, they decide for all.
func (l *Layer) AddTagged(parts orb.MultiLineString, direction, speed string, columns osm.Tags) {
	if l.tags == nil {
		l.tags = &tagSets{numbers: map[string]int32{}}
	}
	l.Add(parts, direction, speed)
	line := taggedLine{set: l.tags.number(columns), isWhole: len(parts) == 1}
	for len(l.tags.byLine) < len(l.Lines) {
		l.tags.byLine = append(l.tags.byLine, line)
	}
}

// quotedPair is a tag in hstore's form, "key"=>"value", or in JSON's.
var quotedPair = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"\s*(?:=>|:)\s*"((?:[^"\\]|\\.)*)"`)

func (t *tagSets) number(columns osm.Tags) int32 {
	var own, others osm.Tags
	for _, c := range columns {
		if key := strings.ToLower(c.Key); key != otherTags && key != allTags && key != "tags" {
			own = appendTag(own, key, c.Value)
			continue
		}
		for _, pair := range quotedPair.FindAllStringSubmatch(c.Value, -1) {
			others = appendTag(others, pair[1], strings.ReplaceAll(pair[2], `\"`, `"`))
		}
	}
	tags := slices.Concat(own, others)
	slices.SortStableFunc(tags, func(a, b osm.Tag) int { return cmp.Compare(a.Key, b.Key) })
	tags = slices.CompactFunc(tags, func(a, b osm.Tag) bool { return a.Key == b.Key })
	var text strings.Builder
	for _, tag := range tags {
		text.WriteString(tag.Key + "\x00" + tag.Value + "\x00")
	}
	number, isKnown := t.numbers[text.String()]
	if !isKnown {
		number = int32(len(t.sets))
		t.sets, t.numbers[text.String()] = append(t.sets, tags), number
	}
	return number
}

var onewayValues = map[Direction]string{Forward: "yes", Backward: "-1", Both: "no"}

// appendTag undoes what exports do to tags: Shapefiles cut names, Geofabrik's have their own words, and OSMnx lists
// the values of the ways that it has merged.
func appendTag(tags osm.Tags, key, value string) osm.Tags {
	if !IsTagColumn(key) {
		return tags
	}
	if strings.HasPrefix(value, "[") {
		value, _, _ = strings.Cut(value, ",")
		value = strings.Trim(value, `[]'" `)
	}
	if key != "duration" {
		value = plainValue(value)
	}
	switch {
	case value == "":
		return tags
	case key == "motor_vehi":
		key = "motor_vehicle"
	case key == "fclass" && value == "unknown":
		key, value = "highway", "road"
	case key == "fclass":
		key = "highway"
		value, _, _ = strings.Cut(value, "_grade")
	case key == "oneway":
		value = cmp.Or(onewayValues[usualDirections[value]], value)
	}
	return append(tags, osm.Tag{Key: key, Value: value})
}

// UseFields lets the fields that the user has named count for more than the tags. Either may be empty.
func (l *Layer) UseFields(direction, speed string) {
	l.ownDirections, l.ownSpeeds = l.ownDirections || direction != "", l.ownSpeeds || speed != ""
}

// IsFixed reports whether all vehicles get the same lines.
func (l *Layer) IsFixed() bool { return l.Source == nil && l.tags == nil }

// areOSM reports whether some line has a class of highway. A column route that says ferry may be anybody's, and counts
// only if all lines have such a tag.
func (t *tagSets) areOSM() bool {
	all := len(t.sets) > 0
	for _, tags := range t.sets {
		if _, isHighway := classes[tags.Find("highway")]; isHighway {
			return true
		}
		_, _, known := classOf(tags)
		all = all && known
	}
	return all
}

// For returns the layer as a vehicle may travel it by its tags.
func (l *Layer) For(v Vehicle) (*Layer, error) {
	if l.tags == nil {
		return l, nil
	}
	if !l.tags.areOSM() {
		if v.Complete() != (Vehicle{}).Complete() {
			return nil, fault.Input("the profile %s needs OpenStreetMap data, such as a column highway; "+
				"other line layers take their speeds from the options speed-field and default-speed", v)
		}
		return l, nil
	}
	d, its := NewDriver(v), *l
	its.Lines, its.tags, its.TurnSeconds = l.linesFor(d), nil, d.TurnSeconds()
	if its.Lines == nil {
		return nil, fault.Input("there are no roads for the profile %s", v)
	}
	if !l.ownDirections {
		its.oddDirections = tally{}
	}
	its.Notes = append(slices.Clone(l.Notes), fmt.Sprintf("the roads are read by their OpenStreetMap tags, which open "+
		"%d of the %d lines to the profile %s; a line layer has no turn restrictions, barriers or signals, "+
		"so give the .osm or .pbf file itself, which has them", len(its.Lines), len(l.Lines), v))
	return &its, nil
}

func (l *Layer) linesFor(d *Driver) (lines []Line) {
	ways := make([]Line, len(l.tags.sets))
	for k, tags := range l.tags.sets {
		if l.ownDirections {
			tags = append(osm.Tags{{Key: "oneway:" + d.modes[0], Value: "no"}}, tags...)
		}
		ways[k], _ = d.Way(tags)
	}
	for k, tagged := range l.tags.byLine {
		given, line := &l.Lines[k], ways[tagged.set]
		line.Points, line.Feature = given.Points, given.Feature
		if !tagged.isWhole || l.ownSpeeds {
			line.Seconds = 0
		}
		speed := func(byTags, byField float64) float64 {
			switch {
			case byTags == 0 || l.ownDirections && byField == 0:
				return 0
			case l.ownSpeeds:
				return max(given.Forward, given.Backward)
			}
			return byTags
		}
		line.Forward, line.Backward = speed(line.Forward, given.Forward), speed(line.Backward, given.Backward)
		if line.Forward+line.Backward > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}
