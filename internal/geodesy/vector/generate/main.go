// Command generate writes the vector kernels. It is a module of its own, so that users of geotour do not
// depend on avo.
package main

import (
	"github.com/mmcloughlin/avo/build"
)

func main() {
	narrow := &machine{name: "AVX2", lanes: 4}
	for _, m := range []*machine{narrow, {name: "AVX512", lanes: 8}} {
		m.kernel("plane", m.plane)
		m.kernel("sphere", m.sphere)
		m.kernel("ellipsoid", m.ellipsoid)
	}
	narrow.estimator("planeEstimates", 2, narrow.planeEstimates)
	narrow.estimator("earthEstimates", 3, narrow.earthEstimates)
	build.Generate()
}
