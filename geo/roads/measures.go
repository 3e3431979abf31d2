package roads

import (
	"regexp"
	"strconv"
	"strings"
)

const footMetres, inchMetres = 0.3048, 0.0254

var (
	lengthUnits = map[string]float64{
		"": 1, "m": 1, "metre": 1, "metres": 1, "meter": 1, "meters": 1, "cm": 0.01, "mm": 0.001,
		"ft": footMetres, "foot": footMetres, "feet": footMetres, "in": inchMetres, "inches": inchMetres,
	}
	weightUnits = map[string]float64{
		"": 1, "t": 1, "to": 1, "ton": 1, "tons": 1, "tonne": 1, "tonnes": 1, "kg": 0.001,
		"st": 0.90718474, "lt": 1.0160469088, "lb": 0.00045359237, "lbs": 0.00045359237,
	}

	primes = strings.NewReplacer(
		"''", "in", "’’", "in", `"`, "in", "″", "in", "”", "in", "'", "ft", "′", "ft", "’", "ft")
	feetAndInches = regexp.MustCompile(`^(\d+) *(?:ft|foot|feet)[ .-]*([\d.]+) *(?:in|inch|inches)?\.?$`)
	thousands     = regexp.MustCompile(`^\d{1,3}(?:[,. ]\d{3})+$`)
	separators    = strings.NewReplacer(",", "", ".", "", " ", "")
)

// Metres reads a length such as 3.5, 3,5 m, 12 ft or 12'6". It returns 0 for any other text.
func Metres(text string) float64 {
	text = primes.Replace(strings.ToLower(strings.TrimSpace(text)))
	if parts := feetAndInches.FindStringSubmatch(text); parts != nil {
		return footMetres*amount(parts[1], lengthUnits) + inchMetres*amount(parts[2], lengthUnits)
	}
	return amount(text, lengthUnits)
}

// Tonnes reads a weight such as 7.5, 7500 kg, 10 st or 6,000 lbs. It returns 0 for any other text.
func Tonnes(text string) float64 { return amount(text, weightUnits) }

// amount reads a number, which one of some units may follow.
func amount(text string, units map[string]float64) float64 {
	const finestWithFractions = 0.01 // so 7,500 kg and 7.500 kg are thousands
	text = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), ".")
	number := strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz/ ")
	unit := units[strings.TrimSpace(text[len(number):])]
	if number == "" || unit == 0 {
		return 0
	}
	if unit < finestWithFractions && thousands.MatchString(number) {
		number = separators.Replace(number)
	}
	value, err := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
	if err != nil || value < 0 {
		return 0
	}
	return value * unit
}
