package build

import (
	"cmp"
	"fmt"

	"geotour/geo"
	"geotour/internal/fault"
	"geotour/vrp"
	"geotour/vrp/column"
	"geotour/vrp/internal/calendar"
	"geotour/vrp/internal/say"
)

func reloadRule() rule {
	return rule{
		options: map[vrp.Features]string{vrp.Reloads: "reloads, overnight"},
		steps:   steps{onOptions: readReloadOptions, onTimes: checkReloads},
		fleetColumns: []fleetColumn{
			{heading: column.Reloads, role: "reloads", option: "reloads", read: func(v *vehicle, c cell) error {
				reloads, err := c.count(0)
				v.spec.Reloads = min(reloads, geo.MaxPlaces)
				return err
			}},
			{heading: column.ReloadTime, role: "reload time", option: "reload-time",
				read: func(v *vehicle, c cell) error {
					minutes, err := calendar.ParseDuration(c.text, c.minutes)
					v.spec.ReloadTime = calendar.InSteps(minutes)
					return err
				}},
		},
		wordings: map[vrp.Reason]wording{vrp.TooManyReloads: {broken: wordReloads}},
	}
}

func wordReloads(b breach) string {
	reloads := say.Count(b.stopsToday(), func(stop int32) bool { return stop == vrp.Reload })
	if limit := b.vehicle().Reloads; reloads > limit {
		return fmt.Sprintf("reloads %d times%s, over the limit of %d", reloads, b.onDay(), limit)
	}
	return "returns to reload, and has no stop before or after that"
}

func readReloadOptions(r *reader) error { //nolint:unparam // as any step may fail
	r.usual.spec.Reloads = int(min(*cmp.Or(r.options.Reloads, new(int64(0))), geo.MaxPlaces))
	r.usual.spec.ReloadTime = calendar.InSteps(minutesOr(r.options.ReloadTime, 0))
	return nil
}

func checkReloads(r *reader) error {
	reloads := false
	for _, v := range r.vehicles {
		reloads = reloads || v.spec.Reloads > 0
		if (v.spec.Reloads > 0 || v.spec.NightsAtDepot) && max(v.Start, v.End) == vrp.Nowhere {
			return fault.Input("%s has no depot at which to reload or to spend the night", v.label())
		}
	}
	if r.options.ReloadTime != "" && !reloads {
		return fault.Input("option reload-time needs the option reloads")
	}
	return nil
}
