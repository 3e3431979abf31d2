// Package planted makes stops that a known plan serves with full trucks, for tests and benchmarks.
package planted

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// The trucks drive one unit in a minute within a square round the depot, and serve a stop for Service minutes.
const (
	Speed    = 60 // in an hour
	Service  = 10
	halfSide = 50
	horizon  = 5000
)

// Shape is that of the plan.
type Shape struct {
	Trucks, StopsEach int
	Load              int     // of each truck; over StopsEach
	Window            float64 // the minutes that a stop is open, round its arrival
}

// Stops has the depot first.
type Stops struct {
	Points                 []orb.Point
	Demands, Opens, Closes []float64
}

// Stops draws each truck's stops anywhere in the square, and cuts its load into their demands at random.
func (s Shape) Stops(seed uint64) Stops {
	r := rand.New(rand.NewPCG(seed, 0))
	all := Stops{Points: []orb.Point{{}}, Demands: []float64{0}, Opens: []float64{0}, Closes: []float64{horizon}}
	for range s.Trucks {
		cuts := r.Perm(s.Load - 1)[:s.StopsEach-1]
		cuts = append(cuts, -1, s.Load-1)
		slices.Sort(cuts)
		last, now := orb.Point{}, 0.0
		for k := range s.StopsEach {
			at := orb.Point{float64(r.IntN(2*halfSide) - halfSide), float64(r.IntN(2*halfSide) - halfSide)}
			now += planar.Distance(last, at)
			opens := max(math.Floor(now-r.Float64()*max(s.Window-2, 0)), 0)
			all.Points, all.Demands = append(all.Points, at), append(all.Demands, float64(cuts[k+1]-cuts[k]))
			all.Opens, all.Closes = append(all.Opens, opens), append(all.Closes, opens+s.Window)
			last, now = at, now+Service
		}
	}
	return all
}
