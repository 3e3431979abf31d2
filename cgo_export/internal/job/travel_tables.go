package job

import (
	"geotour/vrp/result"
)

func snapsTable(snaps []result.Snap) *Table {
	return &Table{
		Rows: len(snaps),
		integers: integers{
			"row":       func(k int) int { return snaps[k].Row },
			"is_target": func(k int) int { return oneIf(snaps[k].IsTarget) },
			"on_road":   func(k int) int { return oneIf(snaps[k].OnRoad) },
		},
		numbers: numbers{
			"distance": func(k int) float64 { return snaps[k].Distance },
			"x":        func(k int) float64 { return snaps[k].Point[0] },
			"y":        func(k int) float64 { return snaps[k].Point[1] },
		},
		texts: words{"id": func(k int) string { return snaps[k].ID }},
	}
}

func unreachableTable(places []result.CutOff) *Table {
	return &Table{
		Rows: len(places),
		integers: integers{
			"row":       func(k int) int { return places[k].Row },
			"is_target": func(k int) int { return oneIf(places[k].IsTarget) },
		},
		texts: words{"id": func(k int) string { return places[k].ID }, "reason": func(k int) string { return places[k].Reason }},
	}
}
