package solve

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// bind makes a binding from a field and the two conversions of its values.
func bind[T any](field func(*Options) *T, parse func(string) (T, error), format func(T) string) binding {
	return binding{
		set: func(o *Options, text string) (err error) {
			var value T
			if text != "" {
				if value, err = parse(text); err != nil {
					return err
				}
			}
			*field(o) = value
			return nil
		},
		get: func(o *Options) string {
			var zero T
			if text := format(*field(o)); text != format(zero) {
				return text
			}
			return ""
		},
	}
}

func flag(option Option, field func(*Options) *bool) Option {
	option.Type, option.bind = "flag", bind(field, func(text string) (bool, error) {
		value, err := strconv.ParseBool(text)
		if err != nil {
			return false, errors.New("is neither true nor false")
		}
		return value, nil
	}, strconv.FormatBool)
	return option
}

func integer(option Option, field func(*Options) *int) Option {
	option.Type, option.bind = "integer", bind(field, func(text string) (int, error) {
		value, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || value < 1 {
			return 0, errors.New("is not a whole number above 0")
		}
		return value, nil
	}, strconv.Itoa)
	return option
}

// wholeNumber binds an integer for which 0 is a value like any other.
func wholeNumber(option Option, field func(*Options) **int64) Option {
	option.Type, option.bind = "integer", bind(field, func(text string) (*int64, error) {
		value, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
		if err != nil || value < 0 {
			return nil, errors.New("is not a whole number from 0 on")
		}
		return &value, nil
	}, func(value *int64) string {
		if value == nil {
			return ""
		}
		return strconv.FormatInt(*value, 10)
	})
	return option
}

func number(option Option, field func(*Options) *float64) Option {
	option.Type, option.bind = "number", bind(field, func(text string) (float64, error) {
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || !(value > 0) || math.IsInf(value, 0) {
			return 0, errors.New("is not a number above 0, written like 1500 or 0.25")
		}
		return value, nil
	}, formatNumber)
	return option
}

func formatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func text(kind string, option Option, field func(*Options) *string) Option {
	option.Type, option.bind = kind, bind(field, func(text string) (string, error) { return text, nil }, func(text string) string { return text })
	return option
}

func choice[T ~string](option Option, choices []T, field func(*Options) *T) Option {
	option.Type, option.Choices = "choice", spell(choices)
	option.bind = bind(field, chooser(choices), func(value T) string { return string(value) })
	return option
}

func choices[T ~string](option Option, choices []T, field func(*Options) *[]T) Option {
	option.Type, option.Choices = "choices", spell(choices)
	option.bind = bind(field, func(text string) (values []T, err error) {
		for word := range strings.SplitSeq(text, ",") {
			value, err := chooser(choices)(word)
			if err != nil {
				return nil, fmt.Errorf("has an item that %w", err)
			}
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		return values, nil
	}, func(values []T) string { return strings.Join(spell(values), ",") })
	return option
}

func chooser[T ~string](choices []T) func(string) (T, error) {
	return func(text string) (T, error) {
		value := T(strings.ToLower(strings.TrimSpace(text)))
		if !slices.Contains(choices, value) {
			return "", errors.New("is none of " + strings.Join(spell(choices), ", "))
		}
		return value, nil
	}
}

func spell[T ~string](values []T) []string {
	words := make([]string, len(values))
	for k, value := range values {
		words[k] = string(value)
	}
	return words
}

// idPair reads two ids as a line of CSV, so that an id with a comma can be quoted.
func idPair(option Option, field func(*Options) *[]string) Option {
	option.Type, option.bind = "ids", bind(field, func(text string) ([]string, error) {
		reader := csv.NewReader(strings.NewReader(text))
		reader.FieldsPerRecord, reader.TrimLeadingSpace = 2, true
		ids, err := reader.Read()
		if err != nil {
			return nil, errors.New("is not two ids with a comma between them")
		}
		return ids, nil
	}, func(ids []string) string {
		var line strings.Builder
		_ = csv.NewWriter(&line).WriteAll([][]string{ids}) // a Builder takes anything
		return strings.TrimSuffix(line.String(), "\n")
	})
	return option
}
