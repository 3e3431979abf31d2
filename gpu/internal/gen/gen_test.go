package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"geotour/internal/testkit"
)

// translated returns the header for some declarations, of which the first is shared.
func translated(t *testing.T, declarations string) (string, error) {
	root := t.TempDir()
	if err := os.CopyFS(filepath.Join(root, "internal", "lane"), os.DirFS(filepath.Join(testkit.Root, "internal", "lane"))); err != nil {
		t.Fatal(err)
	}
	text := "package sample\nimport \"geotour/internal/lane\"\n" + shareMark + "\n" + declarations
	if err := os.CopyFS(root, fstest.MapFS{"sample/sample.go": {Data: []byte(text)}}); err != nil {
		t.Fatal(err)
	}
	headers, err := generate(root)
	return strings.Join(strings.Fields(headers["sample.h"]), " "), err
}

func TestTranslations(t *testing.T) {
	for declarations, want := range map[string]string{
		"const mostStops = 1 << 40":                                                             "#define MOST_STOPS 1099511627776L",
		"const signBit = 1 << 63":                                                               "#define SIGN_BIT 9223372036854775808UL",
		"type leg struct { to int32; cost int64 }":                                              "HAS_SIZE(Leg, 16); HAS_OFFSET(Leg, to, 0); HAS_OFFSET(Leg, cost, 8);",
		"type list struct { all []int32; n int32 }":                                             "int32_t *all; int64_t all_len, all_cap; int32_t n;",
		"func f(a, b int32) int32 { return a & b << 1 + a }":                                    "return (((a & b) << 1) + a);",
		"func f(a uint8) uint8 { return a + 200 }":                                              "return ((uint8_t)(a + 200U));",
		"func f(a, b int32) { a, b = b, a }":                                                    "int32_t value = b; int32_t value_2 = a; a = value; b = value_2;",
		"func f(a int32) { if a := a + 1; a > 0 { a++ } }":                                      "int32_t a_2 = (a + 1); if ((a_2 > 0))",
		"func f(a []int32) { a[0] = 1 }":                                                        "lanes_sync(); if (lane_index() == 0) { *value_2 = value; } lanes_sync();",
		"func f(a []int32) { for k := range lane.Each(9) { a[k] = 1 } }":                        "k += LANES) { a[k] = 1; } lanes_sync();",
		"func f(a int32) bool { return g(a) }\nfunc g(a int32) bool { return lane.Any(a > 0) }": "sample_f(Warp warp, int32_t a) { return sample_g(warp, a); }",
		"func f(a *t) bool { return a.isOn }\ntype t struct {\n//kernel:settled\nisOn bool }":   "return SETTLED(SETTLED_IS_ON, a->is_on);",
		"func f() { if lane.Count == 1 { go f() } }":                                            "sample_f() { }",
	} {
		if got, err := translated(t, declarations); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s gives %v and %s, want %s", declarations, err, got, want)
		}
	}
}

func TestAllOtherGoIsRefused(t *testing.T) {
	const at = "\nfunc at(a *int32) int32 { return *a }"
	const next = "\nfunc next(a *int32) int32 { *a++; return *a }"
	for declarations, want := range map[string]string{
		"type t struct { name string }":                                     "the type string",
		"func f(a []int32) []int32 { return append(a, 1) }":                 "this call of append",
		"func f(a []int32) { for range a {} }":                              "a range over",
		"func f() { defer f() }":                                            "this statement",
		"func f() { f() }":                                                  "recursion",
		"func f(a *int32) int32 { return next(a) - next(a) }" + next:        "beside another",
		"func f(a *int32) int32 { return at(a) - next(a) }" + at + next:     "beside another",
		"func f(a []int32, n *int32) []int32 { return a[:next(n)] }" + next: "writes to memory here",
		"func f(a, b []int32) { copy(a[:1], b[:2]) }":                       "cut short",
		"func f(a [2]int32) { a[0] = 1 }":                                   "an array whose type has no name",
		"func f() { for k := range 9 { k++ } }":                             "the counter of a range",
		"func f() { for { if lane.IsFirst() { continue } } }":               "this continue",
		"func f() { for { for range lane.InStep(2) { break } } }":           "this break",
		"func f(a int32) int32 { next(&a); return a }" + next:               "not private",
		"func f(a int32) int32 { b := &a; *b = 1; return a }":               "not private",
		"func f(a int32) { for { switch { case a > 0: break } } }":          "this break",
		"func f() { for range lane.Each(2) { return } }":                    "this return",
		"func f() { if lane.IsFirst() { lane.Any(true) } }":                 "after they have parted",
		"func f() int32 { return count }\nvar count int32":                  "the expression count",
	} {
		if _, err := translated(t, declarations); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "sample.go:") {
			t.Errorf("%s gives %v, want %q", declarations, err, want)
		}
	}
}
