package build

import (
	"cmp"
	"fmt"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/say"
	"geotour/vrp/internal/site"
)

// limits are those on a route's stops and length. A leg that cannot be travelled passes any.
type limits struct {
	ofOption float64 // the longest route
}

func limitRule() rule {
	l := &limits{}
	return rule{
		options: map[vrp.Features]string{
			vrp.MaxStops: "max-stops", vrp.MaxLength: "max-length", vrp.OwnLengths: "max-length, strategy",
			vrp.CostTable: "costs",
		},
		implies: map[vrp.Features]vrp.Features{vrp.MaxLength: vrp.OwnLengths},
		steps:   steps{onOptions: l.readOptions},
		fleetColumns: []fleetColumn{
			{heading: column.MaxStops, role: "most stops", option: "max-stops",
				read: func(v *vehicle, c cell) (err error) {
					v.spec.MaxStops, err = c.count(1)
					return err
				}},
			{heading: column.MaxLength, role: "longest route", option: "max-length", isLength: true,
				read: func(v *vehicle, c cell) (err error) {
					v.maxLength, err = c.lengthAbove(0)
					return err
				}},
		},
		state: func(s Scale, t *traits, v *vrp.Vehicle) {
			v.MaxStops = min(v.MaxStops, geo.MaxPlaces)
			v.MaxLength = site.LimitInSteps[geo.Cost](t.maxLength * s.PerLength)
		},
		finish:   l.checkStated,
		wordings: limitWordings,
	}
}

var limitWordings = map[vrp.Reason]wording{
	vrp.TooMany: {broken: func(b breach) string {
		stops := say.Count(b.stopsToday(), func(stop int32) bool { return stop != vrp.Reload })
		return fmt.Sprintf("has %d stops%s, over the limit of %d", stops, b.onDay(), b.group.spec.MaxStops)
	}},
	vrp.NoWay: {
		heading: "has legs that cannot be travelled: ",
		broken:  func(b breach) string { return b.nameAt(b.at) + " to " + b.nameAt(b.at+1) },
		obstacle: func(b breach) string {
			if len(b.stops) > 1 {
				return "there is no way from " + b.nameAt(b.at) + " to " + b.nameAt(b.at+1) + b.noWayByFields()
			}
			if b.at == 0 {
				return "there is no way to it from " + b.Places.Name(b.group.Start) + b.noWayByFields()
			}
			return "there is no way from it to " + b.Places.Name(b.group.End) + b.noWayByFields()
		},
	},
	vrp.TooFar: {
		broken: func(b breach) string {
			return fmt.Sprintf("is %s %s long%s, over the limit of %s %[2]s",
				say.Number(b.lengthToday()), b.Places.Unit, b.onDay(), say.Number(b.group.maxLength))
		},
		obstacle: func(b breach) string {
			return fmt.Sprintf("%s, %.3f %s, is over the limit of %s %[3]s",
				b.way()+b.onDay(), b.lengthToday(), b.Places.Unit, say.Number(b.group.maxLength))
		},
	},
}

func (b breach) lengthToday() float64 { return b.InUnit(b.eval.LengthOn(b.today())) }

func (l *limits) readOptions(r *reader) error {
	l.ofOption = r.options.MaxLength
	r.usual.spec.MaxStops = r.options.MaxStops
	r.usual.maxLength = cmp.Or(l.ofOption, r.places.In.Stated.MaxLength/r.places.Unit.Metres())
	return nil
}

func (l *limits) checkStated(p *Problem) error {
	for k, g := range p.Groups {
		if g.maxLength == 0 || p.Full.Fleet.Vehicles[k].MaxLength > 0 {
			continue
		}
		where := "option max-length"
		if row := g.rows[0].where; row != "" && g.maxLength != l.ofOption {
			where = "fleet: " + row + ", the longest route"
		}
		return fault.Input("%s: %g is finer than the costs, which count in steps of %g",
			where, g.maxLength, 1/p.PerLength)
	}
	return nil
}
