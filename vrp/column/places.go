package column

import (
	"slices"
	"strings"
)

// The usual names of the columns that name and locate places, as Bare gives them, the likeliest first.
var (
	// IDNames begin with ident, as OurAirports has both that and id, and its users know airports by ident.
	IDNames  = strings.Fields("ident id stopid icao icaocode code iata iatacode osmid ref name fid objectid")
	WKTNames = []string{"wkt", "wktgeom", "geometry", "geom", "thegeom"}
	// AxisNames pairs each name of a longitude with that of its latitude.
	AxisNames = [][2]string{
		{"lon", "lat"}, {"longitude", "latitude"}, {"longitudedeg", "latitudedeg"}, {"lng", "lat"}, {"long", "lat"},
		{"londeg", "latdeg"}, {"londd", "latdd"}, {"longdd", "latdd"}, {"decimallongitude", "decimallatitude"},
		{"stoplon", "stoplat"}, {"länge", "breite"}, {"längengrad", "breitengrad"}, {"longitud", "latitud"},
		{"x", "y"}, {"xcoord", "ycoord"}, {"pointx", "pointy"}, {"coordx", "coordy"}, {"easting", "northing"},
	}
)

// PlaceName heads the names that an itinerary shows beside the ids.
var PlaceName = named("name stopname airportname sitename placename customername", nil)

// Bare folds a name without what stands in brackets after it.
func Bare(name string) string {
	if at := strings.IndexAny(name, "(["); at > 0 {
		name = name[:at]
	}
	return Fold(name)
}

// Usual returns the column with the first of the bare names that is there, or -1.
func Usual(columns []string, names ...string) int {
	best, rank := -1, len(names)
	for at, column := range columns {
		if its := slices.Index(names[:rank], Bare(column)); its >= 0 {
			best, rank = at, its
		}
	}
	return best
}

// IsKey reports whether a column has the row numbers that GIS formats put before a table's own.
func IsKey(column string) bool { return Usual([]string{column}, "fid", "ogcfid", "objectid") == 0 }
