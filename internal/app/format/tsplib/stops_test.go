package tsplib_test

import (
	"fmt"
	"strings"
	"testing"

	"geotour/geo"
	"geotour/internal/app/format"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

// onALine has a depot, and nodes 3, 4 and 10.06 away from it.
func onALine(kind, rest string) string {
	return "TYPE: " + kind + "\nDIMENSION: 4\nVEHICLES: 2\nCAPACITY: 10\nEDGE_WEIGHT_TYPE: EUC_2D\n" +
		"NODE_COORD_SECTION\n1 0 0\n2 3 0\n3 4 0\n4 10.06 0\n" + rest
}

const (
	demands   = "DEMAND_SECTION\n1 0\n2 6\n3 6\n4 0\n"
	windows   = "TIME_WINDOW_SECTION\n1 0 99\n2 0 99\n3 0 99\n4 0 99\n"
	exchanges = "PICKUP_AND_DELIVERY_SECTION\n1 0 0 1 0 0 0\n2 0 0 1 0 9 1\n3 0 0 1 0 1 9\n4 0 0 1 0 0 0\n"

	smallLiLim = "2\t10\t1\r\n0\t0\t0\t0\t0\t99\t0\t0\t0\r\n1\t3\t0\t-6\t0\t99\t2\t2\t0\r\n2\t4\t0\t6\t5\t99\t2\t0\t1\r\n"
	smallPDPTW = "TYPE: PDPTW\nDIMENSION: 3\nVEHICLES: 2\nCAPACITY: 10\nEDGE_WEIGHT_TYPE: EUC_2D\n" +
		"NODE_COORD_SECTION\n0 0 0\n2 3 0\n3 4 0\n" +
		"PICKUP_AND_DELIVERY_SECTION\n0 0 0 99 0 0 0\n2 -6 0 99 2 3 0\n3 6 5 99 2 0 2\n"
)

var (
	backhauls = onALine("VRPB", demands+"BACKHAUL_SECTION\n1 0\n2 0\n3 0\n4 5\n")
	prizes    = onALine("PCVRPTW", demands+windows+"PRIZE_SECTION\n1 0\n2 0\n3 9\n4 12\n")
	trips     = onALine("MTVRPTWR", demands+windows+
		"RELEASE_TIME_SECTION\n1 0\n2 0\n3 50\n4 50\nVEHICLES_RELOAD_DEPOT_SECTION\n1 1\n2 1\n")
	sites  = onALine("SDVRPTW", demands+windows+"VEHICLES_ALLOWED_CLIENTS_SECTION\n2 3\n1 2 4\n")
	groups = onALine("GVRP", demands+"MUTUALLY_EXCLUSIVE_GROUP_SECTION\n1 2\n2 3 4\n")
	both   = strings.Replace(onALine("VRPSPD", exchanges), "EUC_2D", "EXACT_2D\nSCALE: 1000", 1)
)

func cellsOf(tables ...*solve.Input) (text string) {
	for _, in := range tables {
		for k := 0; in != nil && k < len(in.Columns); k++ {
			cells := make([]string, in.Len())
			for row := range cells {
				cells[row] = in.Columns[k].Cell(row)
			}
			text += fmt.Sprintf("%s=%s ", in.Columns[k].Name, strings.Join(cells, ","))
		}
	}
	return text
}

func TestSectionsBecomeColumns(t *testing.T) {
	for _, c := range []struct {
		content, want string
		rounding      geo.Rounding
	}{
		{backhauls, "pickup=0,0,0,5", geo.RoundNearest},
		{prizes, "prize=,,9,12", geo.RoundDimacs},
		{trips, "release=0,0,50,50", geo.RoundDimacs},
		{trips, "count=2 capacity=10 reloads=4", geo.RoundDimacs},
		{"VEHICLES_MAX_RELOADS: 1\n" + trips, "reloads=1", geo.RoundDimacs},
		{sites, "like node 2,like node 3,like node 2 capacity=10,10 skills=like node 2,like node 3", geo.RoundThousandths},
		{groups, "group=,1,2,2", geo.RoundNearest},
		{both, "demand=0,1,9,0 pickup=0,9,1,0", geo.RoundThousandths},
		{smallLiLim, "window_start=0,0,5 window_end=99,99,99 service=0,2,2 from=2 to=1 demand=6", geo.RoundNone},
		{smallPDPTW, "window_start=0,0,5 window_end=99,99,99 service=0,2,2 from=3 to=2 demand=6", geo.RoundNone},
	} {
		in := testkit.Must(format.Read(t.Context(), filetest.FileWith(t, "a.txt", c.content), solve.Options{}))
		if got := cellsOf(in, in.Stated.Fleet, in.Stated.Shipments); !strings.Contains(got, c.want) || in.Stated.Rounding != c.rounding {
			t.Errorf("got %s by %s, want %s by %s", got, in.Stated.Rounding, c.want, c.rounding)
		}
	}
}

func TestRefusalsOfRicherFiles(t *testing.T) {
	with := func(content, old, replacement string) string { return strings.Replace(content, old, replacement, 1) }
	filetest.ExpectRefusals(t, []filetest.Reading{
		{"no backhauls", onALine("VRPB", demands), "", "BACKHAUL_SECTION is missing"},
		{"reloads elsewhere", with(trips, "\n2 1\n", "\n2 3\n"), "", "vehicle 2 can reload only at its own depot"},
		{"a vehicle without a list", with(sites, "\n2 3\n", "\n"), "", "ends after 1 of 2 vehicles"},
		{"a vehicle with two lists", with(sites, "\n2 3\n", "\n1 3\n"), "", "does not name each vehicle once"},
		{"an unknown member", with(groups, "2 3 4", "2 3 5"), "", "group 2 has the node 5"},
		{"in two groups", with(groups, "2 3 4", "2 3 2"), "", "names node 2 twice"},
		{"a scale of whole distances", "SCALE: 1000\n" + groups, "", `"SCALE"`},
		{"exchanges of no type", onALine("CVRP", exchanges), "", "needs the TYPE"},
		{"an unpaired task", with(smallLiLim, "\t0\t1\r", "\t0\t7\r"), "", "node 1 names node 2, which does not name it back"},
		{"a task cut off", smallLiLim[:strings.LastIndex(smallLiLim, "2\t4")], "", "node 1 has to name"},
		{"a line cut short", smallLiLim[:len(smallLiLim)-5], "", "line 4: there are 7 numbers"},
		{"tasks out of order", with(smallLiLim, "\n2\t4", "\n3\t4"), "", "task 3 stands where task 2 belongs"},
	})
}
