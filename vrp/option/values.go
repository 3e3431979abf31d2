package option

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
)

// value ties an option to its field of Options.
type value struct {
	kind    string
	choices []string
	set     func(text string) error
	get     func() string // empty for a zero field
}

// bind makes a value of a field and the two conversions of what it holds.
func bind[T any](kind string, field *T, parse func(string) (T, error), format func(T) string) value {
	var zero T
	set := func(text string) (err error) {
		parsed := zero
		if text != "" {
			parsed, err = parse(text)
		}
		if err == nil {
			*field = parsed
		}
		return err
	}
	get := func() string {
		if text := format(*field); text != format(zero) {
			return text
		}
		return ""
	}
	return value{kind: kind, set: set, get: get}
}

// optional is bind for a number of which 0 is a value like any other.
func optional[T any](kind string, field **T, parse func(string) (T, error), format func(T) string) value {
	return bind(kind, field, func(text string) (*T, error) {
		parsed, err := parse(text)
		return &parsed, err
	}, func(held *T) string {
		if held == nil {
			return ""
		}
		return format(*held)
	})
}

// unless returns a complaint about a text, unless that is good.
func unless(isGood bool, complaint string) error {
	if isGood {
		return nil
	}
	return errors.New(complaint)
}

func flag(field *bool) value {
	return bind("flag", field, func(text string) (bool, error) {
		parsed, err := strconv.ParseBool(text)
		return parsed, unless(err == nil, "is neither true nor false")
	}, strconv.FormatBool)
}

func integer(field *int) value {
	return bind("integer", field, func(text string) (int, error) {
		parsed, err := strconv.Atoi(strings.TrimSpace(text))
		return parsed, unless(err == nil && parsed > 0, "is not a whole number above 0")
	}, strconv.Itoa)
}

func wholeNumber(field **int64) value {
	return optional("integer", field, func(text string) (int64, error) {
		parsed, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
		return parsed, unless(err == nil && parsed >= 0, "is not a whole number from 0 on")
	}, func(held int64) string { return strconv.FormatInt(held, 10) })
}

func parseFinite(text string) (number float64, isFinite bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

func number(field *float64) value {
	return bind("number", field, func(text string) (float64, error) {
		parsed, isFinite := parseFinite(text)
		return parsed, unless(isFinite && parsed > 0, "is not a number above 0, written like 1500 or 0.25")
	}, say.Number)
}

// anyNumber may also be 0 or negative.
func anyNumber(field **float64) value {
	return optional("number", field, func(text string) (float64, error) {
		parsed, isFinite := parseFinite(text)
		return parsed, unless(isFinite, "is not a number, written like 1500 or -0.25")
	}, say.Number)
}

func amount(field **float64) value { return optional("number", field, ParseAmount, say.Number) }

// ParseAmount reads a price, a capacity or the like, as an option or a fleet's cell gives it.
func ParseAmount(text string) (float64, error) {
	const most = 1e15
	parsed, isFinite := parseFinite(text)
	if !isFinite || parsed < 0 || parsed > most {
		return 0, errors.New("is not a number from 0 to 1e15, written like 1500 or 0.25")
	}
	return math.Abs(parsed), nil // of -0
}

func text(kind string, field *string) value {
	return spelled(kind, field, func(string) error { return nil })
}

// spelled is text that has to pass a check, and is kept as it was written.
func spelled(kind string, field *string, check func(string) error) value {
	parse := func(text string) (string, error) { return text, check(text) }
	return bind(kind, field, parse, func(text string) string { return text })
}

func checkDuration(text string) error {
	_, err := calendar.ParseDuration(text, 0)
	return err
}

func checkLimit(text string) error {
	_, err := calendar.ParseLimit(text, 0)
	return err
}

func checkShift(text string) error {
	if _, err := calendar.HHMM.ParseShifts(text); err == nil { // the option time-unit may still come
		return nil
	}
	_, err := calendar.Unstated.ParseShifts(text)
	return err
}

func choice[T ~string](field *T, allowed ...T) value {
	parse := func(text string) (T, error) { return choose(text, allowed) }
	v := bind("choice", field, parse, func(held T) string { return string(held) })
	v.choices = spell(allowed)
	return v
}

func choices[T ~string](field *[]T, allowed ...T) value {
	v := bind("choices", field, func(text string) (chosen []T, err error) {
		for word := range strings.SplitSeq(text, ",") {
			one, err := choose(word, allowed)
			if err != nil {
				return nil, fmt.Errorf("has an item that %w", err)
			}
			chosen = withNew(chosen, one)
		}
		return chosen, nil
	}, func(held []T) string { return strings.Join(spell(held), ",") })
	v.choices = spell(allowed)
	return v
}

func choose[T ~string](text string, allowed []T) (T, error) {
	chosen := T(strings.ToLower(strings.TrimSpace(text)))
	return chosen, unless(slices.Contains(allowed, chosen), "is none of "+strings.Join(spell(allowed), ", "))
}

func spell[T ~string](values []T) []string {
	words := make([]string, len(values))
	for k, value := range values {
		words[k] = string(value)
	}
	return words
}

// withNew appends the items that a list lacks, and leaves its array alone.
func withNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(slices.Clip(list), item)
		}
	}
	return list
}

// SplitList reads a line of CSV, so that an item with a comma can be quoted.
func SplitList(text string) ([]string, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.TrimLeadingSpace = true
	return reader.Read()
}

func joinList(items []string) string {
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{items}) // a Builder takes anything
	return strings.TrimSuffix(line.String(), "\n")
}

func idPair(field *[]string) value {
	return bind("ids", field, func(text string) ([]string, error) {
		ids, err := SplitList(text)
		return ids, unless(err == nil && len(ids) == 2, "is not two ids with a comma between them")
	}, joinList)
}

// columnList adds each setting's names to those before.
func columnList(field *[]string) value {
	return bind("fields", field, func(text string) ([]string, error) {
		names, err := SplitList(text)
		return withNew(*field, names...), unless(err == nil, "is not names with commas between them")
	}, joinList)
}

func capacities(field *[]Capacity) value {
	return bind("amounts", field, parseCapacities, func(all []Capacity) string {
		var items []string
		for _, c := range all {
			items = append(items, c.Kind+"="+say.Number(c.Amount))
		}
		return strings.Join(items, ",")
	})
}

func parseCapacities(text string) (all []Capacity, err error) {
	for item := range strings.SplitSeq(strings.ReplaceAll(text, ";", ","), ",") {
		kind, number, _ := strings.Cut(item, "=")
		c := Capacity{Kind: strings.TrimSpace(kind)}
		if c.Amount, err = ParseAmount(number); err != nil || c.Kind == "" || c.Amount == 0 {
			return nil, errors.New("is not written like kg=1200,seats=8, with numbers above 0")
		}
		if slices.ContainsFunc(all, func(other Capacity) bool { return strings.EqualFold(other.Kind, c.Kind) }) {
			return nil, errors.New("names a kind twice")
		}
		all = append(all, c)
	}
	return all, nil
}
