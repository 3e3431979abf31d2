package anneal

import (
	"testing"
	"time"
)

func TestTheClockIsReadSoonerWhereRoundsAreSlow(t *testing.T) {
	for _, c := range []struct {
		onCard bool
		round  time.Duration
		want   int64
	}{
		{onCard: true, want: roundsOnCard}, {onCard: true, round: longestWait / 5, want: 5},
		{want: proposalsInStint}, {round: longestWait / 5, want: 5}, {round: 10 * longestWait, want: 1},
	} {
		p := newPace(1, 1, c.onCard)
		for _, p.wait = range []int64{1, p.most} {
			for range 9 {
				p.wait = p.nextWait(time.Duration(p.wait) * c.round)
			}
			if p.wait != c.want {
				t.Errorf("rounds of %v: %d between readings, want %d", c.round, p.wait, c.want)
			}
		}
	}
}
