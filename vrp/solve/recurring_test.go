package solve

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"geotour/internal/testkit"
)

// clockWindow is a clock window in whole hours, which passes midnight if it closes before it opens.
type clockWindow struct{ opens, closes int }

func (d clockWindow) isOpenAt(minute float64) bool {
	const hairsbreadth = 1e-6
	sinceOpening := math.Mod(minute-float64(60*d.opens)+24*60+hairsbreadth, 24*60)
	return sinceOpening <= float64(60*((d.closes-d.opens+24)%24))+2*hairsbreadth
}

// dailyJob has its depot at 0 on a line, along which a vehicle goes one unit an hour. All times are whole hours.
type dailyJob struct {
	at          []int
	windows     []clockWindow
	leave, back int
	longest     int
}

func drawDailyJob(t *rapid.T) (job dailyJob, in *Input, options Options) {
	job = dailyJob{at: []int{0}, windows: []clockWindow{{}}, leave: rapid.IntRange(0, 23).Draw(t, "leave"), longest: rapid.IntRange(4, 60).Draw(t, "longest")}
	job.back = job.leave + rapid.IntRange(2, 72).Draw(t, "shift")
	in = &Input{Points: []orb.Point{{0, 0}}, Columns: []Column{texts("window", "")}}
	for range rapid.IntRange(1, 4).Draw(t, "stops") {
		w := clockWindow{opens: rapid.IntRange(0, 23).Draw(t, "opens")}
		w.closes = (w.opens + rapid.IntRange(1, 10).Draw(t, "open for")) % 24
		job.at, job.windows = append(job.at, rapid.IntRange(1, 5).Draw(t, "x")), append(job.windows, w)
		in.Points = append(in.Points, orb.Point{float64(job.at[len(job.at)-1]), 0})
		in.Columns[0].Text = append(in.Columns[0].Text, fmt.Sprintf("%02d:00-%02d:00", w.opens, w.closes))
	}
	shift := fmt.Sprintf("%d:00-%d:00", job.leave, job.back)
	return job, in, Options{Metric: "plane", Speed: 1, Vehicles: 1, Iterations: 50, Shift: shift, MaxDuration: fmt.Sprint(job.longest, "h")}
}

// allows tries every hour of departure.
func (j dailyJob) allows(stops []int) bool {
	for leave := j.leave; leave < j.back; leave++ {
		now, here := leave, 0
		for _, stop := range stops {
			now, here = now+max(j.at[stop]-here, here-j.at[stop]), j.at[stop]
			for !j.windows[stop].isOpenAt(float64(60 * now)) {
				now++
			}
		}
		if now += here; now <= j.back && now-leave <= j.longest {
			return true
		}
	}
	return false
}

func TestClockWindowsRecurEachDay(t *testing.T) {
	ctx := t.Context()
	testkit.Check(t, 600, func(t *rapid.T) {
		job, in, options := drawDailyJob(t)
		r, err := Solve(ctx, in, options, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, route := range r.Routes {
			for v := range r.Visits(route) {
				if !v.IsDepot && !job.windows[v.Row].isOpenAt(v.Arrival+v.Wait) {
					t.Fatalf("row %d is served while it is closed: %s", v.Row, timetable(r))
				}
			}
			if v, err := Check(ctx, in, options, GivenPlan{Routes: [][]int{route.Stops}}); err != nil || !v.Valid || !job.allows(route.Stops) {
				t.Fatalf("%s gets the verdict %+v, %v", timetable(r), v, err)
			}
		}
		for _, left := range r.Unserved {
			if isImpossible := left.Reason[:2] == "im"; isImpossible == job.allows([]int{left.Row}) || len(r.Routes) == 0 && !isImpossible {
				t.Fatalf("row %d: %s", left.Row, left.Reason)
			}
		}
		rows := make([]int, len(job.at)-1)
		for k := range rows {
			rows[k] = k + 1
		}
		order := rapid.Permutation(rows).Draw(t, "order")
		if v, err := Check(ctx, in, options, GivenPlan{Routes: [][]int{slices.Clone(order)}}); err != nil || v.Valid != job.allows(order) {
			t.Fatalf("%v gets the verdict %+v, %v", order, v, err)
		}
	})
}

func TestStopsThatOneDayCannotHoldAreSharedAmongTheDays(t *testing.T) {
	const stops = 60
	in := &Input{Points: []orb.Point{{0, 0}}, Columns: []Column{texts("window", "")}}
	for k := range stops {
		in.Points = append(in.Points, orb.Point{float64(k%8) - 3.5, float64(k/8) - 3.5})
		in.Columns[0].Text = append(in.Columns[0].Text, "08:00-16:00")
	}
	// A day has room for 16 stops of half an hour.
	r := solved(t, in, "--metric plane --speed 600 --service 30 --vehicles 1 --shift 07:00-18:00+3 --iterations 2000")
	if len(r.Unserved) > 0 || r.Routes[0].Return < 3*24*60 {
		t.Errorf("%d stops are unserved, and the route ends at minute %v", len(r.Unserved), r.Routes[0].Return)
	}
}
