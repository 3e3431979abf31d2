package report

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/paulmach/orb"
)

// A map's size in SVG units, of which about three make a pixel.
const (
	mapWidth     = 1200
	lowestMap    = 500
	highestMap   = 1000
	mapMargin    = 60
	leastSqueeze = 0.2 // keeps a map round a pole from shrinking to a line
)

// frame projects coordinates onto a map: as they are on the plane, and equirectangular on the Earth, true
// to scale at the middle latitude.
type frame struct {
	height int
	seam   float64 // longitudes below it lie east of 180°
	centre orb.Point
	scaleX float64
	scaleY float64
}

// newFrame fits a frame round the bounds of unbroken lines, of which there must be one at least.
func newFrame(bounds []orb.Bound, onEarth bool) frame {
	f := frame{seam: math.Inf(-1)}
	if onEarth {
		f.seam = seam(bounds)
	}
	all := f.unwrapped(bounds[0].Min).Bound()
	for _, bound := range bounds {
		all = all.Extend(f.unwrapped(bound.Min)).Extend(f.unwrapped(bound.Max))
	}
	f.centre = all.Center()
	squeeze := 1.0
	if onEarth {
		squeeze = max(math.Cos(f.centre.Lat()*math.Pi/180), leastSqueeze)
	}
	width, height := (all.Right()-all.Left())*squeeze, all.Top()-all.Bottom()
	scale := min((mapWidth-2*mapMargin)/width, (highestMap-2*mapMargin)/height)
	if math.IsInf(scale, 0) { // all at one point
		scale = 0
	}
	f.scaleX, f.scaleY = scale*squeeze, scale
	f.height = max(lowestMap, int(math.Round(height*scale))+2*mapMargin)
	return f
}

// seam returns a longitude in the widest stretch that no line crosses, or -Inf if that is the one at 180°.
func seam(bounds []orb.Bound) float64 {
	bounds = slices.SortedFunc(slices.Values(bounds), func(a, b orb.Bound) int {
		return cmp.Compare(a.Left(), b.Left())
	})
	var widest, middle float64
	reached := bounds[0].Right()
	for _, bound := range bounds {
		if gap := bound.Left() - reached; gap > widest {
			widest, middle = gap, reached+gap/2
		}
		reached = max(reached, bound.Right())
	}
	if widest <= bounds[0].Left()+360-reached {
		return math.Inf(-1)
	}
	return middle
}

func (f frame) unwrapped(p orb.Point) orb.Point {
	if p.X() < f.seam {
		p[0] += 360
	}
	return p
}

// project returns a point's place on the map, in cells of that many SVG units.
func (f frame) project(p orb.Point, cell int) image.Point {
	p = f.unwrapped(p)
	x := mapWidth/2 + (p.X()-f.centre.X())*f.scaleX
	y := float64(f.height)/2 - (p.Y()-f.centre.Y())*f.scaleY
	return image.Pt(int(math.Round(x/float64(cell))), int(math.Round(y/float64(cell))))
}
