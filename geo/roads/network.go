package roads

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
	"geotour/internal/geodesy"
	"geotour/internal/memory"
)

const (
	// MaxVertices bounds the vertices of a network.
	MaxVertices = 200_000_000
	// mostSteps bounds the length and the time of all roads together, in steps.
	mostSteps = 1e16
	// mostWait bounds the seconds of a turn or a mark.
	mostWait       = 100_000
	bytesPerVertex = 100
	bytesPerLine   = 150
)

// network is the lines, cut into links at the junctions, which are the lines' ends and shared vertices.
type network struct {
	surface
	scale  float64 // steps in a metre, or in a unit of the plane
	metres float64 // in a unit of the plane; 1 for other metrics

	points    []orb.Point // by vertex
	positions []position
	junctions []int32 // the vertex of each
	links     []link
	shape     []int32   // the links' vertices
	along     []float64 // by shape: the steps from the start of its link

	hasLevels bool // some road or gate is not public
	warnings  []string
}

type link struct {
	ends        [2]int32   // junctions
	first, last int32      // in shape
	pace        [2]float64 // milliseconds a step, forward and backward; 0 if closed
	waits       [2]int32   // milliseconds at its end, forward and backward
	gates       [2]Access  // likewise
	access      Access
	rank        uint8
	isFerry     bool
	straight    bool // it was one segment
}

func (n *network) lengthOf(l *link) geo.Cost { return rounded(n.along[l.last]) }

func rounded(steps float64) geo.Cost { return geo.Cost(steps + 0.5) }

// builder makes a network. Its steps do nothing once the run is cancelled or err is set.
type builder struct {
	*network
	run    *backend.Run
	lines  []Line
	starts []int32 // by line: its first vertex
	err    error

	hair, stride float64
	isNumbered   bool
	firstOf      []int32 // by joint: its first vertex plus one
	atBarrier    []bool  // by vertex, if the lines have joints
	numbers      []int32 // by vertex: its junction plus one
}

// newBuilder makes the links.
func newBuilder(r *backend.Run, layer *Layer, options Options) (*builder, error) {
	b := &builder{
		network: &network{
			surface: newSurface(geodesy.Metric(options.Metric)), scale: 1000, metres: 1, warnings: layer.Warnings(),
		},
		run: r, lines: layer.Lines, hair: hair, stride: stride,
	}
	if !isWait(layer.TurnSeconds) {
		return nil, fault.Input("a turn cannot take %g seconds", layer.TurnSeconds)
	}
	if err := b.place(); err != nil {
		return nil, err
	}
	if options.Metric == geo.Plane {
		b.fitToPlane(cmp.Or(options.PlaneUnit, 1))
	}
	if b.isNumbered {
		b.cut(b.joinByNumber(), layer.Restrictions)
	} else {
		b.cut(b.joinByPosition(max(options.Tolerance, b.hair)), nil)
	}
	if err := cmp.Or(r.Err(), b.err); err != nil {
		return nil, err
	}
	if len(b.links) == 0 {
		return nil, fault.Input("the roads have no line that can be travelled")
	}
	b.mergeTwins()
	return b, nil
}

func isWait(seconds float64) bool { return seconds >= 0 && seconds <= mostWait }

func (b *builder) fitToPlane(metres float64) {
	const smallExtent, fineScale = 1000, 1e6
	bound := orb.MultiPoint(b.points).Bound()
	extent := geo.Plane.Distance(bound.Min, bound.Max)
	b.metres, b.hair, b.stride = metres, min(hair/metres, hairShare*extent), min(stride/metres, strideShare*extent)
	if extent < smallExtent {
		b.scale = fineScale
	}
}

// finish joins the dead ends that lie on other lines, and returns the index.
func (b *builder) finish(tolerance float64) (*index, error) {
	x, err := b.measure()
	if err != nil {
		return nil, err
	}
	if b.isNumbered {
		b.warnOf(b.findNearMisses(x, b.stride), "give them a node in common")
		return x, b.run.Err()
	}
	joined, missed := b.joinDeadEnds(x, max(tolerance, b.hair))
	if joined {
		if x, err = b.measure(); err != nil {
			return nil, err
		}
		missed = b.findNearMisses(x, b.stride)
	}
	b.warnOf(missed, "mend them or give the option tolerance")
	return x, b.run.Err()
}

// inOrder calls body for each item on one thread, until the run is cancelled.
func inOrder(run *backend.Run, n int, body func(k int)) {
	run.Among(1, n, 4096, func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			body(k)
		}
	})
}

func (b *builder) inOrder(n int, body func(k int)) {
	inOrder(b.run, n, func(k int) {
		if b.err == nil {
			body(k)
		}
	})
}

func checkSize(vertices, lines int) error {
	if vertices > MaxVertices {
		return fault.TooLarge("the roads have over %d vertices, which is the limit; clip them to the area of the stops",
			MaxVertices)
	}
	return memory.Check(fmt.Sprintf("a road network of %d vertices", vertices),
		uint64(bytesPerVertex*vertices+bytesPerLine*lines))
}

// place checks the lines and puts their vertices in space.
func (b *builder) place() error {
	count := 0
	b.starts = make([]int32, len(b.lines)+1)
	for k := range b.lines {
		count, b.isNumbered = count+len(b.lines[k].Points), b.isNumbered || b.lines[k].Joints != nil
		b.starts[k+1] = int32(count)
	}
	if err := checkSize(count, len(b.lines)); err != nil {
		return err
	}
	b.points, b.positions = make([]orb.Point, 0, count), make([]position, count)
	b.inOrder(len(b.lines), func(k int) {
		line := &b.lines[k]
		if err := b.check(line); err != nil {
			b.err = fault.Input("road feature %d: %w", cmp.Or(line.Feature, int64(k+1)), err)
		}
		b.points = append(b.points, line.Points...)
	})
	b.run.Loop(len(b.points), func(lo, hi int) {
		for k := lo; k < hi; k++ {
			b.positions[k] = b.InSpace(b.points[k])
		}
	})
	return cmp.Or(b.run.Err(), b.err)
}

func (b *builder) check(line *Line) error {
	for _, speed := range [2]float64{line.Forward, line.Backward} {
		if speed != 0 && !isSpeed(speed) {
			return fmt.Errorf("the speed %g is outside %g to %d km/h", speed, leastSpeed, mostSpeed)
		}
	}
	isOdd := func(m Mark) bool {
		return !b.isNumbered || m.At < 0 || int(m.At) >= len(line.Points) || m.Access >= Closed ||
			!isWait(float64(m.Forward)) || !isWait(float64(m.Backward))
	}
	if slices.ContainsFunc(line.Marks, isOdd) || line.Access >= Closed || !(line.Seconds >= 0) {
		return fault.Input("its marks, its access or its seconds are not valid")
	}
	if b.isNumbered && (len(line.Joints) != len(line.Points) ||
		len(line.Joints) > 0 && int(slices.Max(line.Joints)) >= len(b.positions)) {
		return fault.Input("its joints do not match its vertices")
	}
	for _, p := range line.Points {
		if err := geo.Metric(b.Metric).Validate(p); err != nil {
			return err
		}
	}
	return nil
}

// measure returns the index of the links.
func (b *builder) measure() (*index, error) {
	b.along = make([]float64, len(b.shape))
	b.run.For(len(b.links), 1024, func(_, lo, hi int) {
		for _, l := range b.links[lo:hi] {
			for k := l.first; k < l.last; k++ {
				length := b.length(&b.positions[b.shape[k]], &b.positions[b.shape[k+1]])
				b.along[k+1] = math.FMA(length, b.scale, b.along[k])
			}
		}
	})
	total := 0.0
	for _, l := range b.links {
		total += b.along[l.last]*max(1, l.pace[0], l.pace[1]) + float64(l.waits[0]+l.waits[1])
		b.hasLevels = b.hasLevels || max(l.access, l.gates[0], l.gates[1]) != Public
	}
	if total > mostSteps || b.hasLevels && total > entryWeight/4 {
		return nil, fault.TooLarge("the roads are too long or too slow to add up; check their unit and speeds")
	}
	if err := b.run.Err(); err != nil {
		return nil, err
	}
	return b.newIndex(b.run)
}
