package source

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestEachSecondSurvivesAsAFractionOfADay(t *testing.T) {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	rapid.Check(t, func(t *rapid.T) {
		seconds := rapid.Int64Range(firstDate*secondsInDay, 80_000*secondsInDay).Draw(t, "seconds")
		want := strings.TrimSuffix(epoch.Add(time.Duration(seconds)*time.Second).Format(time.DateTime), ":00")
		if got := parseCellFormat("yyyy-mm-dd hh:mm").spell(fmt.Sprintf("%.15g", float64(seconds)/secondsInDay)); got != want {
			t.Fatalf("got %s; want %s", got, want)
		}
	})
}
