package format

import "geotour/vrp/solve"

func (f *MatrixFile) Path() string          { return f.path }
func (f *MatrixFile) Matrix() *solve.Matrix { return f.matrix }

var StoredFrom = &storedFrom
