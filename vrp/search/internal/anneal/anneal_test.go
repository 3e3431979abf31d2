package anneal

import (
	"testing"
	"time"
)

func TestACardsStintFollowsItsRounds(t *testing.T) {
	for _, c := range []struct {
		round time.Duration
		want  int64
	}{{round: 0, want: deviceStint}, {round: longestStint / 5, want: 5}, {round: 10 * longestStint, want: 1}} {
		for _, stint := range []int64{1, deviceStint} {
			for range 6 {
				stint = nextDeviceStint(stint, time.Duration(stint)*c.round)
			}
			if stint != c.want {
				t.Errorf("rounds of %v: %d in a stint, want %d", c.round, stint, c.want)
			}
		}
	}
}
