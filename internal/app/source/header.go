package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// The usual names of columns, folded, the likeliest first. OurAirports has both ident and id, and its
// users know airports by ident.
var (
	IDNames  = []string{"ident", "id", "stopid", "icao", "icaocode", "code", "iata", "iatacode", "osmid", "ref", "name", "fid", "objectid"}
	WKTNames = []string{"wkt", "wktgeom", "geometry", "geom", "thegeom"}
	// AxisNames pairs each name of a longitude with that of its latitude.
	AxisNames = [][2]string{
		{"lon", "lat"}, {"longitude", "latitude"}, {"longitudedeg", "latitudedeg"}, {"lng", "lat"}, {"long", "lat"},
		{"londeg", "latdeg"}, {"londd", "latdd"}, {"longdd", "latdd"}, {"decimallongitude", "decimallatitude"},
		{"stoplon", "stoplat"}, {"länge", "breite"}, {"längengrad", "breitengrad"}, {"longitud", "latitud"},
		{"x", "y"}, {"xcoord", "ycoord"}, {"pointx", "pointy"}, {"coordx", "coordy"}, {"easting", "northing"},
	}
)

// Fold reduces a column's name to its letters and digits in lower case, without a unit in brackets.
func Fold(name string) string {
	if at := strings.IndexAny(name, "(["); at > 0 {
		name = name[:at]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Header holds the names of a table's columns.
type Header []string

// Named returns the column that a user named, in any letter case if there is no exact match; or -1.
func (h Header) Named(name string) int {
	if at := slices.Index(h, name); at >= 0 {
		return at
	}
	return slices.IndexFunc(h, func(column string) bool { return strings.EqualFold(column, name) })
}

// Usual returns the column with the first of the folded names that is there, or -1.
func (h Header) Usual(names ...string) int {
	best, rank := -1, len(names)
	for at, column := range h {
		if r := slices.Index(names[:rank], Fold(column)); r >= 0 {
			best, rank = at, r
		}
	}
	return best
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
