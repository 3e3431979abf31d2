package option

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"geotour/internal/fault"
)

func TestBadFlagsAreNamed(t *testing.T) {
	for flags, want := range map[string]string{
		"--metric flat":  `option metric: "flat" is none of wgs84, sphere, plane`,
		"--capacity -1":  "option capacity",
		"--max_stops":    "option max-stops needs a value",
		"--colour=red":   `there is no option "colour"`,
		"--help":         `there is no option "help"`,
		"dense":          `"dense" is no option; options begin with --`,
		"--dense true":   `"true" is no option`,
		"-seed 1":        `"-seed" is no option`,
		"---seed 1":      "---seed",
		"--backends x,y": "option backends",
		"--pair A":       "option pair",
	} {
		if err := new(Options).SetFlags(flags); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", flags, err, want)
		}
	}
}

func TestFlagsAddUpAndAnEmptyValueRestoresTheDefault(t *testing.T) {
	got := Options{Form: Square, Open: true}
	err := got.SetFlags(`--Max_Stops=3 --dense --open=false --form= --seed 0 --ignore a,b --ignore '"c,d",a' --depot --x`)
	want := Options{MaxStops: 3, Dense: true, Seed: new(int64(0)), Depot: "--x"}
	want.Ignore = []string{"a", "b", "c,d"}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v", got, err)
	}
	if checked, err := got.Checked(); err != nil || !reflect.DeepEqual(*checked, want) {
		t.Errorf("checked, they are %+v, with %v", checked, err)
	}
}

func TestARowMayNameItsOwnGroup(t *testing.T) {
	want := map[string]Group{"profile": onRoads, "avoid": onTravel, "speed": onTimes, "balance": onVehicles}
	for _, option := range Table() {
		if group, isListed := want[option.Name]; option.Group == "" || isListed && option.Group != group {
			t.Errorf("%s is in the group %q", option.Name, option.Group)
		}
	}
}
