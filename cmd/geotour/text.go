package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"geotour/geo"
)

// show prints a result as JSON if the flags ask for that, and else as text.
func show[T any](c *call, result T, asText func(printer, T)) error {
	if c.json {
		return json.NewEncoder(c.stdout).Encode(result)
	}
	asText(c.stdout, result)
	return nil
}

// warn prints what reading found and then a job's warnings, and returns them all.
func (c *call) warn(warnings []string) []string {
	c.bar.clear()
	warnings = slices.Insert(warnings, 0, c.readWarnings...)
	for _, warning := range warnings {
		c.stderr.printf("geotour: warning: %s\n", warning)
	}
	return warnings
}

func count(n int, thing string) string { return english.Plural(n, thing, "") }

// figure spells a number to three decimals at most.
func figure(value float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(value, 'f', 3, 64), "0"), ".")
}

func length(value float64, unit geo.Unit) string { return figure(value) + " " + string(unit) }

func duration(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%.3f ms", seconds*1000)
	}
	return fmt.Sprintf("%.3f s", seconds)
}

// shown quotes an id that is blank, or would break a list or steer the terminal.
func shown(id string) string {
	if id == "" || strings.ContainsFunc(id, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		return strconv.Quote(id)
	}
	return id
}
