package anneal

import (
	"time"

	"geotour/internal/integers"
)

// pace says after how many rounds things are done. All that shapes the plan is the same on every back end.
type pace struct {
	batch int64 // of one chain
	stint int64 // rounds at one temperature
	look  int64 // rounds until the chains are steered
	step  int64 // rounds that are played at once

	onCard    bool
	due, wait int64 // the round at which the clock is read, and how many lie between two readings
	read      time.Time
}

func (a *Annealer) newPace(batch int) *pace {
	chains := len(a.Chains)
	p := &pace{batch: int64(max(batch/chains, 1)), onCard: a.run.Card() != nil, read: time.Now()}
	p.stint = max(proposalsInStint*int64(min(chains, chainsInStint))/p.batch, 1)
	p.look = integers.CeilDiv(roundsInLook, p.stint) * p.stint
	p.step = p.stint
	if p.onCard {
		p.step = 1
	}
	p.wait = p.step
	return p
}

// isDue reports whether the clock is to be read before a round.
func (p *pace) isDue(round int64) bool { return round >= p.due }

// note books a reading of the clock, for which a card has ended its rounds.
func (p *pace) note() {
	if p.onCard {
		p.wait, p.read = nextDeviceStint(p.wait, time.Since(p.read)), time.Now()
	}
	p.due += p.wait
}

// nextDeviceStint returns how many rounds follow some that took so long.
func nextDeviceStint(rounds int64, took time.Duration) int64 {
	fitting := rounds * int64(longestStint) / max(int64(took), 1)
	return max(min(fitting, 2*rounds, deviceStint), 1)
}
