package formats

import (
	"regexp"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"
)

var (
	xmlEncoding = regexp.MustCompile(`^\s*<\?xml\s[^>]*\bencoding\s*=\s*["']([^"']+)`)
	// partOfUTF8 includes UTF-16, which .NET declares in UTF-8 files: the real one has a byte order mark.
	partOfUTF8 = regexp.MustCompile(`(?i)^(utf-?\d+(le|be)?|(us-)?ascii)$`)
)

// decoder returns the way to UTF-8 for a text without a byte order mark.
func (s *source) decoder(start []byte) transform.Transformer {
	declared := xmlEncoding.FindSubmatch(start)
	if declared == nil || partOfUTF8.Match(declared[1]) {
		return transform.Nop
	}
	known, err := htmlindex.Get(string(declared[1]))
	if err != nil {
		return transform.Nop
	}
	return known.NewDecoder()
}
