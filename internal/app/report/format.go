package report

import (
	"math"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func sprintf(format string, values ...any) string {
	return message.NewPrinter(language.English).Sprintf(format, values...)
}

// formatCount gives a number with its noun, such as "5,210 stops".
func formatCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return sprintf("%d %s", n, noun)
}

func formatLength(length float64) string {
	switch {
	case length == math.Trunc(length):
		return sprintf("%.0f", length)
	case math.Abs(length) < 0.01:
		return sprintf("%.6f", length)
	default:
		return sprintf("%.3f", length)
	}
}

func formatSeconds(seconds float64) string {
	switch {
	case seconds >= 1:
		return sprintf("%.2f s", seconds)
	case seconds >= 0.01:
		return sprintf("%.1f ms", seconds*1000)
	default:
		return sprintf("%.3f ms", seconds*1000)
	}
}

func formatShare(share float64) string { return sprintf("%.1f%%", share*100) }

func formatFactor(factor float64) string { return sprintf("%.2f×", factor) }
