package source

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
)

// Syntax is what a text looks like. It is told from the content, as names such as .txt, .dat, .json and .xml
// say too little.
type Syntax int

// The kinds of content.
const (
	Delimited Syntax = iota
	JSON
	XML
	TSPLIB
	Sol
	Solomon
	LiLim
	PBF
)

var (
	jsonStart   = regexp.MustCompile(`^[\s\x1e]*(\{\s*["}]|\[\s*[\[{\]])`)
	xmlStart    = regexp.MustCompile(`^\s*<[?!a-zA-Z]`)
	tsplibStart = regexp.MustCompile(`(?im)^\s*(DIMENSION\s*:?\s*-?\d+|EDGE_WEIGHT_TYPE\s*:?\s*\w+|(NODE_COORD|TOUR)_SECTION\s*:?)\s*$`)
	solStart    = regexp.MustCompile(`(?im)^\s*(Route\s*#?\s*\d+\s*:|Cost\s*:?\s*[\d.]+\s*$)`)
)

// promised is what a file's extension says. It counts where the content looks like nothing else, so that a
// damaged file gets a message in the terms of its own format.
var promised = map[string]Syntax{
	".geojson": JSON, ".geojsons": JSON, ".geojsonl": JSON, ".geojsonseq": JSON, ".json": JSON,
	".osm": XML, ".osh": XML, ".gpx": XML, ".kml": XML,
	".tsp": TSPLIB, ".atsp": TSPLIB, ".vrp": TSPLIB, ".tour": TSPLIB,
}

// Sniff tells what the file holds. From then on a text comes as UTF-8.
func (s *File) Sniff() (Syntax, error) {
	const pbfHeaderWithin = 32 // bytes
	if start, _ := s.Peek(pbfHeaderWithin); bytes.Contains(start, []byte("\x09OSMHeader")) {
		return PBF, nil
	}
	err := s.asText()
	return s.syntax(s.Head), err
}

func (s *File) syntax(head []byte) Syntax {
	const sampleBytes = 4096
	switch head = head[:min(len(head), sampleBytes)]; {
	case s.book != nil:
		return Delimited
	case jsonStart.Match(head):
		return JSON
	case xmlStart.Match(head):
		return XML
	case tsplibStart.Match(head):
		return TSPLIB
	case solStart.Match(head):
		return Sol
	case solomonStart.Match(head):
		return Solomon
	case liLimStart.Match(head):
		return LiLim
	}
	return promised[filepath.Ext(s.name())]
}

// solomonStart matches the text in which the sets of Solomon and of Gehring and Homberger are published: a name,
// the vehicles' number and capacity, and a table of customers that starts with the depot.
var solomonStart = regexp.MustCompile(strings.ReplaceAll(
	`(?is)\bVEHICLES?\s+NUMBER\b.*\bCAPACITY\b.*\bXCOORD\.?\s+YCOORD\.?\s+DEMAND\s+READY\s+TIME\s+DUE\s+DATE\s+SERVICE`, `\s`, `[\s\pZ]`))

// liLimStart matches the vehicles' number, capacity and speed, and then the nine numbers of the depot.
var liLimStart = regexp.MustCompile(`^\s*\d+([ \t]+[\d.]+){2}[ \t]*[\r\n]\s*0([ \t]+-?[\d.]+){8}[ \t]*[\r\n]`)
