// Package say has the small parts of messages: numbers, counts, lists and warnings.
package say

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// MostListed is how many items of a list a message names.
const MostListed = 10

// Number writes a number in full, without an exponent.
func Number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// Rounded writes a number to the thousandth.
func Rounded(value float64) string { return Number(math.Round(value*1000) / 1000) }

// Some lists the first few items.
func Some(items []string) string {
	if len(items) <= MostListed {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:MostListed], ", "), len(items)-MostListed)
}

// Count returns of how many items something holds.
func Count[T any](items []T, holds func(T) bool) (n int) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}

// Warnings are what a job tells its user beside the result, in the order in which they came up.
type Warnings []string

// Add formats a warning as fmt.Sprintf does.
func (w *Warnings) Add(format string, args ...any) { *w = append(*w, fmt.Sprintf(format, args...)) }

// Clone returns a copy that is not nil, so that JSON has a list.
func (w *Warnings) Clone() Warnings { return append(Warnings{}, *w...) }
