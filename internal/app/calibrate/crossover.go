package calibrate

import (
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo/matrix"
	"geotour/internal/fault"
	"geotour/vrp/solve"
)

const (
	// A job grows until its next size would take it past its share of the planned time that is left.
	leastJobSeconds, mostJobSeconds = 0.3, 3.0
	// A back end wins if it takes less than this share of the others' time. Closer times are noise.
	winningShare = 0.9
)

// Crossover is a job's time against its size, on random places in Europe.
type Crossover struct {
	Job   string `json:"job"`
	Sizes []Size `json:"sizes"`
	// WinsFrom has, for each back end but the first, the size from which it beat those before it at every
	// size measured, or null. Under "gpu_cold" the card is charged its start-up.
	WinsFrom map[string]*int `json:"wins_from"`
}

// Size is a job's time on each back end. Large sizes may leave cpu out.
type Size struct {
	Places  int                      `json:"places"`
	Seconds map[backend.Kind]float64 `json:"seconds"`
}

// job is work of geotour's own, at sizes that grow by a factor, which multiplies its time by about 4.
type job struct {
	name                  string
	least, factor, utmost int
	do                    func(*calibration, *solve.Input, solve.Options) error
}

var jobs = []job{
	{name: "matrix", least: 32, factor: 2, utmost: 8192, do: fillMatrix},
	{name: "savings", least: 64, factor: 4, utmost: 1 << 20, do: plan(solve.Options{Method: solve.Savings}, 0)},
	{name: "tour", least: 16, factor: 4, utmost: 1 << 16, do: plan(solve.Options{}, 0)},
	{name: "routes", least: 64, factor: 4, utmost: 1 << 16, do: plan(solve.Options{MaxStops: 20}, 10)},
}

func fillMatrix(c *calibration, in *solve.Input, options solve.Options) error {
	m, err := solve.NewMatrix(in, nil, options)
	if err != nil {
		return err
	}
	return c.on(backend.CPU, 1, func(owner *backend.Run) error {
		if err := owner.ClaimMemory("the matrix", uint64(8*in.Len()*in.Len())); err != nil {
			return err
		}
		out, err := backend.Make[float64](owner, in.Len()*in.Len())
		if err == nil {
			_, err = solve.FillMatrix(c.ctx, m, matrix.Block{Rows: in.Len()}, out, nil)
		}
		return err
	})
}

func plan(fixed solve.Options, iterationsForPlace int) func(*calibration, *solve.Input, solve.Options) error {
	return func(c *calibration, in *solve.Input, on solve.Options) error {
		options := fixed
		options.Iterations = iterationsForPlace * in.Len()
		options.Backend, options.Threads = on.Backend, on.Threads
		if _, err := solve.Solve(c.ctx, in, options, nil); err != nil {
			return err
		}
		return c.ctx.Err() // a cancelled search still gives a plan
	}
}

func (c *calibration) crossoverSteps(plannedSeconds float64) (steps []func() error) {
	if len(c.Backends) < 2 {
		return nil
	}
	for k, j := range jobs {
		steps = append(steps, func() error {
			share := (plannedSeconds - time.Since(c.began).Seconds()) / float64(len(jobs)-k)
			return c.measureJob(j, min(max(share, leastJobSeconds), mostJobSeconds))
		})
	}
	return steps
}

func (c *calibration) measureJob(j job, allowed float64) error {
	x, began := Crossover{Job: j.name, Sizes: []Size{}}, time.Now()
	kinds := c.Backends
	for places := j.least; places <= j.utmost; places *= j.factor {
		size, err := c.measureSize(j, places, kinds)
		if errors.Is(err, fault.ErrTooLarge) {
			break
		} else if err != nil {
			return err
		}
		x.Sizes = append(x.Sizes, size)
		// Once one core has clearly lost, its time is better spent on larger sizes for the other two.
		const costlyShare, clearLoss = 1.0 / 30, 1.5
		one := size.Seconds[backend.CPU]
		if len(kinds) == 3 && one > costlyShare*allowed && one > clearLoss*size.Seconds[backend.MCPU] {
			kinds = kinds[1:]
		}
		next := 0.0
		for _, kind := range kinds {
			next += 4 * size.Seconds[kind]
		}
		if time.Since(began).Seconds()+next > allowed {
			break
		}
	}
	x.judge(c.Backends, c.GPUStartSeconds)
	c.Crossovers = append(c.Crossovers, x)
	return nil
}

func (c *calibration) measureSize(j job, places int, kinds []backend.Kind) (size Size, err error) {
	random := rand.New(rand.NewPCG(1, 1))
	in := &solve.Input{Points: make([]orb.Point, places)}
	for k := range in.Points {
		in.Points[k] = orb.Point{-10 + 40*random.Float64(), 36 + 24*random.Float64()}
	}
	size = Size{Places: places, Seconds: map[backend.Kind]float64{}}
	for _, kind := range kinds {
		c.pass(backend.Progress{Stage: j.name, Backend: kind})
		size.Seconds[kind], err = quickest(func() (float64, error) {
			began := time.Now()
			err := j.do(c, in, solve.Options{Backend: kind, Threads: c.Threads})
			return time.Since(began).Seconds(), err
		})
		if err != nil {
			break
		}
	}
	return size, err
}

func (x *Crossover) judge(kinds []backend.Kind, gpuStart float64) {
	winsFrom := func(k int, extra float64) (from *int) {
		for _, size := range x.Sizes {
			others := math.Inf(1)
			for _, other := range kinds[:k] {
				if seconds, ran := size.Seconds[other]; ran {
					others = min(others, seconds)
				}
			}
			if size.Seconds[kinds[k]]+extra >= winningShare*others {
				from = nil
			} else if from == nil {
				from = &size.Places
			}
		}
		return from
	}
	x.WinsFrom = map[string]*int{}
	for k := 1; k < len(kinds); k++ {
		x.WinsFrom[string(kinds[k])] = winsFrom(k, 0)
		if kinds[k] == backend.GPU {
			x.WinsFrom["gpu_cold"] = winsFrom(k, gpuStart)
		}
	}
}
