package source

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/paulmach/orb"
)

// XMLReader walks through the elements of a document.
type XMLReader struct {
	*xml.Decoder
	Line  int // where the current element begins
	depth int
}

const maxDepth = 10_000 // as for JSON

// DecodeElement takes the end tag from eachElement's sight, as Skip does.
func (r *XMLReader) DecodeElement(into any, start *xml.StartElement) error {
	r.depth--
	return r.Decoder.DecodeElement(into, start)
}

// Skip passes over the rest of the current element.
func (r *XMLReader) Skip() error {
	r.depth--
	return r.Decoder.Skip()
}

// EachChild reads the rest of the current element, and calls visit with the start tag of each child. It is quicker
// than DecodeElement.
func (r *XMLReader) EachChild(visit func(*xml.StartElement) error) error {
	for r.depth--; ; {
		token, err := r.Token()
		switch token := token.(type) {
		case xml.EndElement:
			return nil
		case xml.StartElement:
			err = cmp.Or(visit(&token), r.Decoder.Skip())
		}
		if err != nil {
			return err
		}
	}
}

func newXMLDecoder(text io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(text)
	// The source has made it UTF-8, whatever the declaration says.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	return decoder
}

// Root returns the name of a document's outermost element.
func (s *File) Root() string {
	decoder := newXMLDecoder(bytes.NewReader(s.Head))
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

// EachElement calls visit at each start tag, which may decode the element or leave its children to come.
func EachElement(s *File, visit func(*XMLReader, *xml.StartElement) error) error {
	r := &XMLReader{Decoder: newXMLDecoder(s)}
	for {
		r.Line, _ = r.InputPos()
		token, err := r.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		switch token := token.(type) {
		case xml.EndElement:
			r.depth--
		case xml.StartElement:
			if r.depth++; r.depth > maxDepth {
				return AtLine(r.Line, "the XML is nested over %d deep", maxDepth)
			}
			err = visit(r, &token)
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			if syntax.Msg == "unexpected EOF" {
				return io.ErrUnexpectedEOF
			}
			return AtLine(syntax.Line, "the XML is broken: %s", syntax.Msg)
		}
		if _, isPlaced := errors.AsType[PlacedError](err); isPlaced {
			return err
		}
		if err != nil {
			return AtLine(r.Line, "%w", err)
		}
		s.EndRecord()
	}
}

// PlacedError names its line already.
type PlacedError struct{ Err error }

func (e PlacedError) Error() string { return e.Err.Error() }

func (e PlacedError) Unwrap() error { return e.Err }

// Attribute returns "" for one that is absent.
func Attribute(start *xml.StartElement, name string) string {
	for _, attr := range start.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// XMLPosition returns the point in the attributes lon and lat, or none if they are absent.
func XMLPosition(start *xml.StartElement) ([]orb.Point, error) {
	lon, lat := Attribute(start, "lon"), Attribute(start, "lat")
	if lon == "" || lat == "" {
		return nil, nil
	}
	point, err := ParsePoint(lon, lat)
	return []orb.Point{point}, err
}
