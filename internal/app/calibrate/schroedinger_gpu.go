package calibrate

import (
	"fmt"
	"math/bits"
	"slices"

	"geotour/backend"
	"geotour/gpu"
)

// threadRows is the cells, one below the other, that a thread steps.
const threadRows = 2 //kernel:share

// shape is a block's threads across, a power of two, and down.
type shape struct{ across, down int }

var (
	shapes = []shape{
		{8, 8}, {16, 16}, {32, 2}, {32, 4}, {32, 8}, {32, 16}, {64, 2}, {64, 4},
		{128, 1}, {128, 2}, {256, 1}, {512, 1},
	}
	defaultShape = shape{32, 4}
)

func (s shape) String() string { return fmt.Sprintf("%dx%d", s.across, s.down) }

// shapesFor returns the shapes that a card can launch.
func shapesFor(card *gpu.Session) []shape {
	return slices.DeleteFunc(slices.Clone(shapes), func(s shape) bool {
		return s.across*s.down > card.Device().MostThreads()
	})
}

type cardGrid[T Real] struct {
	card              *gpu.Session
	n                 int
	weights           weights[T]
	shape             shape
	now, next, energy gpu.Slice[T]
	fetched           []T
}

func newCardGrid[T Real](run *backend.Run, s Scheme, shape shape) (*cardGrid[T], error) {
	card, cells := run.Card(), s.N*s.N
	if err := card.CheckMemory(s.describe(), uint64(5*cells*sizeOf[T]())); err != nil {
		return nil, err
	}
	return &cardGrid[T]{
		card: card, n: s.N, weights: weightsOf[T](s), shape: shape,
		now: gpu.Make[T](card, 2*cells), next: gpu.Make[T](card, 2*cells), energy: gpu.Make[T](card, cells),
	}, card.Err()
}

func (g *cardGrid[T]) values() []T {
	g.now.Download(g.fetched)
	return g.fetched
}

func (g *cardGrid[T]) advance(steps int64) {
	kernel, w := "schroedinger_"+precisionOf[T](), g.weights
	across, down := ceilDiv(g.n, g.shape.across), ceilDiv(g.n, g.shape.down*threadRows)
	for range steps {
		g.card.Launch(kernel, across*down, g.shape.across*g.shape.down,
			g.now.Arg(), g.energy.Arg(), g.next.Arg(),
			int64(g.n), int64(bits.TrailingZeros(uint(g.shape.across))), int64(across),
			gpu.Float(float64(w.curvature)), gpu.Float(float64(w.step)), gpu.Float(float64(w.floor)))
		g.now, g.next = g.next, g.now
	}
	g.card.Wait()
}
