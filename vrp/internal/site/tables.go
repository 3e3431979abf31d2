package site

import (
	"unsafe"

	"geotour/geo"
	"geotour/vrp"
)

// Tables are the hops of one kind of vehicle: the first three as in Places, the others as in vrp.Hops. A landing has a
// Way only beside Times.
type Tables struct {
	Table, Times, Halts, LastLandings *geo.Table
	Landings                          []vrp.Landing
}

// Bytes returns the memory that they take.
func (t *Tables) Bytes() uint64 {
	bytes := len(t.Landings) * int(unsafe.Sizeof(vrp.Landing{}))
	for _, table := range []*geo.Table{t.Table, t.Times, t.Halts, t.LastLandings} {
		if table != nil {
			bytes += len(table.Cells()) * int(unsafe.Sizeof(geo.Cost(0)))
		}
	}
	return uint64(bytes)
}

// takeTables gives the places a part of each table of others. What those share, they share too.
func (p *Places) takeTables(from *Places, partOf func(*geo.Table) *geo.Table) {
	parts, ofKinds := map[*geo.Table]*geo.Table{nil: nil}, map[*Tables]*Tables{}
	part := func(table *geo.Table) *geo.Table {
		if _, isKnown := parts[table]; !isKnown {
			parts[table] = partOf(table)
		}
		return parts[table]
	}
	p.Table, p.Times, p.Halts, p.OfKinds = part(from.Table), part(from.Times), part(from.Halts), nil
	for _, t := range from.OfKinds {
		if ofKinds[t] == nil {
			ofKinds[t] = &Tables{
				Table: part(t.Table), Times: part(t.Times), Halts: part(t.Halts), LastLandings: part(t.LastLandings),
				Landings: t.Landings,
			}
		}
		p.OfKinds = append(p.OfKinds, ofKinds[t])
	}
}
