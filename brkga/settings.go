package brkga

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"geotour/backend"
	"geotour/internal/fault"
)

// Settings steer a run. A zero field means its default. Messages name a field as the option of geotour.h.
type Settings struct {
	Population  int     // individuals in each population; 10 for each key, from 100 to 1,000
	Elite       float64 // share that lives on unchanged; 0.2
	Mutants     float64 // share that is drawn anew; 0.15
	Inheritance float64 // chance that a child has a key from its elite parent; 0.7
	// Distinct counts a newcomer with the very cost of an elite individual as infinitely bad. That keeps
	// copies out of the elite where the decoder improves keys, and harms where many solutions share a cost.
	Distinct bool
	Seed     uint64

	Populations int // 1
	Exchange    int // generations after which each population sends its best to the next, in a ring; 50
	Migrants    int // how many it sends; 2, or all the elite if that is smaller

	// The first of these ends the run. With none of the first three, there are 1,000 generations.
	Generations int64
	Stall       int64 // generations without a better cost
	Deadline    time.Time
	Target      *float64 // a cost that is good enough

	Backend backend.Kind
	Threads int
	// Cards names the card of each worker that gpu spreads the populations over, from 0; all cards, once each.
	Cards []int

	// These are called on the caller's goroutine, if not nil. On a card, statistics come in bursts.
	Observe  func(Statistics)
	Progress func(backend.Progress)
}

const (
	individualsPerKey, smallestUsualPopulation, largestUsualPopulation = 10, 100, 1000
	usualElite, usualMutants, usualInheritance                         = 0.2, 0.15, 0.7
	usualExchange, usualMigrants, usualGenerations                     = 50, 2, 1000

	mostPopulations = 4096
	mostIndividuals = 1 << 30
	mostKeys        = 1 << 24
	mostScratch     = 1 << 30
)

func (s Settings) withStop() Settings {
	if s.Generations == 0 && s.Stall == 0 && s.Deadline.IsZero() {
		s.Generations = usualGenerations
	}
	return s
}

// Check reports settings that cannot work for individuals of so many keys.
func (s Settings) Check(keys int) error {
	_, err := s.shape(keys)
	return err
}

// shape is what a generation looks like. A population's slots hold the elite in their order, then the
// children, then the mutants.
type shape struct {
	keys, populations    int
	size, elite, mutants int
	exchange, migrants   int
	inheritance          uint32 // in 65,536ths
	maximise, distinct   bool
	seed                 uint64
}

func (sh *shape) individuals() int { return sh.populations * sh.size }

// survivors returns the slots that a generation takes over without decoding them.
func (sh *shape) survivors(generation int64) int {
	if generation == 0 {
		return 0
	}
	return sh.elite
}

// bytes is the memory for two generations and their ranking.
func (sh *shape) bytes() uint64 { return 2 * uint64(sh.individuals()) * uint64(4*sh.keys+8+16) }

func (sh *shape) String() string {
	return fmt.Sprintf("a population of %d with %d keys each", sh.individuals(), sh.keys)
}

func newShape(p Problem, s Settings) (shape, error) {
	sh, err := s.shape(p.Keys)
	if err != nil {
		return sh, err
	}
	sh.maximise = p.Maximise
	return sh, cmp.Or(p.checkDecoders(), p.checkKnown(sh.individuals()))
}

func (s Settings) shape(keys int) (shape, error) {
	if err := s.checkEach(keys); err != nil {
		return shape{}, err
	}
	usualSize := min(max(individualsPerKey*keys, smallestUsualPopulation), largestUsualPopulation)
	sh := shape{
		keys: keys, populations: cmp.Or(s.Populations, 1), size: cmp.Or(s.Population, usualSize),
		exchange: cmp.Or(s.Exchange, usualExchange), distinct: s.Distinct, seed: s.Seed,
		inheritance: uint32(min(max(math.Round(cmp.Or(s.Inheritance, usualInheritance)*(1<<16)), 1), 1<<16-1)),
	}
	if sh.size > mostIndividuals/sh.populations {
		return sh, fault.TooLarge("option population: %d times %d individuals are too many for memory; the limit is %d",
			sh.populations, sh.size, mostIndividuals)
	}
	elite, mutants := cmp.Or(s.Elite, usualElite), cmp.Or(s.Mutants, usualMutants)
	sh.elite, sh.mutants = max(int(math.Round(elite*float64(sh.size))), 1), int(math.Round(mutants*float64(sh.size)))
	children := sh.size - sh.elite - sh.mutants
	if elite+mutants >= 1 || children < 1 {
		return sh, fault.Input("options elite and mutants: shares of %g and %g leave no room for children in a "+
			"population of %d", elite, mutants, sh.size)
	}
	sh.migrants = cmp.Or(s.Migrants, min(usualMigrants, sh.elite, children))
	if sh.migrants > min(sh.elite, children) {
		return sh, fault.Input("option migrants: %d are more than the %d elite individuals that leave, or the %d "+
			"children that they replace", sh.migrants, sh.elite, children)
	}
	return sh, nil
}

func (s Settings) checkEach(keys int) error {
	for _, count := range []struct {
		name  string
		value int64
	}{
		{"population", int64(s.Population)}, {"populations", int64(s.Populations)}, {"exchange", int64(s.Exchange)},
		{"migrants", int64(s.Migrants)}, {"iterations", s.Generations}, {"stall", s.Stall},
		{"threads", int64(s.Threads)},
	} {
		if count.value < 0 {
			return fault.Input("option %s: %d is negative", count.name, count.value)
		}
	}
	for k, share := range []float64{s.Elite, s.Mutants, s.Inheritance} {
		if !(share >= 0 && share < 1) {
			return fault.Input("option %s: %g is not a share between 0 and 1, such as 0.25",
				[]string{"elite", "mutants", "inheritance"}[k], share)
		}
	}
	switch {
	case keys < 1:
		return fault.Input("option keys: an individual needs one key at least")
	case keys > mostKeys:
		return fault.TooLarge("option keys: %d is over the limit of %d", keys, mostKeys)
	case s.Populations > mostPopulations:
		return fault.TooLarge("option populations: %d is over the limit of %d", s.Populations, mostPopulations)
	case s.Target != nil && math.IsNaN(*s.Target):
		return fault.Input("option target-cost: NaN is no cost")
	}
	return nil
}

func (p Problem) checkDecoders() error {
	switch k := p.Kernel; {
	case k == nil && p.Decode == nil:
		return fault.Input("there is no decoder")
	case k == nil:
	case !strings.Contains(k.PTX, ".version") || strings.ContainsRune(k.PTX, 0):
		return fault.Input("the CUDA decoder is not PTX text; compile it with nvcc -ptx")
	case k.Scratch < 0 || k.Scratch > mostScratch:
		return fault.Input("the CUDA decoder's scratch of %d bytes is not from 0 to %d", k.Scratch, mostScratch)
	}
	return nil
}

func (p Problem) checkKnown(capacity int) error {
	if len(p.Known) > capacity {
		return fault.Input("there are %d known solutions, and only %d individuals", len(p.Known), capacity)
	}
	for row, keys := range p.Known {
		if len(keys) != p.Keys {
			return fault.Input("known solution %d has %d keys, and an individual %d", row+1, len(keys), p.Keys)
		}
		for k, key := range keys {
			if !(key >= 0 && key < 1) {
				return fault.Input("known solution %d: key %d is %g, and has to be from 0 up to, but without, 1",
					row+1, k+1, key)
			}
		}
	}
	return nil
}
