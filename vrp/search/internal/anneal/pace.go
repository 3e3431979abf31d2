package anneal

import (
	"time"

	"geotour/internal/integers"
)

const (
	// So many proposals of a chain are made at one temperature. They grow with the chains up to so many, so that their
	// threads wait little for each other.
	proposalsInStint, chainsInStint = 256, 8
	// The chains are steered after whole stints, of so many rounds together at least, and so many for each chain, as a
	// card idles while the host visits them.
	roundsInLook, roundsPerChain = 16, 8
	// The clock is read after a stint on the host. On a card that takes so many rounds, or roundsPerChain for each.
	roundsOnCard = 32
)

// longestWait has the clock read sooner where rounds are slow, as on long routes with timetables.
const longestWait = 100 * time.Millisecond

// pace says after how many rounds things are done. All that shapes the plan is the same on every back end.
type pace struct {
	batch int64 // of one chain
	stint int64 // rounds at one temperature
	look  int64 // rounds until the chains are steered

	// The rounds between two readings of the clock: at most, at present, and so far.
	most, wait, waited int64
	read               time.Time
}

func newPace(batch, chains int, onCard bool) pace {
	p := pace{batch: int64(max(batch/chains, 1)), wait: 1, read: time.Now()}
	p.stint = max(proposalsInStint*int64(min(chains, chainsInStint))/p.batch, 1)
	p.look = integers.CeilDiv(int64(max(roundsInLook, roundsPerChain*chains)), p.stint) * p.stint
	p.most = p.stint
	if onCard {
		p.most = int64(max(roundsOnCard, roundsPerChain*chains))
	}
	return p
}

// atOnce returns how many rounds may be played from one on, and books them.
func (p *pace) atOnce(first, most int64) int64 {
	rounds := min(p.wait-p.waited, p.stint-first%p.stint, most)
	p.waited += rounds
	return rounds
}

// isDue reports whether the clock is to be read.
func (p *pace) isDue() bool { return p.waited == p.wait }

// note books a reading of the clock, for which a card has ended its rounds.
func (p *pace) note() {
	p.wait, p.waited, p.read = p.nextWait(time.Since(p.read)), 0, time.Now()
}

// nextWait returns how many rounds follow some that took so long.
func (p *pace) nextWait(took time.Duration) int64 {
	fitting := p.wait * int64(longestWait) / max(int64(took), 1)
	return max(min(fitting, 2*p.wait, p.most), 1)
}
