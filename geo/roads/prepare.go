package roads

import (
	"cmp"
	"slices"
	"time"

	"geotour/backend"
	"geotour/geo"
	"geotour/geo/roads/internal/hierarchy"
)

// Network is roads that are prepared for one vehicle and one strategy, and for any stops.
type Network struct {
	*network
	index *index
	parts
	graph
	calls
	hierarchy hierarchy.Hierarchy

	// Reading is how long a Layer's Source has read its file.
	Reading time.Duration

	fastest bool
	// isPlain says that each junction is one node, and nothing has a toll.
	isPlain bool
}

// Warnings tell what was doubtful in the roads.
func (n *Network) Warnings() []string { return n.warnings }

// Prepare joins the lines for the options' vehicle, and prepares about so many searches on the host. The network keeps
// nothing of the layer.
func (l *Layer) Prepare(run *backend.Run, options Options, searches int) (*Network, error) {
	options.Metric = cmp.Or(options.Metric, geo.WGS84)
	if err := options.check(); err != nil {
		return nil, err
	}
	if l.Source != nil {
		return l.Source(run, options, searches)
	}
	run.Stage("road network", run.Host())
	run.Report(0)
	l, err := l.For(options.Vehicle)
	if err != nil {
		return nil, err
	}
	b, err := newBuilder(run, l, options)
	if err != nil {
		return nil, err
	}
	n := &Network{network: b.network, fastest: options.Fastest}
	if n.index, err = b.finish(options.Tolerance); err != nil {
		return nil, err
	}
	n.arms, n.parts = n.listArms(), n.findParts(run)
	restricted := b.placeRestrictions(l.Restrictions, &n.arms)
	edges, err := n.makeGraph(run, restricted, l.TurnSeconds)
	if err != nil {
		return nil, err
	}
	n.isPlain = l.TurnSeconds == 0 && restricted.histories == nil && !n.hasLevels &&
		!slices.ContainsFunc(n.links, func(l link) bool { return l.waits != [2]int32{} })
	if restricted.histories != nil {
		n.planCalls(restricted, n.findTraps(run, edges))
	}
	run.Stage("road hierarchy", run.Host())
	h, err := hierarchy.New(run, len(n.turns.starts)-1, edges, searches)
	if err != nil {
		return nil, err
	}
	n.hierarchy = *h
	return n, nil
}

// costMask returns the bits of a weight's First that are no entries.
func (n *Network) costMask() int64 {
	if n.hasLevels {
		return entryWeight - 1
	}
	return -1
}
