package source

import (
	"fmt"
	"regexp"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"geotour/vrp/solve"
)

// Ref is a file to read.
type Ref struct {
	Path string
	// Role is what the option encoding calls it, such as stops or fleet.
	Role    string
	Reading solve.Reading
}

var (
	xmlEncoding = regexp.MustCompile(`^\s*<\?xml\s[^>]*\bencoding\s*=\s*["']([^"']+)`)
	// partOfUTF8 includes UTF-16, which .NET declares in UTF-8 files: the real one has a byte order mark.
	partOfUTF8 = regexp.MustCompile(`(?i)^(utf-?\d+(le|be)?|(us-)?ascii)$`)
)

// decoder returns the way to UTF-8 for a text without a byte order mark.
func (s *File) decoder(start []byte) (transform.Transformer, error) {
	name, isForThisFile := s.Reading.EncodingOf(s.Role)
	if declared := xmlEncoding.FindSubmatch(start); declared != nil && !isForThisFile {
		name = string(declared[1])
		if partOfUTF8.MatchString(name) {
			name = ""
		}
	}
	if name == "" || s.book != nil {
		return transform.Nop, nil
	}
	known, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("geotour does not know the encoding %s; %s", Quote(name), s.encodingAdvice())
	}
	if canonical, _ := htmlindex.Name(known); canonical == "utf-8" { // its decoder would replace what is wrong
		return transform.Nop, nil
	}
	return known.NewDecoder(), nil
}

func (s *File) encodingAdvice() string {
	return fmt.Sprintf("save the file as UTF-8, or name its encoding, as in --encoding %s:windows-1252", s.Role)
}
