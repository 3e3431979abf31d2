package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"geotour/backend"
	"geotour/internal/app/calibrate"
	"geotour/vrp/solve"
)

//go:embed calibration.html
var calibrationSource string

var calibrationTemplate = template.Must(template.Must(pageTemplate.Clone()).New("calibration").Funcs(template.FuncMap{
	"version": func() string { return solve.Version },
	"chart":   drawScaling,
	"number":  func(n int) string { return sprintf("%d", n) },
	"rate":    Rate,
	"value":   Value,
	"verdict": Verdict,
	"wins":    Wins,
}).Parse(calibrationSource))

// WriteCalibration writes the report of a calibration.
func WriteCalibration(w io.Writer, r *calibrate.Report) error {
	if err := calibrationTemplate.Execute(w, r); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

// Rate spells a rate, such as "3.81 G numbers/s" or "425 GB/s", to three digits.
func Rate(rate float64, unit string) string {
	scaled, prefix := humanize.ComputeSI(rate)
	if prefix != "" && unit != "B/s" {
		prefix += " "
	}
	return fmt.Sprintf("%.*f %s%s", 3-min(len(fmt.Sprint(int(scaled))), 3), scaled, prefix, unit)
}

// Value spells a workload's value.
func Value(row calibrate.Row) string {
	switch {
	case row.Precision == "int":
		return sprintf("%.0f", row.Value)
	case row.Name == "trapezoid":
		return sprintf("%.6f", row.Value)
	default:
		return sprintf("%.9f", row.Value)
	}
}

// Verdict says how a workload's value was checked, and what float32 loses.
func Verdict(row calibrate.Row) string {
	switch {
	case !row.OK:
		return "WRONG"
	case row.Loss != nil:
		return fmt.Sprintf("float32 is off by %+.2g", *row.Loss)
	case row.Expected != nil:
		return "the known value"
	default:
		return "no known value"
	}
}

// Wins says from which size each back end wins at a job, a sentence for each.
func Wins(x calibrate.Crossover) (sentences []string) {
	if len(x.Sizes) == 0 {
		return nil
	}
	subjects := [][2]string{{"mcpu", "mcpu"}, {"gpu", "gpu, once started,"}, {"gpu_cold", "gpu, with its start-up,"}}
	for _, who := range subjects {
		switch from, ran := x.WinsFrom[who[0]]; {
		case from != nil:
			sentences = append(sentences, sprintf("%s wins from %d places.", who[1], *from))
		case ran:
			sentences = append(sentences, sprintf("%s has no lasting lead up to %d places.",
				who[1], x.Sizes[len(x.Sizes)-1].Places))
		}
	}
	return sentences
}

// scalingChart plots speed-up against threads, in a view box of 380 by 300.
type scalingChart struct {
	Threads, SpeedUps []tick
	Ideal, Amdahl     string // the points of a polyline
	Dots              [][2]float64
	Colour            string
}

func drawScaling(s calibrate.Scaling) scalingChart {
	const samples = 40
	most := float64(s.Points[len(s.Points)-1].Threads)
	highest := most
	for _, p := range s.Points {
		highest = max(highest, p.SpeedUp)
	}
	const left, right, bottom, top = 45, 360, 255, 30
	x, y := axis{last: most, step: 1, from: left, to: right}, newAxis(0, highest, bottom, top)
	ideal := fmt.Sprint(x.place(1), y.place(1), x.place(most), y.place(most))
	c := scalingChart{SpeedUps: y.ticks(), Colour: colours[backend.MCPU], Ideal: ideal}
	var curve strings.Builder
	for k := range samples + 1 {
		threads := 1 + (most-1)*float64(k)/samples
		fmt.Fprint(&curve, x.place(threads), y.place(s.Amdahl(threads)), " ")
	}
	c.Amdahl = curve.String()
	for _, p := range s.Points {
		at := x.place(float64(p.Threads))
		c.Dots = append(c.Dots, [2]float64{at, y.place(p.SpeedUp)})
		if float64(p.Threads) >= most/16 {
			c.Threads = append(c.Threads, tick{At: at, Label: fmt.Sprint(p.Threads)})
		}
	}
	return c
}
