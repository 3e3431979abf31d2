package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"geotour/backend"
	"geotour/branch"
	"geotour/internal/testkit"
)

func Example() {
	if err := command([]string{"-cost", "3500", "-weight", "3800"}, os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Unordered output:
	// value 134, cost 3090, weight 3760: frame carbon, motors four large, battery 16 Ah, camera compact, positioning RTK, radio 15 km
	// value 134, cost 3010, weight 3680: frame carbon, motors six small, battery 16 Ah, camera compact, positioning RTK, radio 15 km
	// value 134, cost 2910, weight 3760: frame carbon, motors six small, battery 16 Ah, camera compact, positioning RTK, radio mobile network
}

func solveOn(t rapid.TB, kind backend.Kind, s system, tolerance int64) branch.Result[design] {
	run := testkit.Start(kind)
	defer run.Close()
	result, err := bestDesigns(run, s, tolerance)
	if err != nil || result.Ending != branch.Proven {
		t.Fatalf("ending %d, error %v", result.Ending, err)
	}
	return result
}

// enumerate returns every design that keeps the limits.
func enumerate(s system, choice design, sum figures) (all []branch.Solution[design]) {
	if len(choice) == len(s.components) {
		if s.allows(sum) {
			all = append(all, branch.Solution[design]{Choice: slices.Clone(choice), Value: sum.value})
		}
		return all
	}
	for k, f := range s.components[len(choice)] {
		all = append(all, enumerate(s, append(choice, k), sum.plus(f))...)
	}
	return all
}

func TestListEqualsEnumeration(t *testing.T) {
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		testkit.Check(t, 60, func(t *rapid.T) {
			most := rapid.SampledFrom([]int64{3, 20, mostFigure}).Draw(t, "most")
			number := rapid.Int64Range(0, most)
			alternative := rapid.Custom(func(t *rapid.T) figures {
				return figures{number.Draw(t, "value"), number.Draw(t, "cost"), number.Draw(t, "weight")}
			})
			s := system{components: rapid.SliceOfN(rapid.SliceOfN(alternative, 1, 4), 1, 5).Draw(t, "components")}
			s.mostCost, s.mostWeight = rapid.Int64Range(0, 4*most).Draw(t, "cost"), rapid.Int64Range(0, 4*most).Draw(t, "weight")
			tolerance, want, best := number.Draw(t, "tolerance"), enumerate(s, nil, figures{}), int64(0)
			for _, found := range want {
				best = max(best, found.Value)
			}
			want = slices.DeleteFunc(want, func(x branch.Solution[design]) bool { return x.Value < best-tolerance })
			got := solveOn(t, kind, s, tolerance).Listed
			slices.SortFunc(got, func(a, b branch.Solution[design]) int { return slices.Compare(a.Choice, b.Choice) })
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("listed %v, want %v", got, want)
			}
		})
	})
}

func TestOneResultOnAllBackends(t *testing.T) {
	const components = 10
	s, r := system{mostCost: 400 * components, mostWeight: 400 * components}, rand.New(rand.NewPCG(1, 1))
	for range components {
		alternatives := make([]figures, []int{mostAlternatives, 3, 8}[len(s.components)%3])
		for k := range alternatives {
			cost, weight := r.Int64N(1000), r.Int64N(1000)
			alternatives[k] = figures{(cost+weight)/2 + r.Int64N(600), cost, weight}
		}
		s.components = append(s.components, alternatives)
	}
	want := solveOn(t, backend.CPU, s, 5)
	testkit.EachBackend(t, func(t *testing.T, kind backend.Kind) {
		if got := solveOn(t, kind, s, 5); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got.Progress, want.Progress)
		}
	})
}

func TestBadFiles(t *testing.T) {
	const header = "component,alternative,value,cost,weight\n"
	for text, want := range map[string]string{
		header:                  "no alternatives",
		header + "a,b,1,2\n":    "wrong number of fields",
		header + "a,b,1,-2,3\n": `row 2: "-2"`,
		header + strings.Repeat("a,b,1,2,3\n", 33): "row 34: the limit",
	} {
		if _, _, err := readComponents([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestAComponentIsOneInAnyLetterCase(t *testing.T) {
	const rows = "component,alternative,value,cost,weight\nframe,wood,1,1,1\n FRAME ,steel, 2,2,2\n"
	if components, _, err := readComponents([]byte(rows)); err != nil || len(components) != 1 {
		t.Errorf("got %v, %v", components, err)
	}
	if _, _, err := readComponents([]byte(rows + "Total,,3,3,3\n")); err == nil {
		t.Error("a row of totals is taken for a component")
	}
}

func TestAMisspeltComponentIsNoNewOne(t *testing.T) {
	const rows = "component,alternative,value,cost,weight\nframe,wood,1,1,1\nframe,steel,2,2,2\n"
	for name, isSlip := range map[string]bool{"frme": true, "farme": true, "frame.": true, "frane": true, "frame2": false, "motor": false} {
		if _, _, err := readComponents([]byte(rows + name + ",carbon,3,3,3\n")); (err != nil) != isSlip {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
