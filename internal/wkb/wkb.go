// Package wkb reads shapes from well-known binary.
package wkb

import (
	"encoding/binary"
	"math"

	"github.com/paulmach/orb"

	"geotour/internal/fault"
)

// Polygons reads a polygon, a multipolygon or a collection of them from well-known binary, ISO or extended.
// Z and M are dropped. orb's reader takes neither, and that of GEOS refuses a ring that is not closed.
func Polygons(data []byte) (orb.MultiPolygon, error) {
	r := reader{data: data, wanted: wkbPolygon}
	if err := r.read(); err != nil {
		return nil, err
	}
	return r.polygons, nil
}

// Lines is Polygons for lines.
func Lines(data []byte) (orb.MultiLineString, error) {
	r := reader{data: data, wanted: wkbLine}
	if err := r.read(); err != nil {
		return nil, err
	}
	return r.lines, nil
}

// The type of several lines or polygons is wkbSeveral above that of one.
const wkbLine, wkbPolygon, wkbSeveral, wkbCollection = 2, 3, 3, 7

func (r *reader) read() error {
	for due := 1; due > 0 && r.err == nil; due-- {
		due += r.geometry()
	}
	if r.err == nil && len(r.data) > 0 {
		r.err = fault.Input("the WKB has %d bytes after its end", len(r.data))
	}
	return r.err
}

type reader struct {
	data     []byte
	order    binary.ByteOrder
	wanted   uint32
	polygons orb.MultiPolygon
	lines    orb.MultiLineString
	err      error
}

// has reports whether so many items of a size can still follow.
func (r *reader) has(items uint32, size int) bool {
	if r.err == nil && uint64(items)*uint64(size) > uint64(len(r.data)) {
		r.err = fault.Input("the WKB is cut short")
	}
	return r.err == nil
}

func (r *reader) word() (word uint32) {
	if r.has(1, 4) {
		word, r.data = r.order.Uint32(r.data), r.data[4:]
	}
	return word
}

// count reads the number of items that follow, each of a size at least.
func (r *reader) count(size int) int {
	if items := r.word(); r.has(items, size) {
		return int(items)
	}
	return 0
}

// geometry reads a shape, or the head of a collection, and then returns the number of its members.
func (r *reader) geometry() (members int) {
	const hasZ, hasM, hasSRID = 31, 30, 29
	if !r.has(1, 5) {
		return 0
	}
	if r.order = binary.ByteOrder(binary.LittleEndian); r.data[0] == 0 {
		r.order = binary.BigEndian
	}
	r.data = r.data[1:]
	code := r.word()
	if code>>hasSRID&1 == 1 {
		r.word()
	}
	iso := code & (1<<hasSRID - 1)
	vertexSize := 8 * int(2+(iso/1000+1)/2+code>>hasZ+code>>hasM&1)
	switch isWanted := iso < 4000 && iso%1000 == r.wanted; {
	case isWanted && r.wanted == wkbPolygon:
		r.polygon(vertexSize)
	case isWanted:
		r.lines = append(r.lines, r.vertices(vertexSize))
	case iso < 4000 && (iso%1000 == r.wanted+wkbSeveral || iso%1000 == wkbCollection):
		return r.count(9)
	case r.wanted == wkbLine:
		r.err = fault.Input("the WKB type %d is no line; segmentize curves", iso)
	default:
		r.err = fault.Input("the WKB type %d is no polygon; buffer points and lines, and segmentize curves", iso)
	}
	return 0
}

func (r *reader) polygon(vertexSize int) {
	rings := make(orb.Polygon, r.count(4))
	for k := range rings {
		rings[k] = r.vertices(vertexSize)
	}
	r.polygons = append(r.polygons, rings)
}

func (r *reader) vertices(size int) []orb.Point {
	points := make([]orb.Point, r.count(size))
	for at := range points {
		points[at] = orb.Point{math.Float64frombits(r.order.Uint64(r.data)), math.Float64frombits(r.order.Uint64(r.data[8:]))}
		r.data = r.data[size:]
	}
	return points
}
