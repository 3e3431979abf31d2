package anneal

import (
	"cmp"
	"slices"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp"
)

// In each of so many epochs of an annealing, one in chainsPerLoser is replaced.
const epochs, chainsPerLoser = 16, 4

// selection ranks the chains by their scores over an epoch, as that of one moment is mostly chance.
type selection struct {
	epoch   int
	looks   float64
	latest  []vrp.Score
	costs   []float64 // summed over the looks, with the fines
	longest []float64
}

func newSelection(chains int) *selection {
	return &selection{
		latest: make([]vrp.Score, chains), costs: make([]float64, chains), longest: make([]float64, chains),
	}
}

// selectChains gives the worst chains the plans of the best, whenever an epoch is over.
func (a *Annealer) selectChains(s *selection, share float64) {
	s.looks++
	for k, chain := range a.Chains {
		s.latest[k], _ = chain.Scores()
		s.costs[k] += float64(s.latest[k].Cost)
		s.longest[k] += float64(s.latest[k].Longest)
		if a.fines != nil {
			s.costs[k] += a.fines[k].total()
		}
	}
	epoch := int(share * epochs)
	if epoch == s.epoch || share >= 1 {
		return
	}
	ranked := s.ranked()
	for k := range max(len(ranked)/chainsPerLoser, 1) {
		a.copyChain(ranked[k], ranked[len(ranked)-1-k])
	}
	*s = *newSelection(len(a.Chains))
	s.epoch = epoch
}

// ranked returns the chains, the best first.
func (s *selection) ranked() []int {
	chains, means := make([]int, len(s.latest)), slices.Clone(s.latest)
	for k := range chains {
		chains[k] = k
		means[k].Cost, means[k].Longest = geo.Cost(s.costs[k]/s.looks), geo.Cost(s.longest[k]/s.looks)
	}
	slices.SortStableFunc(chains, func(a, b int) int {
		if means[a].Beats(means[b]) {
			return -1
		}
		if means[b].Beats(means[a]) {
			return 1
		}
		return cmp.Compare(a, b)
	})
	return chains
}

func (a *Annealer) copyChain(from, to int) {
	a.keepBestOf(a.Chains[to])
	a.Chains[to].Begin(a.Chains[from].Routes(), a.fines != nil)
	if a.fines != nil {
		a.fines[to].follow(a.fines[from])
	}
}

// HostChain is a chain that plays its own rounds.
type HostChain interface {
	Chain
	Play(r *Round)
}

// OnHost returns so many chains that share the run's threads and a batch. Each is made for the run of its crew.
func OnHost(run *backend.Run, count, batch int, newChain func(crew *backend.Run) HostChain) Engine {
	e := Engine{Batch: batch}
	var chains []HostChain
	for _, crew := range run.Crews(count) {
		chain := newChain(crew)
		chains, e.Chains = append(chains, chain), append(e.Chains, chain)
	}
	e.Play = func(first Round, rounds int64) {
		run.For(count, 1, func(_, k, _ int) {
			for r := first.InChain(int64(k)); r.Number < first.Number+rounds; r.Number++ {
				chains[k].Play(&r)
			}
		})
	}
	return e
}
