package format_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo/matrix"
	"geotour/internal/app/format"
	"geotour/internal/fault"
	"geotour/internal/testkit"
	"geotour/internal/testkit/filetest"
	"geotour/vrp/solve"
)

func matrixFileOf(t *testing.T, name string, origins *solve.Input, options string) *format.MatrixFile {
	t.Helper()
	return testkit.Must(format.NewMatrixFile(t.Context(), filepath.Join(t.TempDir(), name), testkit.Must(solve.NewMatrix(origins, nil, filetest.Flags(options)))))
}

func writtenMatrix(t *testing.T, f *format.MatrixFile) string {
	t.Helper()
	testkit.Must(f.Write(t.Context(), nil))
	return string(testkit.Must(os.ReadFile(f.Path())))
}

func placesInARow(n int, prefix string) *solve.Input {
	in := &solve.Input{}
	for k := range n {
		in.Points, in.IDs = append(in.Points, orb.Point{float64(k), 0}), append(in.IDs, prefix+strconv.Itoa(k))
	}
	return in
}

func TestMatrixForms(t *testing.T) {
	in := &solve.Input{Points: []orb.Point{{0, 0}, {3, 0}, {3, 4}, {}}, IDs: []string{"=a", `b,"`, "007", "x"}, Missing: []bool{3: true}}
	const b = `"b,"""`
	for options, want := range map[string]string{
		"--nearest 1": "InputID,TargetID,Distance\n'=a,B,3.000\nB,'=a,3.000\n007,B,4.000\n",
		"--within 3":  "InputID,TargetID,Distance\n'=a,B,3.000\nB,'=a,3.000\n",
		"": "InputID,TargetID,Distance\n'=a,B,3.000\n'=a,007,5.000\n'=a,x,\nB,'=a,3.000\nB,007,4.000\nB,x,\n" +
			"007,'=a,5.000\n007,B,4.000\n007,x,\nx,'=a,\nx,B,\nx,007,\n",
		"--form square":            "ID,'=a,B,\"007\",x\n'=a,0.000,3.000,5.000,\nB,3.000,0.000,4.000,\n007,5.000,4.000,0.000,\nx,,,,\n",
		"--form square --within 4": "ID,'=a,B,\"007\",x\n'=a,,3.000,,\nB,3.000,,4.000,\n007,,4.000,,\nx,,,,\n",
		"--form summary": "InputID,MEAN,STDDEV,MIN,MAX\n'=a,4.000,1.000,3.000,5.000\nB,3.500,0.500,3.000,4.000\n" +
			"007,4.500,0.500,4.000,5.000\nx,,,,\n",
	} {
		f := matrixFileOf(t, "m.csv", in, "--metric plane --unit m "+options)
		if got := writtenMatrix(t, f); got != strings.ReplaceAll(want, "B", b) || f.Bytes != float64(len(got)) {
			t.Errorf("%s: stated %v bytes, wrote\n%s", options, f.Bytes, got)
		}
	}
}

func TestMatricesReadBackAsCosts(t *testing.T) {
	in := placesInARow(12, "")
	in.IDs = []string{"ID", "start", "end", "=1+1", "-5", "a;b", `q"`, "x,y", "007", "1E2", "Zürich Süd", "#1"}
	for _, file := range []string{"m.csv", "m.csv --form square", "m.npy", "m.npy --precision float32"} {
		name, options, _ := strings.Cut(file, " ")
		f := matrixFileOf(t, name, in, "--unit m "+options)
		if written := writtenMatrix(t, f); f.Bytes != float64(len(written)) {
			t.Errorf("%s: stated %v bytes, wrote %d", file, f.Bytes, len(written))
		}
		table, err := format.Reader{Warn: func(warning string) { t.Error(warning) }}.ReadCosts(t.Context(), f.Path(), in)
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		want, tolerance := make([]float64, 144), 0.00051
		if testkit.Must(solve.FillMatrix(t.Context(), f.Matrix(), matrix.Block{Rows: 12}, want, nil)); strings.Contains(file, "32") {
			tolerance = 0.07
		}
		for at, distance := range want {
			if got := float64(table.Cost(at/12, at%12)) / table.Scale(); !(math.Abs(got-distance) <= tolerance) {
				t.Fatalf("%s: cell %d is %v, not %v", file, at, got, distance)
			}
		}
	}
}

func TestAMatrixPastTheDiskIsRefusedWithItsSize(t *testing.T) {
	origins := &solve.Input{Points: make([]orb.Point, 4_000_000)}
	_, err := matrixFileOf(t, "m.npy", origins, "").Write(t.Context(), nil)
	for _, want := range []string{"4,000,000 by 4,000,000", "128 TB", "nearest or within"} {
		if !errors.Is(err, fault.ErrTooLarge) || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellingAMatrixLeavesTheOlderFile(t *testing.T) {
	f := matrixFileOf(t, "m.csv", placesInARow(1500, "p"), "--metric plane")
	testkit.Must(0, os.WriteFile(f.Path(), []byte("older"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := f.Write(ctx, func(backend.Progress) { cancel() })
	if !errors.Is(err, context.Canceled) || string(testkit.Must(os.ReadFile(f.Path()))) != "older" || len(testkit.Must(os.ReadDir(filepath.Dir(f.Path())))) != 1 {
		t.Errorf("got %v, or the folder has changed", err)
	}
}

func TestRepeatedIDsOfTargetsAreRefused(t *testing.T) {
	points := []orb.Point{{0, 0}, {5, 0}}
	m, err := solve.NewMatrix(&solve.Input{Points: points}, &solve.Input{Points: points, IDs: []string{"a", "a"}}, solve.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := format.CheckMatrixIDs(t.Context(), m); err == nil || !strings.HasPrefix(err.Error(), "targets: row 1") {
		t.Errorf("got %v", err)
	}
}
