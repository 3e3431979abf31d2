package source

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

const (
	secondsInDay = 24 * 60 * 60
	// A time is a number of days. From firstDate on it has a date, whatever its format shows; lastDate is in 9999.
	firstDate, lastDate = 367, 2958465
)

// cellFormat is what a number's format says of its meaning. How it rounds or groups digits does not count.
type cellFormat struct {
	hasDate, hasClock bool
	isElapsed         bool   // hours that go past 24
	digits            int    // of a code that is padded with zeros
	unit              string // of time, which the format puts after the number
	from1904          bool
}

var (
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general`)
	formatElapsed  = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	formatUnit     = regexp.MustCompile(`^(?:general|[#0.,]+)[\\ ]*" ?(h|hrs?|hours?|mins?|minutes?|s|secs?|seconds?)\.?"$`)
)

// builtInFormat stands in for one that the standard gives by its number.
func builtInFormat(id int) string {
	switch {
	case id == 22:
		return "y h"
	case id == 46:
		return "[h]"
	case id >= 18 && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return "h"
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return "y"
	}
	return ""
}

func (b *workbook) formatOf(styleID int) cellFormat {
	format, known := b.formats[styleID]
	if known {
		return format
	}
	if style, err := b.GetStyle(styleID); err == nil { // a workbook need not have styles
		code := builtInFormat(style.NumFmt)
		if style.CustomNumFmt != nil {
			code = *style.CustomNumFmt
		}
		format = parseCellFormat(code)
	}
	format.from1904 = b.WorkBook.WorkbookPr != nil && b.WorkBook.WorkbookPr.Date1904
	b.formats[styleID] = format
	return format
}

func parseCellFormat(code string) (format cellFormat) {
	code = strings.ToLower(code)
	symbols := formatLiterals.ReplaceAllString(code, "")
	format.isElapsed = formatElapsed.MatchString(code)
	format.hasDate = strings.ContainsAny(symbols, "yd")
	format.hasClock = strings.ContainsAny(symbols, "hs") || format.isElapsed
	if strings.Trim(code, "0") == "" {
		format.digits = len(code)
	}
	if match := formatUnit.FindStringSubmatch(code); match != nil {
		format.unit = " " + match[1]
	}
	return format
}

// spell writes a number's raw value as a CSV file would have it.
func (f cellFormat) spell(raw string) string {
	value, err := strconv.ParseFloat(raw, 64)
	switch {
	case err != nil:
		return raw
	case (f.hasDate || f.hasClock) && value >= 0 && value <= lastDate:
		return f.spellTime(value)
	case strings.Trim(raw, "0123456789") == "": // a long id keeps its digits
		return strings.Repeat("0", max(f.digits-len(raw), 0)) + raw + f.unit
	}
	return FormatNumber(value) + f.unit
}

func (f cellFormat) spellTime(days float64) string {
	seconds := int64(math.Round(days * secondsInDay))
	if f.isElapsed || days < firstDate {
		return strings.TrimSuffix(fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60), ":00")
	}
	date, _ := excelize.ExcelDateToTime(float64(seconds/secondsInDay), f.from1904) // fails below 0 only
	if !f.hasClock && seconds%secondsInDay == 0 {
		return date.Format(time.DateOnly)
	}
	return strings.TrimSuffix(date.Add(time.Duration(seconds%secondsInDay)*time.Second).Format(time.DateTime), ":00")
}
