package neighbours

import (
	"geotour/geo"
	"geotour/internal/geodesy"
	"geotour/internal/kd"
)

// AmongFew returns for each of some places the k nearest of them, ranked by chord. It stays on the caller's thread.
func AmongFew(space *geodesy.Estimate, places []int32, k int) []int32 {
	entries := make([]kd.Entry, len(places))
	for at, place := range places {
		entries[at] = kd.Entry{At: [3]float64(space.Places[place][:3]), Place: int32(at)}
	}
	q := query{tree: kd.New(entries, serially)}
	lists := make([]int32, len(places)*k)
	for self, entry := range entries {
		q.fill(int32(self), Shape{Nearest: k}, lists[int(entry.Place)*k:])
	}
	for at, other := range lists {
		if other != None {
			lists[at] = places[other]
		}
	}
	return lists
}

// AmongFewByCost is AmongFew by any cost.
func AmongFewByCost(places []int32, k int, cost func(from, to int32) geo.Cost) []int32 {
	lists := make([]int32, 0, len(places)*k)
	var best shortlist
	for self, from := range places {
		best.reset(k)
		for other, to := range places {
			r := rank{far: float64(cost(from, to)), tie: tieOf(int32(other - self))}
			if other != self && best.wants(r) {
				best.add(r)
			}
		}
		for _, r := range best.ranks[:best.size] {
			lists = append(lists, places[self+int(r.offset())])
		}
		for range k - best.size {
			lists = append(lists, None)
		}
	}
	return lists
}

func serially(n int, body func(k int)) {
	for k := range n {
		body(k)
	}
}
