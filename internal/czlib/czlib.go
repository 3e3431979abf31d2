// Package czlib replaces the module of that name, through which the OSM PBF reader calls the C zlib whenever
// cgo is on. With Go's own zlib in its place, geotour builds and loads without that library.
package czlib

import (
	"compress/zlib"
	"io"
)

// NewReader returns a reader that inflates r.
func NewReader(r io.Reader) (io.ReadCloser, error) { return zlib.NewReader(r) }
