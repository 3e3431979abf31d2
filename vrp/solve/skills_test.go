package solve

import (
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
)

// The depot is at 0, and the stops lie at 1, 2 and 3 on a line.
func skilledJob() *Input {
	return &Input{
		IDs: []string{"home", "a", "b", "c"}, Points: []orb.Point{{0, 0}, {1, 0}, {2, 0}, {3, 0}},
		Columns: []Column{{Name: "Skills", Text: []string{"", "Cold", "crane; cold", "night"}}},
		Fleet: &Input{Columns: []Column{
			{Name: "name", Text: []string{"van", "truck"}}, {Name: "skills", Text: []string{"", "cold|CRANE"}},
		}},
	}
}

func TestAVehicleNeedsAllSkillsOfAStop(t *testing.T) {
	r := solved(t, skilledJob(), "--metric plane")
	if len(r.Routes) != 1 || r.Routes[0].Name != "truck" || r.Cost != 4 || !strings.Contains(r.Unserved[0].Reason, `the skill "night"`) {
		t.Errorf("got %+v", r)
	}
	// The option fills the van's blank: 4 for the truck, and 6 for the van.
	if r = solved(t, skilledJob(), "--metric plane --skills night"); r.Cost != 10 || len(r.Unserved) > 0 {
		t.Errorf("got %+v", r)
	}
}

func TestCheckNamesAMissingSkill(t *testing.T) {
	verdict, err := Check(t.Context(), skilledJob(), Options{}, GivenPlan{Routes: [][]int{{1}, {2}}})
	want := `route 1 has stops that do not suit its vehicle: "a" (it needs the skill "cold", which the vehicle lacks)`
	if err != nil || !slices.Equal(verdict.Broken, []string{want}) {
		t.Errorf("got %v and %+v", err, verdict)
	}
}

func TestSkillsThatNoVehicleCanHaveAreRefused(t *testing.T) {
	in := skilledJob()
	in.Fleet = nil
	if _, err := Solve(t.Context(), in, Options{}, nil); err == nil || !strings.Contains(err.Error(), `column "Skills" asks for skills`) {
		t.Errorf("got %v", err)
	}
}
