package roads

import (
	"iter"
	"regexp"
	"strings"

	"github.com/paulmach/osm"
)

const conditional = ":conditional"

// rulesIn yields each value and its condition, of a text such as "no @ (weight>7.5); none @ delivery".
func rulesIn(text string) iter.Seq2[string, string] {
	return func(yield func(value, condition string) bool) {
		for rule := range strings.SplitSeq(text, ";") {
			value, condition, found := strings.Cut(rule, "@")
			if found && !yield(strings.TrimSpace(value), strings.Trim(condition, " ()")) {
				return
			}
		}
	}
}

// byMeasures returns the value that a key's conditional tag has for a vehicle of this size at any hour, if any.
func (d *Driver) byMeasures(tags osm.Tags, key string) (value string) {
	for _, tag := range tags {
		if its, found := strings.CutSuffix(tag.Key, conditional); !found || its != key || !d.HasMotor() {
			continue
		}
		for its, condition := range rulesIn(tag.Value) {
			if d.meets(condition) {
				value = its
			}
		}
	}
	return value
}

var comparison = regexp.MustCompile(`^[ (]*(?:max)?([a-z]+) *([<>])(=?)([^)]+)[ )]*$`)

// meets reports whether a condition has only comparisons such as weight>7.5, and all hold.
func (d *Driver) meets(condition string) bool {
	for term := range strings.SplitSeq(strings.ToLower(condition), " and ") {
		parts := comparison.FindStringSubmatch(term)
		if parts == nil {
			return false
		}
		measure, sign, orEqual, limit := parts[1], parts[2], parts[3] != "", parts[4]
		order, isKnown := d.compare(measure, limit)
		if holds := order == 0 && orEqual || order > 0 && sign == ">" || order < 0 && sign == "<"; !holds || !isKnown {
			return false
		}
	}
	return true
}

// exemptsVisitors reports whether the limit of a key is lifted far enough for those who have business there, as by
// "none @ destination".
func (d *Driver) exemptsVisitors(tags osm.Tags, key, measure string) bool {
	for _, purpose := range [...]string{"destination", "delivery"} {
		if limit := tags.Find(key + ":" + purpose); limit != "" && !d.exceeds(measure, limit) {
			return true
		}
		for limit, condition := range rulesIn(tags.Find(key + conditional)) {
			if condition == purpose && !d.exceeds(measure, limit) {
				return true
			}
		}
	}
	return false
}
