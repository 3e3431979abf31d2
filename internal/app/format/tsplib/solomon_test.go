package tsplib_test

import (
	"strings"
	"testing"

	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

const smallSolomon = `T2

VEHICLE
NUMBER     CAPACITY
  2         30

CUSTOMER
CUST NO.  XCOORD.   YCOORD.    DEMAND   READY TIME  DUE DATE   SERVICE   TIME

    0      0         0          0          0         99          0
    1      3         4         10          0          6         10
    2      6         8         10          0         12         10
`

func solomonWith(old, replacement string) string {
	return strings.Replace(smallSolomon, old, replacement, 1)
}

func TestSolomonsTextKeepsItsRules(t *testing.T) {
	wide := solomonWith(" 12 ", " 90 ")
	for content, want := range map[string]float64{
		smallSolomon: 30, // the service at 1 ends at 15, too late for 2: 2·5 + 2·10
		strings.ReplaceAll(smallSolomon, " ", "\u00a0"): 30,
		wide: 20,
		strings.Replace(wide, " 30\n", " 15\n", 1):                                     30,
		strings.ReplaceAll(smallSolomon, "\n", "\r\n"):                                 30,
		solomonWith("\nNUMBER     CAPACITY\n  2         30", " NUMBER 2\nCAPACITY 30"): 30,
	} {
		in := testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "t2.txt", content), solve.Options{}))
		result := testkit.Must(solve.Solve(t.Context(), in, solve.Options{Iterations: 50}, nil))
		if filetest.Spell(in) != "0@0,0 1@3,4 2@6,8" || result.Cost != want || len(result.Unserved) > 0 {
			t.Errorf("%q: got %s at %v; want %v", content, filetest.Spell(in), result.Cost, want)
		}
	}
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"cut short", smallSolomon[:len(smallSolomon)-8], "", "line 12: a customer has 7 numbers, and this line has 6"},
		{"a word", solomonWith(" 12 ", " x "), "", `line 12: "x" is not a number`},
		{"no capacity", solomonWith(" 30\n", "\n"), "", "CAPACITY above 0"},
		{"service at the depot", solomonWith("99          0", "99 5"), "", "depot's own SERVICE TIME"},
	})
}
