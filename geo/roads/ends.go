package roads

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"geotour/internal/geodesy"
	"geotour/internal/kd"
)

// Lines that miss each other by a hair are joined, and a dead end that misses a line by less than a stride draws a
// warning. Both are in metres, but on a small plane of unknown unit they are at most those shares of its extent.
const (
	hair, stride           = 0.02, 1
	hairShare, strideShare = 1e-5, 1e-2
)

// nearMiss is a dead end, and the nearest point of another line.
type nearMiss struct {
	junction int32
	foot
	gap float64
}

// joinDeadEnds cuts the links on which a line ends within the tolerance, and returns the dead ends that come close.
func (b *builder) joinDeadEnds(x *index, tolerance float64) (joined bool, missed []nearMiss) {
	missed = b.findNearMisses(x, max(tolerance, b.stride))
	joins := slices.DeleteFunc(slices.Clone(missed), func(m nearMiss) bool { return m.gap > tolerance })
	if len(joins) == 0 {
		return false, missed
	}
	slices.SortStableFunc(joins, func(p, q nearMiss) int {
		return cmp.Or(cmp.Compare(p.at, q.at), cmp.Compare(p.share, q.share))
	})
	links, shape := make([]link, 0, len(b.links)+len(joins)), make([]int32, 0, len(b.shape)+2*len(joins))
	for _, whole := range b.links {
		part := whole
		part.first = int32(len(shape))
		for at := whole.first; at <= whole.last; at++ {
			shape = append(shape, b.shape[at])
			for ; len(joins) > 0 && joins[0].at == at; joins = joins[1:] {
				end := joins[0].junction
				part.ends[1], part.last = end, int32(len(shape))
				links, shape = append(links, part), append(shape, b.junctions[end], b.junctions[end])
				part.ends[0], part.first = end, part.last+1
			}
		}
		part.ends[1], part.last = whole.ends[1], int32(len(shape)-1)
		links = append(links, part)
	}
	b.links, b.shape = links, shape
	return true, nil
}

func (b *builder) findNearMisses(x *index, within float64) []nearMiss {
	arms := b.listArms()
	found := make([][]nearMiss, b.run.Threads())
	b.run.For(len(b.junctions), 1024, func(worker, lo, hi int) {
		for junction := int32(lo); junction < int32(hi); junction++ {
			its, reach := arms.of(junction), within
			if len(its) == 0 || len(its) > 2 || b.isNumbered && (len(its) == 2 || b.atBarrier[b.junctions[junction]]) {
				continue
			}
			if len(its) == 2 { // two lines that end together may as well be a bridge
				reach = b.hair
			}
			if m := b.nearestToEnd(x, its, reach); m.link >= 0 && m.gap <= reach {
				found[worker] = append(found[worker], m)
			}
		}
	})
	all := slices.Concat(found...)
	slices.SortFunc(all, func(p, q nearMiss) int { return cmp.Compare(p.junction, q.junction) })
	return all
}

// nearestToEnd passes over what is near only because the junction's own arms lead there.
func (b *builder) nearestToEnd(x *index, arms []arc, within float64) nearMiss {
	const sag = 0.2 // metres between a segment's chord and its drawn line, at most
	junction, ownWay := b.tail(arms[0]), 2*within*b.scale
	accepts := func(s segment) bool {
		return !slices.ContainsFunc(arms, func(a arc) bool {
			switch own, other := &b.links[a.link()], &b.links[s.link]; {
			case other != own:
				return b.along[own.last] <= ownWay && slices.Contains(other.ends[:], b.head(a))
			case a.side() == 0:
				return b.along[s.at] <= ownWay
			default:
				return b.along[own.last]-b.along[s.at+1] <= ownWay
			}
		})
	}
	vertex := b.junctions[junction]
	m := nearMiss{junction: junction, foot: x.nearest(&b.positions[vertex], within+sag, accepts)}
	if m.gap = math.Sqrt(m.square); m.link >= 0 && b.Metric != geodesy.Plane {
		m.gap = b.gapOnEarth(vertex, m.foot)
	}
	return m
}

// gapOnEarth measures to a segment's geodesic, or to its straight line in degrees, on which a GIS snaps.
func (b *builder) gapOnEarth(vertex int32, f foot) float64 {
	from, to, p := b.shape[f.at], b.shape[f.at+1], b.points[vertex]
	onGeodesic := b.InSpace(b.pointAbove(between(&b.positions[from], &b.positions[to], f.share)))
	flat := func(q orb.Point) *position {
		return &position{(q.Lon() - p.Lon()) * math.Cos(p.Lat()*math.Pi/180), q.Lat() - p.Lat()}
	}
	const metresInDegree = 111_200
	_, inDegrees := nearestOn(flat(b.points[from]), flat(b.points[to]), flat(p))
	return min(math.Sqrt(kd.Square(&onGeodesic, &b.positions[vertex])), metresInDegree*math.Sqrt(inDegrees))
}

func (b *builder) warnOf(missed []nearMiss, advice string) {
	const shown = 10
	if len(missed) == 0 {
		return
	}
	var places []string
	for _, m := range missed[:min(len(missed), shown)] {
		p := b.points[b.junctions[m.junction]]
		places = append(places, fmt.Sprintf("(%.10g, %.10g) by %.2g m", p[0], p[1], m.gap*b.metres))
	}
	if len(missed) > shown {
		places = append(places, "...")
	}
	b.warnings = append(b.warnings, fmt.Sprintf("dead ends that miss another line by %.2g m or less, and are not "+
		"joined to it: %d, at %s; if they should be, %s",
		b.stride*b.metres, len(missed), strings.Join(places, ", "), advice))
}
