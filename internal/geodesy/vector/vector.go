// Package vector holds geodesy's distance recipes as AVX2 and AVX-512 code, bit for bit.
package vector

//go:generate go -C generate run . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg vector

// Octet is eight sites: for each of a site's four numbers, the eight values.
type Octet = [4][8]float64

// MaxOctets is the most that one call of a Kernel takes.
const MaxOctets = 16

// Kernel writes the distances from the sites of a to those of b, times scale, to out. It reads so many
// octets of b, and as many of a or, if stride is 0, the same one each time. Stride is otherwise 1. It
// reports whether it marked any pair, with a negative number, as too near the antipode.
type Kernel func(a, b *Octet, stride, octets int, scale float64, out *float64) (marked bool)

// Estimator writes the search's estimates from a site to at least FewestEstimates others, given by their
// indices up to last, to out. The constant is the bend on the Earth, and on the plane what is added before rounding
// down.
type Estimator func(from, sites *[4]float64, last int, to []int32, scale, constant float64, out *int64)

// FewestEstimates is the shortest list that an Estimator takes.
const FewestEstimates = 4

// Set is the kernels for one kind of processor.
type Set struct {
	Name                           string
	Ellipsoid, Sphere, Plane       Kernel
	EarthEstimates, PlaneEstimates Estimator
}
