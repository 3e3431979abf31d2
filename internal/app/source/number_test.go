package source

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNumbersFollowTheFilesHabit(t *testing.T) {
	for _, c := range []struct {
		semicolons  bool
		cells, want string
	}{
		{false, "1.234|0.5", "1.234|0.5"},
		{false, "1,234.5|1,234,567|1 234|1'234.5", "1234.5|1234567|1234|1234.5"},
		{false, "0,125|1,234", "0.125|1.234"},
		{true, "1,234|1.234,5|1.234.567|1,5e3", "1.234|1234.5|1234567|1500"},
		{false, "1,234", "refused"},
		{true, "0.5|1,234", "0.5|refused"},
		{true, "0,5|1.234", "0.5|refused"},
		{true, "1.234|0,5", "1.234|refused"},
		{true, "1,234|1.234", "1.234|refused"},
		{false, "1,2,3|1.2.3|1e999|inf|--1|", "refused|refused|refused|refused|refused|refused"},
	} {
		n := Numbers{Semicolons: c.semicolons}
		var got []string
		for cell := range strings.SplitSeq(c.cells, "|") {
			if value, err := n.Parse(cell, false); err != nil {
				got = append(got, "refused")
			} else {
				got = append(got, FormatNumber(value))
			}
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %v, want %s", c.cells, got, c.want)
		}
	}
}

func TestEitherDecimalMarkGivesTheSameNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := float64(rapid.Int64Range(-1e9, 1e9).Draw(t, "digits")) / rapid.SampledFrom([]float64{1, 10, 1e3, 1e7}).Draw(t, "scale")
		for _, text := range []string{FormatNumber(want), strings.Replace(FormatNumber(want), ".", ",", 1)} {
			if got, err := (&Numbers{Semicolons: true}).Parse(text, false); got != want || err != nil {
				t.Fatalf("%s: got %v, %v", text, got, err)
			}
		}
	})
}

func TestShortNumbersAreReadAsStrconvDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{0,9}\.?[0-9]{0,12}`).Draw(t, "number")
		want, errWant := strconv.ParseFloat(text, 64)
		if got, err := new(Numbers).Parse(text, false); got != want || (err == nil) != (errWant == nil) {
			t.Fatalf("%s: got %v, %v", text, got, err)
		}
	})
}
