package report

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geotour/backend"
	"geotour/geo"
	"geotour/vrp/result"
	"geotour/vrp/solve"
)

func compare(t testing.TB, in *solve.Input, flags string) *solve.Comparison {
	t.Helper()
	var options solve.Options
	if err := options.SetFlags("--backends cpu,mcpu --method savings " + flags); err != nil {
		t.Fatal(err)
	}
	c, err := solve.Compare(t.Context(), in, options, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func render(t *testing.T, c *solve.Comparison) string {
	t.Helper()
	var page strings.Builder
	if err := Write(&page, c); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

var tagsAndSpaces = regexp.MustCompile(`(<[^>]*>|&nbsp;|\s)+`)

// wantText checks the page's text, with one space for each run of tags and spaces.
func wantText(t *testing.T, page string, phrases ...string) {
	t.Helper()
	text := tagsAndSpaces.ReplaceAllString(page, " ")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("the page lacks %q:\n%s", phrase, text)
		}
	}
}

func wantCount(t *testing.T, page, part string, want int) {
	t.Helper()
	if got := strings.Count(page, part); got != want {
		t.Errorf("the page has %q %d times, want %d", part, got, want)
	}
}

// triangle has the sides 3, 4 and 5, and D where B is.
func triangle() *solve.Input {
	return &solve.Input{Points: []orb.Point{{0, 0}, {3, 0}, {0, 4}, {3, 0}}, IDs: []string{"A", "B", "C", "D"}}
}

func TestTimes(t *testing.T) {
	c := compare(t, triangle(), "--metric plane")
	card := *c.Runs[1]
	card.Backend = backend.GPU
	c.Runs = append(c.Runs, &card)
	for k, seconds := range []float64{2, 0.5, 0.004} {
		c.Runs[k].Seconds.Solve = seconds
	}
	c.Runs[0].Stages = []backend.Stage{{Name: "sort", Backend: backend.CPU, Seconds: 2}}
	c.Runs[1].Stages, c.Runs[1].Threads = []backend.Stage{{Name: "sort", Backend: backend.MCPU, Seconds: 0.5}}, 7
	card.Stages = []backend.Stage{{Name: "sort", Backend: backend.GPU, Seconds: 0.003}, {Name: "merge", Backend: backend.CPU, Seconds: 0.001}}
	c.SpeedUps, c.SerialShare, c.GPUStartSeconds = []float64{1, 4, 500}, new(0.125), 0.25

	page := render(t, c)
	wantText(t, page, "Equal work: gpu is the fastest, 500.00 times as fast as cpu. The plans are equal", "12 units in 1 route", "cpu 2.00 s 1.00×", "mcpu 500.0 ms 4.00×", "gpu 4.000 ms 500.00×",
		"GPU start-up: 250.0 ms", "Serial share: 12.5%", "mcpu's 7 threads", "sort gpu 3.000 ms merge cpu 1.000 ms")
	wantCount(t, page, `width="100%" bgcolor="#1f77b4"`, 2) // the total and the stage
	wantCount(t, page, `width="25%" bgcolor="#e6850e"`, 2)
	wantCount(t, page, `width="1%" bgcolor="#2ca02c"`, 2)
	wantCount(t, page, `width="1%" bgcolor="#1f77b4"`, 1) // gpu's merge ran on one core
	for _, colour := range colours {
		wantCount(t, page, `fill="none" stroke="`+colour+`"`, 1)
	}
}

func TestPairAndTables(t *testing.T) {
	page := render(t, compare(t, triangle(), "--metric plane --pair B,C"))
	wantText(t, page, "From B to C Distance: 5 units", "through the depot: 2 units", // 3 + 4 - 5
		"A B C D A 0 3 4 3 B 3 0 5 0 C 4 5 0 5 D 3 0 5 0", "A B C D A – – – – B – – 2 6 C – 2 – 2 D – 6 2 –")
	wantText(t, render(t, compare(t, triangle(), "--metric plane --pair B,D")), "Distance: 0 units")
}

func TestTablesEndAt20Stops(t *testing.T) {
	for stops, tables := range map[int]int{0: 2, 20: 2, 21: 0} {
		in := &solve.Input{}
		for k := range stops + 1 {
			in.Points = append(in.Points, orb.Point{float64(k), float64(k % 3)})
		}
		wantCount(t, render(t, compare(t, in, "")), `<table class="grid"`, tables)
	}
}

func TestVerdictsAndWarnings(t *testing.T) {
	c := compare(t, triangle(), "--metric plane --max-length 7")
	c.Equal, c.SerialShare = false, nil
	c.Skipped = []result.Skipped{{Backend: backend.GPU, Reason: "no driver"}}
	page := render(t, c)
	wantText(t, page, "the plans DIFFER", "gpu was skipped: no driver", "1 stop unserved", "Amdahl's law needs")
	wantCount(t, page, "stops that cannot be served", 1)
	wantCount(t, page, "plans are equal", 0)
	wantCount(t, page, "GPU start-up", 0)

	page = render(t, compare(t, triangle(), "--backends cpu"))
	wantText(t, page, "Only cpu ran")
	wantCount(t, page, "plans are equal", 0)
}

func TestNoPointsNoMap(t *testing.T) {
	c := compare(t, triangle(), "--metric plane --pair B,C")
	c.Runs[0].Input.Points, c.Runs[0].Input.Table = nil, &geo.Table{}
	c.Pair.Distance, c.Pair.Saving = nil, nil
	page := render(t, c)
	wantCount(t, page, "<svg", 0)
	wantText(t, page, "metric table", "Distance: unreachable")
}

func TestIDsStayText(t *testing.T) {
	in := triangle()
	in.IDs = []string{`</text><script>alert(1)</script>`, `"><img src=x>`, "007", "Köln & Bonn"}
	c := compare(t, in, "--metric plane")
	c.Pair = &result.Pair{From: in.IDs[0], To: in.IDs[1]}
	c.Runs[0].Warnings, c.Skipped = in.IDs, []result.Skipped{{Backend: backend.GPU, Reason: in.IDs[0]}}
	page := render(t, c)
	wantText(t, page, "&lt;script&gt;alert(1)", " 007 ", "Köln &amp; Bonn")
	for _, active := range []string{"<script", "<img", "<link", "href", "url(", "http", "ZgotmplZ"} {
		wantCount(t, page, active, 0)
	}
}

func TestWriteFails(t *testing.T) {
	if err := Write(io.Discard, &solve.Comparison{}); err == nil {
		t.Error("an empty comparison gave no error")
	}
	reader, writer := io.Pipe()
	full := errors.New("the disk is full")
	reader.CloseWithError(full)
	if err := Write(writer, compare(t, triangle(), "")); !errors.Is(err, full) {
		t.Errorf("got %v, want the writer's error", err)
	}
}

func TestLengthsKeepTheirDigits(t *testing.T) {
	for length, want := range map[float64]string{0: "0", 28986: "28,986", 2388.81008: "2,388.810", 0.000123: "0.000123", -1: "-1"} {
		if got := formatLength(length); got != want {
			t.Errorf("%s is shown as %s, want %s", strconv.FormatFloat(length, 'f', -1, 64), got, want)
		}
	}
}
