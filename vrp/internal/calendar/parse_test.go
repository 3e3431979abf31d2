package calendar

import (
	"strings"
	"testing"
)

func TestOnePMForTwoTimesIsAmbiguous(t *testing.T) {
	for text, ambiguous := range map[string]bool{
		"1:00-5:00pm": true, "2:30 to 4 PM": true,
		"8:00-5:00pm": false, "1:00pm-5:00pm": false, "1:00am-5:00pm": false, "01:00-5:00pm": false, "12:00-5:00pm": false, "1:00-17:00": false,
	} {
		if _, _, err := Unstated.ParseSpan(text); (err != nil) != ambiguous || ambiguous && !strings.Contains(err.Error(), "ambiguous") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestSpellingsOfDurations(t *testing.T) {
	for _, text := range []string{"90", "1:30", "01:30:00", "1h30", "1.5 h", "1H 30min", "5400s", "PT1H30M"} {
		if got, err := ParseDuration(text, 0); got != 90 || err != nil {
			t.Errorf("%q: got %v and %v", text, got, err)
		}
	}
	for _, text := range []string{"-1", "1,5", "1:75", "2 weeks", "Inf", "NaN", "h"} {
		if got, err := ParseDuration(text, 0); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
