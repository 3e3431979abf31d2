package solve

import (
	"strings"
	"testing"
)

func TestOnePMForTwoTimesIsAmbiguous(t *testing.T) {
	for text, ambiguous := range map[string]bool{
		"1:00-5:00pm": true, "2:30 to 4 PM": true,
		"8:00-5:00pm": false, "1:00pm-5:00pm": false, "1:00am-5:00pm": false, "01:00-5:00pm": false, "12:00-5:00pm": false, "1:00-17:00": false,
	} {
		if _, _, err := parseSpan(text); (err != nil) != ambiguous || ambiguous && !strings.Contains(err.Error(), "ambiguous") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestWindowsThatLookLikeHoursDrawAWarning(t *testing.T) {
	for window, warns := range map[string]bool{"8-12": true, "8.30-17.00": true, "8-120": false, "0:08-0:12": false} {
		r := solved(t, row5(texts("window", "", window, "", "", "")), "--metric plane --speed 60")
		if strings.Contains(strings.Join(r.Warnings, "\n"), "hours of the day") != warns {
			t.Errorf("%s: got %q", window, r.Warnings)
		}
	}
}
