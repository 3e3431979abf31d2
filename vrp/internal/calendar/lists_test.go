package calendar

import (
	"fmt"
	"strings"
	"testing"

	"geotour/vrp"
)

// openingsInAWeek spells them in hours from Monday's midnight.
func openingsInAWeek(text string) (string, error) {
	spans, err := Unstated.ParseWindows(text)
	if err != nil {
		return "", err
	}
	axis, _, err := NewAxis(spans, 0)
	if err != nil {
		return "", err
	}
	openings, err := axis.Openings(spans, vrp.Window{Closes: week*DaySteps - 1})
	var hours []string
	for _, w := range openings {
		hours = append(hours, fmt.Sprint(InMinutes(w.Opens)/60, "-", InMinutes(w.Closes)/60))
	}
	return strings.Join(hours, " "), err
}

func TestListsOfWindowsAsPeopleWriteThem(t *testing.T) {
	for want, texts := range map[string][]string{
		"8-12 32-36":         {"Mon-Tue 08:00-12:00", "Mo,Tu 8:00-12:00", "monday to tuesday: 8am-12pm", "08:00-12:00; Wed-Sun closed"},
		"8-12 14-17 129-131": {"Mon 08:00-12:00, 14:00-17:00; Sat 09:00-11:00", "Sat 9:00-11:00 | Mon 14:00-17:00 and 8:00-12:00;"},
		"0-24 144-168":       {"Sun-Mon", "Sun, Mon 24h"},
		"118-126":            {"Fri 22:00-06:00"},
		"1-4 10-11":          {"60-180; 120-240, 600-660"},
		"8-12 38-41":         {"31.3.2026, 8:00 to 12:00; 2026-04-01 14:00-17:00"},
	} {
		for _, text := range texts {
			if got, err := openingsInAWeek(text); got != want || err != nil {
				t.Errorf("%q: got %q and %v, want %q", text, got, err, want)
			}
		}
	}
	for text, want := range map[string]string{
		"08:00-12:00, 14:00": "no span", "Mon 480-720": "clock times", "Sun off": "no span", "morning": "no span",
		"08:00-12:00 14:00-17:00": "put a ;", "03/04/2026; 05/04/2026": "ambiguous",
	} {
		if _, err := openingsInAWeek(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
