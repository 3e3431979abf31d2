// Command generate writes the vector kernels. It is a module of its own, so that users of geotour do not
// depend on avo.
package main

import (
	"github.com/mmcloughlin/avo/build"
)

func main() {
	for _, m := range []*machine{{name: "AVX2", lanes: 4}, {name: "AVX512", lanes: 8}} {
		m.kernel("plane", m.plane)
		m.kernel("sphere", m.sphere)
		m.kernel("ellipsoid", m.ellipsoid)
	}
	build.Generate()
}
