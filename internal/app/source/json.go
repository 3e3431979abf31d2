package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// JSONReader walks through JSON, holding one member or element at a time.
type JSONReader struct {
	*json.Decoder
	File *File
}

// recordSeparator comes before each text of a sequence (RFC 7464). JSON allows it nowhere else.
const recordSeparator = 0x1e

// NewJSONReader also reads a sequence of texts.
func NewJSONReader(s *File) JSONReader {
	decoder := json.NewDecoder(readerFunc(func(p []byte) (int, error) {
		n, err := s.Read(p)
		for at, c := range p[:n] {
			if c == recordSeparator {
				p[at] = ' '
			}
		}
		return n, err
	}))
	decoder.UseNumber()
	return JSONReader{decoder, s}
}

// EachMember calls read with each key of the next object; read must take the value.
func (r JSONReader) EachMember(read func(key string) error) error {
	return r.within('{', "an object", func() error {
		token, err := r.Token()
		if err != nil {
			return r.Located(err)
		}
		key, _ := token.(string) // the decoder allows nothing else here
		return read(key)
	})
}

// EachElement calls read for each element of the next array; read must take it.
func (r JSONReader) EachElement(read func() error) error { return r.within('[', "a list", read) }

func (r JSONReader) within(opening json.Delim, what string, read func() error) error {
	token, err := r.Token()
	if err != nil {
		return r.Located(err)
	}
	if token != opening {
		return r.Located(fmt.Errorf("the JSON should have %s here", what))
	}
	for r.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = r.Token()
	return r.Located(err)
}

// Value decodes the next value.
func (r JSONReader) Value(into any) error {
	defer r.File.EndRecord()
	return r.Located(r.Decode(into))
}

// Finish refuses anything after the last value.
func (r JSONReader) Finish() error {
	if _, err := r.Token(); !errors.Is(err, io.EOF) {
		return r.Located(cmp.Or(err, errors.New("there is more after the end of the JSON")))
	}
	return nil
}

// Located puts the line before an error.
func (r JSONReader) Located(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	unused, _ := io.ReadAll(r.Buffered()) // from memory
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("a JSON %s is out of place in %s",
			mismatch.Value, cmp.Or(mismatch.Field, "the value that ends here"))
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("the JSON is broken: %w", err)
		// The decoder has stopped before the value; reading that alone finds the place within it.
		again := json.NewDecoder(bytes.NewReader(unused)).Decode(new(json.RawMessage))
		if within, ok := errors.AsType[*json.SyntaxError](again); ok {
			unused = unused[min(max(int(within.Offset)-1, 0), len(unused)):]
		} else {
			unused = bytes.TrimLeft(unused, " \t\r\n")
		}
	}
	return AtLine(r.File.line(unused), "%w", err)
}

// JSONAsText returns a value as a table's cell: a string's text, nothing for null, and anything else as
// it is spelled, so that no digit of a long number is lost.
func JSONAsText(value json.RawMessage) string {
	switch {
	case len(value) == 0 || string(value) == "null":
		return ""
	case value[0] != '"':
		return string(value)
	case bytes.IndexByte(value, '\\') < 0:
		return string(value[1 : len(value)-1])
	}
	var text string
	_ = json.Unmarshal(value, &text) // the decoder has checked it
	return text
}
