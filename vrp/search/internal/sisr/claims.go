package sisr

import "geotour/internal/lane"

// claims has the highest ticket for each stop, then for each slot, then for each vehicle.
type claims struct{ tickets []int64 }

func newClaims(p *Plan) claims { return claims{tickets: make([]int64, p.Stops+p.Slots+p.VehicleCount)} }

// claimOf returns one of the things that an accepted move needs for itself, or -1: the routes that it changes, the
// scarce vehicles that it takes, and the unserved requests that it serves. There are up to claimsOf.
func (p *Plan) claimOf(m *move, k int32) int32 {
	switch removed := k - 2*m.count; {
	case k < m.count && m.subroutes[k].changed:
		return p.Stops + m.subroutes[k].slot
	case k >= m.count && removed < 0 && m.subroutes[k-m.count].scarce:
		return p.Stops + p.Slots + m.subroutes[k-m.count].Vehicle
	case removed >= 0 && (m.wasOut&^m.isOut)>>removed&1 == 1:
		return p.LeaderOf(m.removed[removed])
	default:
		return -1
	}
}

func claimsOf(m *move) int32 { return 2*m.count + m.removedCount }

func (c *claims) claim(p *Plan, m *move) {
	for k := range lane.Each(claimsOf(m)) {
		if what := p.claimOf(m, k); what >= 0 {
			lane.Raise(&c.tickets[what], m.ticket)
		}
	}
}

func (c *claims) areWonBy(p *Plan, m *move) bool {
	lost := false
	for k := range lane.Each(claimsOf(m)) {
		what := p.claimOf(m, k)
		lost = lost || what >= 0 && c.tickets[what] != m.ticket
	}
	return !lane.Any(lost)
}
