// Package vector holds geo's distance recipes as AVX2 and AVX-512 code, bit for bit.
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

// Set is the kernels for one kind of processor.
type Set struct {
	Name                     string
	Ellipsoid, Sphere, Plane Kernel
}
