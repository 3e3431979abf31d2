package format

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/paulmach/orb"

	"geotour/vrp/solve"
)

// xmlReader walks through the elements of a document.
type xmlReader struct {
	*xml.Decoder
	line  int // where the current element begins
	depth int
}

const maxDepth = 10_000 // as for JSON

// DecodeElement and Skip take the end tag from eachElement's sight.
func (r *xmlReader) DecodeElement(into any, start *xml.StartElement) error {
	r.depth--
	return r.Decoder.DecodeElement(into, start)
}

func (r *xmlReader) Skip() error {
	r.depth--
	return r.Decoder.Skip()
}

func newXMLDecoder(text io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(text)
	// The source has made it UTF-8, whatever the declaration says.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	return decoder
}

// rootOf returns the name of a document's outermost element.
func rootOf(head []byte) string {
	decoder := newXMLDecoder(bytes.NewReader(head))
	for {
		token, err := decoder.Token()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			return strings.ToLower(start.Name.Local)
		}
	}
}

func readXML(s *source, head []byte, into *stops) (*solve.Input, error) {
	switch root := rootOf(head); root {
	case "osm":
		return readOSM(s, scanOSMXML, into)
	case "gpx":
		return readGPX(s, into)
	case "":
		return nil, cmp.Or(eachElement(s, func(*xmlReader, *xml.StartElement) error { return nil }), errors.New("this is not XML"))
	default:
		return nil, fmt.Errorf("geotour reads no stops from XML of the kind %s; %s", quote(root), useQGIS)
	}
}

// eachElement calls visit at each start tag, which may decode the element or leave its children to come.
func eachElement(s *source, visit func(*xmlReader, *xml.StartElement) error) error {
	r := &xmlReader{Decoder: newXMLDecoder(s)}
	for {
		r.line, _ = r.InputPos()
		token, err := r.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		switch token := token.(type) {
		case xml.EndElement:
			r.depth--
		case xml.StartElement:
			if r.depth++; r.depth > maxDepth {
				return atLine(r.line, "the XML is nested over %d deep", maxDepth)
			}
			err = visit(r, &token)
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			if syntax.Msg == "unexpected EOF" {
				return io.ErrUnexpectedEOF
			}
			return atLine(syntax.Line, "the XML is broken: %s", syntax.Msg)
		}
		if _, isPlaced := errors.AsType[placedError](err); isPlaced {
			return err
		}
		if err != nil {
			return atLine(r.line, "%w", err)
		}
		s.endRecord()
	}
}

// placedError names its line already.
type placedError struct{ error }

func (e placedError) Unwrap() error { return e.error }

func attribute(start *xml.StartElement, name string) string {
	for _, attr := range start.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// xmlPosition returns the point in the attributes lon and lat, or none if they are absent.
func xmlPosition(start *xml.StartElement) ([]orb.Point, error) {
	lon, lat := attribute(start, "lon"), attribute(start, "lat")
	if lon == "" || lat == "" {
		return nil, nil
	}
	point, err := parsePoint(lon, lat)
	return []orb.Point{point}, err
}

// xmlEscaped returns text that is safe in an element and in an attribute.
func xmlEscaped(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder takes anything
	return escaped.String()
}

// spellPairs fills a piece of XML with each name and its escaped value, given in turn.
func spellPairs(format string, fields []any) string {
	var text []byte
	for k := 0; k < len(fields); k += 2 {
		text = fmt.Appendf(text, format, xmlEscaped(fmt.Sprint(fields[k])), xmlEscaped(fmt.Sprint(fields[k+1])))
	}
	return string(text)
}
