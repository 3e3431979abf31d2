package branch_test

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"geotour/branch"
	"geotour/internal/testkit"
)

// stretch is the indices of a list from lo up to hi.
type stretch struct{ lo, hi int }

// list is the problem of finding its least or greatest value. Its bounds are loose by a stretch's length.
type list struct {
	values   []int64
	maximise bool
	failFrom int // the call of Bound that fails, from 1
}

var errFailed = errors.New("failed")

func (l *list) Split(s stretch) []stretch {
	return []stretch{{s.lo, (s.lo + s.hi) / 2}, {(s.lo + s.hi) / 2, s.hi}}
}

func (l *list) Bytes(stretch) int { return 100 }

func (l *list) Bound(parts []branch.Part[stretch, int], _ int64) error {
	if l.failFrom--; l.failFrom == 0 {
		clear(parts)
		return errFailed
	}
	for k := range parts {
		p := &parts[k]
		values := l.values[p.Subset.lo:p.Subset.hi]
		if p.Bound = slices.Min(values) - int64(len(values)); l.maximise {
			p.Bound = slices.Max(values) + int64(len(values))
		}
		p.Sample, p.Leaf = &branch.Solution[int]{Choice: p.Subset.lo, Value: values[0]}, len(values) == 1
	}
	return nil
}

// drawList also returns the best value, and the sign that makes better values less.
func drawList(t *rapid.T) (l *list, best, sign int64) {
	l = &list{values: rapid.SliceOfN(rapid.Int64Range(-200, 200), 1, 300).Draw(t, "values"), maximise: rapid.Bool().Draw(t, "maximise")}
	if l.maximise {
		return l, slices.Max(l.values), -1
	}
	return l, slices.Min(l.values), 1
}

func TestListEqualsEnumeration(t *testing.T) {
	testkit.Check(t, 200, func(t *rapid.T) {
		l, best, sign := drawList(t)
		o := branch.Options{Maximise: l.maximise, List: true, Tolerance: rapid.Int64Range(0, 50).Draw(t, "tolerance"), Batch: rapid.IntRange(0, 3).Draw(t, "batch")}
		result, err := branch.Search(l, stretch{0, len(l.values)}, &branch.Solution[int]{Value: l.values[0]}, o)
		if err != nil || result.Ending != branch.Proven || result.Value != best || result.Bound != best || result.Listed[0].Value != best {
			t.Fatalf("got %+v and %v, want the value %d", result, err, best)
		}
		var got, want []int
		for index, value := range l.values {
			if (value-best)*sign <= o.Tolerance {
				want = append(want, index)
			}
		}
		for _, found := range result.Listed {
			got = append(got, found.Choice)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("listed %v, want %v", got, want)
		}
	})
}

func TestEveryEndingLeavesAValidBound(t *testing.T) {
	seen := map[branch.Ending]bool{}
	testkit.Check(t, 400, func(t *rapid.T) {
		l, best, sign := drawList(t)
		l.failFrom = rapid.IntRange(0, 30).Draw(t, "failing call")
		subsets := rapid.Int64Range(0, 100).Draw(t, "subsets")
		o := branch.Options{
			Maximise: l.maximise, Gap: rapid.SampledFrom([]float64{0, 0.05}).Draw(t, "gap"), Memory: rapid.Int64Range(0, 1000).Draw(t, "memory"),
			Stop: func(now branch.Progress) bool { return now.Subsets >= subsets },
		}
		result, err := branch.Search(l, stretch{0, len(l.values)}, nil, o)
		seen[result.Ending] = true
		switch {
		case result.Bound*sign > best*sign, result.Best != nil && l.values[result.Best.Choice] != result.Value:
			t.Fatalf("got %+v, and the best is %d", result, best)
		case (result.Ending == branch.Proven) != (result.Bound == result.Value), err != nil && result.Ending != branch.Stopped:
			t.Fatalf("the ending does not fit %+v and %v", result, err)
		case result.Ending == branch.GapReached && float64((result.Value-best)*sign) > o.Gap*float64(max(best, -best)):
			t.Fatalf("%d is further from %d than the gap", result.Value, best)
		}
	})
	if len(seen) != 4 {
		t.Errorf("only these endings came up: %v", seen)
	}
}
