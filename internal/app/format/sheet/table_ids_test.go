package sheet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

const fiveOfSixLegs = "from,to,cost\nA,B,1\nA,C,2\nB,A,3\nB,C,4\nC,A,5\n"

func costsBetween(t *testing.T, ids, table, options string) (*geo.Table, *solve.Input, error) {
	t.Helper()
	in := &solve.Input{IDs: strings.Fields(ids)}
	costs, err := format.Reader{Options: filetest.Flags(options)}.ReadCosts(t.Context(), filetest.FileWith(t, "costs", table), in)
	return costs, in, err
}

func TestIDsThatLeaveNoDoubtAreMatched(t *testing.T) {
	want := []float64{0, 1, 2, 3, 0, 4, 5, 6, 0}
	for name, table := range map[string]string{
		"long in lower case":         strings.ToLower(fiveOfSixLegs + "C,B,6\n"),
		"square in lower case":       "ID,a,b,c\nA,0,1,2\nB,3,0,4\nC,5,6,0\n",
		"another place comes later":  fiveOfSixLegs + "c,B,9\nC,B,6\n",
		"another place comes first":  strings.Replace(fiveOfSixLegs, "\n", "\nc,B,9\nA,c,9\n", 1) + "C,B,6\n",
		"another place in a square":  "ID,c,A,B,C\nc,0,9,9,9\nA,9,0,1,2\nB,9,3,0,4\nC,9,5,6,0\n",
		"the ids in the middle":      "C,A,from,B\n2,0,A,1\n4,3,B,0\n0,5,C,6\n",
		"the ids at the end":         "b,c,a,ID\n1,2,0,A\n0,4,3,B\n6,0,5,C\n",
		"a corner that is also used": "A,A,B,C\nA,0,1,2\nB,3,0,4\nC,5,6,0\n",
	} {
		if costs, _, err := costsBetween(t, "A B C", table, ""); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := filetest.LengthsOf(costs); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestTheTimesOfAnotherPlaceAreNotKept(t *testing.T) {
	_, in, err := costsBetween(t, "A B", "from,to,km,minutes\na,B,9,90\nA,B,1,10\nB,A,2,20\n", "")
	if err != nil {
		t.Fatal(err)
	}
	if got := filetest.LengthsOf(in.Legend.Times); !slices.Equal(got, []float64{0, 10, 20, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestMisspeltIDsAreRefused(t *testing.T) {
	for _, c := range []struct{ ids, table, options, want string }{
		{ids: "A B C", table: fiveOfSixLegs + "c,B,6\n", want: `the id "c" where the stops have "C"`},
		{ids: "A B C", table: "from,to,cost\nA,B,1\nB,C.,1\nC,A,1\n", want: `the id "C." where the stops have "C"`},
		{ids: "007 12 13", table: "from,to,cost\n7,12,1\n12,13,1\n", want: `the id "7" where the stops have "007"`},
		{ids: "A B C", table: fiveOfSixLegs + "V,B,6\n", want: `no stop has the id "V", and the table lacks just as many legs as have such ids, the first from "C" to "B"`},
		{ids: "A B C", table: fiveOfSixLegs + "V,B,6\nX,A,1\nX,B,1\nX,C,1\n", want: `no stop has the id "V"`},
		{ids: "A B C", table: "from,to,cost\nA,B,1\nA,V,1\nB,C,1\n", options: "--both-ways", want: `no stop has the id "V"`},
		{ids: "A B C", table: "ID,A,B,V\nA,0,1,2\nB,3,0,4\nC,5,6,0\n", want: `no column for the stop "C", and one for "V"`},
		{ids: "A B C", table: "from,to,cost\nA,B,1\nA,C,1\na,B,2\nB,a,1\n", want: `the id "a" where the stops have "A"`},
	} {
		_, _, err := costsBetween(t, c.ids, c.table, c.options)
		filetest.ExpectRefusal(t, err, c.want)
	}
}

func TestNoLegOfAFullTableIsLostToATypo(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		ids := strings.Fields("home shop mill farm port")[:rapid.IntRange(3, 5).Draw(r, "stops")]
		var legs [][2]string
		for _, from := range ids {
			for _, to := range ids {
				if from != to {
					legs = append(legs, [2]string{from, to})
				}
			}
		}
		for _, at := range rapid.SliceOfN(rapid.IntRange(0, 2*len(legs)-1), 1, 2).Draw(r, "typos") {
			legs[at/2][at%2] += rapid.SampledFrom([]string{".", "e", " x"}).Draw(r, "slip")
		}
		var table strings.Builder
		fmt.Fprintln(&table, "from,to,cost")
		for _, leg := range legs {
			fmt.Fprintf(&table, "%s,%s,1\n", leg[0], leg[1])
		}
		if _, _, err := costsBetween(t, strings.Join(ids, " "), table.String(), ""); err == nil {
			r.Errorf("this is read:\n%s", &table)
		}
	})
}

func TestAListWithEachPairOnceIsAChart(t *testing.T) {
	const ids = "A B C D E F"
	var table strings.Builder
	fmt.Fprintln(&table, "from,to,cost")
	for pair := range strings.FieldsSeq("A,B C,A A,D E,A A,F B,C D,B B,E F,B C,D E,C C,F D,E F,D E,F") {
		fmt.Fprintln(&table, pair+",1")
	}
	_, _, err := costsBetween(t, ids, table.String(), "")
	filetest.ExpectRefusal(t, err, "give the option both-ways")
}
