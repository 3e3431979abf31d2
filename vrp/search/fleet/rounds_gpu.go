package fleet

import "geotour/backend"

func newCardRounds(run *backend.Run, p *plan, batch int) (rounds, error) {
	return newHostRounds(run, p, batch), nil
}
