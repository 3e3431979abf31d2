package source

import (
	"fmt"
	"slices"
	"strings"

	"geotour/vrp/column"
)

// Header holds the names of a table's columns.
type Header []string

// Named returns the column that a user named, in any letter case if there is no exact match; or -1.
func (h Header) Named(name string) int {
	if at := slices.Index(h, name); at >= 0 {
		return at
	}
	return slices.IndexFunc(h, func(other string) bool { return strings.EqualFold(other, name) })
}

// Usual returns the column with the first of the folded names that is there, or -1.
func (h Header) Usual(names ...string) int {
	return column.Usual(h, names...)
}

// Pick returns the column that an option names, or else the one with a usual name, or else -1.
func (h Header) Pick(option, name string, usual ...string) (int, error) {
	if name == "" {
		return h.Usual(usual...), nil
	}
	at := h.Named(name)
	if at < 0 {
		return at, fmt.Errorf("option %s: there is no column %q; there are %s", option, name, h)
	}
	return at, nil
}

// Unique refuses columns whose name stands twice. It passes over -1.
func (h Header) Unique(columns ...int) error {
	for _, at := range columns {
		if at >= 0 && slices.Contains(h[at+1:], h[at]) {
			return fmt.Errorf("two columns are named %q; rename one", h[at])
		}
	}
	return nil
}

// String lists the names for a message.
func (h Header) String() string {
	const most = 30
	if len(h) == 0 {
		return "none"
	}
	var quoted []string
	for _, name := range h[:min(len(h), most)] {
		quoted = append(quoted, Quote(name))
	}
	if len(h) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(h)-most))
	}
	return strings.Join(quoted, ", ")
}

// Quote shows a file's text in a message.
func Quote(text string) string { return fmt.Sprintf("%.60q", text) }
