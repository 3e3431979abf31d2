package cover

import (
	"context"
	"math"
	"slices"
	"testing"

	"geotour/geo"
	"geotour/internal/testkit"
	"geotour/vrp"
)

func TestWorkIsOwedOnlyForStopsThatGapsLeaveOut(t *testing.T) {
	const n, all = 8, owedForTable + owedForCell*8*8
	lengths := slices.Repeat([]float64{1}, n*n)
	for to := 3; to < n; to++ { // stop 2 has few legs
		lengths[2*n+to] = math.NaN()
	}
	p := &vrp.Problem{Costs: testkit.Must(geo.NewTable(context.Background(), n, lengths))}
	for _, c := range []struct {
		left []vrp.Unserved
		want int64
	}{
		{},
		{left: []vrp.Unserved{{Stop: 1, Reason: vrp.NoRoom}, {Stop: 2, Reason: vrp.TooHeavy}}},
		{left: []vrp.Unserved{{Stop: 1, Reason: vrp.NoRoom}, {Stop: 2, Reason: vrp.NoRoom}}, want: all / 2},
		{left: []vrp.Unserved{{Stop: 1, Reason: vrp.NoWay}}, want: all},
	} {
		if got := owedWork(p, &vrp.Plan{Unserved: c.left}); got != c.want {
			t.Errorf("%d is owed for %v, not %d", got, c.left, c.want)
		}
	}
}
