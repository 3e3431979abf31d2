package timetable

import (
	"math"
	"slices"
	"testing"

	"geotour/geo"
)

// Times are minutes.
const hour = 60

// planner has a shift from 8:00 to 18:00 on so many days, and a route of such legs. No stop takes time.
func planner(days int, drives ...Time) *Planner {
	p := &Planner{Rota: Rota{MaxStops: math.MaxInt32, MaxLength: 1 << 62, MaxDuration: 1 << 62}}
	for day := range Time(days) {
		p.Shifts = append(p.Shifts, Window{Opens: (24*day + 8) * hour, Closes: (24*day + 18) * hour})
	}
	for _, drive := range drives {
		p.Calls = append(p.Calls, Call{
			Drive: drive, Length: geo.Cost(drive), Windows: []Window{{Opens: -Forever, Closes: Forever}},
			Pickup: None, Release: -Forever,
		})
	}
	return p
}

func (p *Planner) count() *Planner {
	p.Count, p.ShiftCount = int32(len(p.Calls)), int32(len(p.Shifts))
	p.BreakCount, p.LimitCount = int32(len(p.Breaks)), int32(len(p.Limits))
	for k := range p.Calls {
		p.Calls[k].WindowCount = int32(len(p.Calls[k].Windows))
	}
	return p
}

func expect(t *testing.T, p *Planner, duty, end Time, pauses ...Pause) *Table {
	t.Helper()
	if holds := p.count().Plan(); !holds || p.Duty != duty || p.End != end {
		t.Errorf("holds: %t, with a duty of %d until %d; want %d until %d", holds, p.Duty, p.End, duty, end)
	}
	times := p.Times(true)
	if !slices.Equal(times.Pauses, pauses) {
		t.Errorf("got the pauses %+v, want %+v", times.Pauses, pauses)
	}
	return times
}

func between(opens, closes Time) Window { return Window{Opens: opens * hour, Closes: closes * hour} }

// Leaving at 8:00 meets the first stop's early window, and waits from 10:00 to 15:00 at the second. Leaving at 13:00
// meets its late one, and waits for nothing.
func TestALaterWindowSavesWaitingThatCounts(t *testing.T) {
	p := planner(1, hour, hour, hour)
	p.Calls[0].Windows, p.Calls[1].Windows = []Window{between(9, 9), between(14, 16)}, []Window{between(15, 17)}
	expect(t, p, 8*hour, 16*hour)
	p.TimeCounts = true
	expect(t, p, 3*hour, 16*hour)
}

// The second trip's load is there at 12:00, and the first trip and the reload take 2:30. So the van leaves at 9:30.
func TestATripWaitsForItsRelease(t *testing.T) {
	p := planner(1, hour, hour, hour, hour)
	p.Reloads, p.Calls[1].IsReload, p.Calls[1].Service, p.Calls[2].Release = 1, true, 30, 12*hour
	if times := expect(t, p, 4*hour+30, 14*hour); times.Depart[0] != 9*hour+30 {
		t.Errorf("it leaves at %d", times.Depart[0])
	}
}

// The first stop pins the day to 8:00. The delivery opens at 14:00 and the ride may take 2 hours, so the pickup is at
// 12:00.
func TestAPickupIsHeldBackForItsRide(t *testing.T) {
	p := planner(1, hour, hour, hour, hour)
	p.Calls[0].Windows, p.Calls[2].Windows = []Window{between(9, 9)}, []Window{between(14, 15)}
	p.Calls[2].Pickup, p.Calls[2].MaxRide = 1, 2*hour
	if times := expect(t, p, 7*hour, 15*hour); times.Begin[1] != 12*hour {
		t.Errorf("the pickup is at %d", times.Begin[1])
	}
	if p.Calls[2].MaxRide = hour - 1; p.Plan() {
		t.Error("a ride is shorter than its leg")
	}
}

// The first leg ends at 14:00, and the second would pass 18:00. It and the third take from 8:00 to 14:00 the next day.
func TestNoLegSpansANight(t *testing.T) {
	night := Pause{Step: 2, IsNight: true, Begin: 14 * hour, End: 32 * hour}
	expect(t, planner(2, 6*hour, 5*hour, hour), 12*hour, 38*hour, night)
	if planner(3, 11*hour, hour).count().Plan() {
		t.Error("a leg is longer than the shift")
	}
}

// The stop opens at 13:00 on the last day, and a day may have 6 hours. So the 4 hours there are driven the day before.
func TestAVehicleGoesAheadToSpareTheNextDay(t *testing.T) {
	p := planner(2, 4*hour, 4*hour)
	p.Calls[0].Windows = []Window{between(37, 38)}
	expect(t, p, 8*hour, 41*hour)
	p.MaxDuration = 6 * hour
	expect(t, p, 8*hour, 41*hour, Pause{Step: 1, IsNight: true, Begin: 12 * hour, End: 37 * hour})
}

// From 8:00, the 4:30 of driving need an hour's lunch. From 12:00, when lunch could be over, they need none.
func TestADayBeginsAfterLunchIfThatIsShorter(t *testing.T) {
	p := planner(1, 3*hour, hour+30)
	p.Breaks = []Break{{Start: between(11, 12), Duration: hour}}
	expect(t, p, 5*hour+30, 13*hour+30, Pause{Step: 2, Begin: 11 * hour, End: 12 * hour})
	p.MaxDuration = 5 * hour
	expect(t, p, 4*hour+30, 16*hour+30)
}

// After 4:30 at the wheel it is 12:30, and 45 minutes then are lunch too, be that shorter or as long.
func TestOnePauseIsLunchAndTheDriversBreak(t *testing.T) {
	for _, lunch := range []Time{30, 45} {
		p := planner(1, 8*hour, hour)
		p.BreaksEnRoute, p.Limits = true, []DrivingLimit{{Driving: 4*hour + 30, Break: 45}}
		p.Breaks = []Break{{Start: between(11, 14), Duration: lunch}}
		expect(t, p, 9*hour+45, 17*hour+45, Pause{Driven: 4*hour + 30, Begin: 12*hour + 30, End: 13*hour + 15})
	}
}

// The first stop needs 15 minutes, and the last leg 45 before it. 45 at the first stop do for both.
func TestALongBreakDoesForAShortOne(t *testing.T) {
	p := planner(1, 3*hour, hour, hour)
	p.Limits = []DrivingLimit{{Driving: 4*hour + 30, Break: 45}, {Driving: 3 * hour, Break: 15}}
	expect(t, p, 5*hour+45, 13*hour+45, Pause{Step: 2, Begin: 11 * hour, End: 11*hour + 45})
}

// The vehicle waits from 11:00 to 12:00 at the second stop, and so its break costs nothing.
func TestABreakIsTakenWhileWaiting(t *testing.T) {
	p := planner(1, hour, 2*hour, hour, 2*hour)
	p.Calls[0].Windows, p.Calls[1].Windows = []Window{between(9, 9)}, []Window{between(12, 13)}
	p.Limits = []DrivingLimit{{Driving: 4*hour + 30, Break: 45}}
	expect(t, p, 7*hour, 15*hour, Pause{Step: 3, Begin: 11 * hour, End: 11*hour + 45})
}

// Going on to the second stop at once means waiting there from 10:00 to 15:00. A night before it costs nothing.
func TestANightIsCheaperThanWaiting(t *testing.T) {
	p := planner(2, hour, hour, hour)
	p.Calls[0].Windows, p.Calls[1].Windows = []Window{between(9, 9)}, []Window{between(15, 16), between(39, 40)}
	p.TimeCounts = true
	if times := p.count().Times(true); len(times.Pauses) != 1 || times.Arrive[2] != 40*hour ||
		times.Pauses[0].End-times.Pauses[0].Begin != 29*hour { // of the 32 from 8:00 to 16:00 the next day
		t.Errorf("got %+v", times)
	}
}

// Both hours have to lie between 9:00 and 11:00, and so before the first service.
func TestBreaksWhoseSpansOverlapFollowEachOther(t *testing.T) {
	p := planner(1, hour, hour)
	p.Calls[0].Service, p.Calls[0].Windows = 30, []Window{between(9, 11)}
	p.Breaks = []Break{{Start: between(9, 10), Duration: hour}, {Start: between(9, 10), Duration: hour}}
	if !p.count().Plan() || p.End != 12*hour+30 {
		t.Errorf("it ends at %d", p.End)
	}
}
