package source

import (
	"bytes"
	"encoding/binary"
	"sync"

	"github.com/paulmach/orb"
	"github.com/twpayne/go-geom"
	"github.com/twpayne/go-geom/encoding/ewkb"
	"github.com/twpayne/go-geom/encoding/wkb"
	"github.com/twpayne/go-geom/encoding/wkbcommon"

	"geotour/internal/fault"
)

// ParseWKBPolygons reads a polygon, a multipolygon or a collection of them from well-known binary, ISO or extended.
func ParseWKBPolygons(data []byte) (orb.MultiPolygon, error) {
	return parseWKB(data, wkbcommon.PolygonID, "polygon; buffer points and lines, and segmentize curves", polygonOf)
}

// ParseWKBLines is ParseWKBPolygons for lines.
func ParseWKBLines(data []byte) (orb.MultiLineString, error) {
	lineOf := func(line *geom.LineString) orb.LineString { return verticesOf(line) }
	return parseWKB(data, wkbcommon.LineStringID, "line; segmentize curves", lineOf)
}

const (
	wkbWord, wkbVertex = 4, 16 // bytes, at least
	wkbHead            = 1 + wkbWord
	// The type of several shapes is wkbSeveral above that of one. ISO adds thousands for Z and M.
	wkbSeveral, wkbDimensions = 3, 1000
	// ewkbSRID is the lowest of the flags in an extended type.
	ewkbSRID = 1 << 29
)

var errCutWKB = fault.Input("the WKB is cut short or damaged")

// wkbLimits guards the limits of go-geom, which are global. Without them it allocates by any count that it reads.
var wkbLimits sync.Mutex

// parseWKB steps into collections itself, as go-geom would recurse as deep as they are nested.
func parseWKB[Shape geom.T, T any](
	data []byte, wanted uint32, advice string, convert func(Shape) T,
) (all []T, _ error) {
	wkbLimits.Lock()
	defer wkbLimits.Unlock()
	wkbcommon.MaxGeometryElements = [...]int{1: len(data) / wkbVertex, 2: len(data) / wkbWord, 3: 0}
	rest := bytes.NewBuffer(data)
	for due := 1; due > 0; due-- {
		if rest.Len() < wkbHead {
			return nil, errCutWKB
		}
		order := binary.ByteOrder(binary.LittleEndian)
		if rest.Bytes()[0] == wkbcommon.XDRID {
			order = binary.BigEndian
		}
		code := order.Uint32(rest.Bytes()[1:])
		switch code % ewkbSRID % wkbDimensions {
		case wanted + wkbSeveral, wkbcommon.GeometryCollectionID:
			rest.Next(wkbHead + wkbWord*int(code/ewkbSRID%2))
			members, err := wkbcommon.ReadUInt32(rest, order)
			if err != nil {
				return nil, errCutWKB
			}
			due += int(members)
		case wanted:
			shape, err := readWKB(rest, code)
			if err != nil {
				return nil, errCutWKB
			}
			all = append(all, convert(shape.(Shape)))
		default:
			return nil, fault.Input("the WKB type %d is no %s", code%ewkbSRID, advice)
		}
	}
	if rest.Len() > 0 {
		return nil, fault.Input("the WKB has %d bytes after its end", rest.Len())
	}
	return all, nil
}

func readWKB(from *bytes.Buffer, code uint32) (geom.T, error) {
	if code >= ewkbSRID {
		return ewkb.Read(from)
	}
	return wkb.Read(from)
}
