package column

import (
	"slices"
	"strings"

	"geotour/geo"
)

// Measure is what the name of a column of costs says that it holds.
type Measure struct {
	IsLength, IsTime bool
	Unit             geo.Unit // empty if it names none
	// OfLeg says that the name has no word that narrows it, such as wait in wait_min.
	OfLeg bool
}

func unitsOf(spellings map[geo.Unit]string) map[string]geo.Unit {
	units := map[string]geo.Unit{}
	for unit, words := range spellings {
		for word := range strings.FieldsSeq(words) {
			units[word] = unit
		}
	}
	return units
}

var (
	costLengths = unitsOf(map[geo.Unit]string{
		geo.Kilometres: "km kms kilometre kilometres kilometer kilometers", geo.Metres: "m metre metres meter meters",
		geo.NauticalMiles: "nm nmi", geo.Miles: "mi mile miles", geo.Feet: "ft feet", geo.Yards: "yd yards",
	})
	costTimes = unitsOf(map[geo.Unit]string{
		geo.Hours: "h hr hrs hour hours stunden", geo.Minutes: "min mins minute minutes minuten",
		geo.Seconds: "s sec secs second seconds sekunden", geo.Milliseconds: "ms millis milliseconds",
	})
	lengthWords   = wordsOf("distance distances dist length len entfernung distanz strecke")
	durationWords = wordsOf("time times duration durations dur traveltime drivetime dauer zeit fahrzeit")
	legWords      = wordsOf("total travel drive driving road network route leg in nautical")
	rateWords     = wordsOf("per speed")
)

// MeasureOf reads the name of a column of costs, or the corner of a square table.
func MeasureOf(column string) (m Measure) {
	var words []string
	for _, word := range Words(column) {
		words = append(words, unglued(word)...)
	}
	if rateWords.hasAny(words) {
		return m
	}
	m.IsLength, m.IsTime = lengthWords.hasAny(words), durationWords.hasAny(words)
	m.OfLeg = !slices.ContainsFunc(words, func(word string) bool {
		return !lengthWords[word] && !durationWords[word] && !legWords[word] && costLengths[word]+costTimes[word] == ""
	})
	for k, word := range words {
		// Elsewhere than at the end, min is the least, and a lone letter anything.
		if k < len(words)-1 && (len(word) == 1 || word == "min") {
			continue
		}
		switch {
		case m.IsTime && word == "m":
			m.Unit = geo.Minutes
		case !m.IsTime && costLengths[word] != "":
			m.IsLength, m.Unit = true, costLengths[word]
		case !m.IsLength && costTimes[word] != "":
			m.IsTime, m.Unit = true, costTimes[word]
		}
	}
	if m.Unit == geo.Miles && slices.Contains(words, "nautical") {
		m.Unit = geo.NauticalMiles
	}
	return m
}

// unglued splits a word like distkm.
func unglued(word string) []string {
	if lengthWords[word] || durationWords[word] {
		return []string{word}
	}
	for at := len(word) - 1; at > 0; at-- {
		name, unit := word[:at], word[at:]
		if lengthWords[name] && costLengths[unit] != "" || durationWords[name] && costTimes[unit] != "" {
			return []string{name, unit}
		}
	}
	return []string{word}
}
