package source

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"geotour/vrp/solve"
)

var (
	numberLitter = strings.NewReplacer("−", "-", "°", "", "\u00a0", " ", "\u202f", " ", "'", " ", "’", " ")
	// PlainNumber matches a negative number.
	PlainNumber  = regexp.MustCompile(`^-\d*[.,]?\d+([eE][-+]?\d+)?$`)
	commaDecimal = regexp.MustCompile(`^[-+]?(\d*,\d+([eE][-+]?\d+)?|[1-9]\d{0,2}([. ]\d{3})+,\d+|[1-9]\d{0,2}(\.\d{3}){2,})$`)
	pointDecimal = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?$`)
)

// Numbers reads the numbers of one file as people write them. Those like 1,234 and 1.234 have two readings. It
// takes the one that is the file's habit, and refuses them once the file shows another, or at its end none.
type Numbers struct {
	Semicolons, Tabs bool      // the separator: semicolons go with decimal commas; tabs are any but commas
	sure             [2]bool   // by mark: it has been seen where it can only be decimal
	doubtful         [2]string // by mark: a number that was taken to have it as its decimal mark

	// Locate, if not nil, names the current cell in an error. Its owner calls settle at the end.
	Locate    func(error) error
	grouped   string   // a number like 1,200 that was taken for thousands
	doubts    [2]error // by mark: for the first number with two readings
	fractions [2]bool  // by mark: sure, and not only of degrees
	padded    [2]error // by mark: for such a number that ends in 0, which programs drop unless they pad all
	hundreds  bool     // a number from 100 on has no mark
}

// The decimal marks.
const (
	decimalPoint = iota
	decimalComma
)

// Parse reads a finite number. For small ones, such as degrees, 1,234 cannot be over a thousand.
func (n *Numbers) Parse(text string, small bool) (float64, error) {
	spelled, mark := text, decimalPoint
	value, marked, short := shortDecimal(text)
	if !short {
		var (
			plain string
			err   error
		)
		plain, marked = text, strings.Contains(text, ".")
		if !isPlain(text) {
			spelled = strings.TrimSpace(numberLitter.Replace(text))
			plain, mark, marked = respell(spelled)
		}
		if value, err = strconv.ParseFloat(plain, 64); err != nil || !isPlain(plain) {
			return 0, fmt.Errorf("%s is not a number", Quote(text))
		}
	}
	if !marked {
		n.hundreds = n.hundreds || !small && value >= 100
		return value, nil
	}
	if small || !isOneGroup(spelled) {
		n.sure[mark], n.fractions[mark] = true, n.fractions[mark] || !small
		if mark == decimalComma && n.grouped != "" {
			return 0, ambiguous(n.grouped)
		}
		return value, ambiguous(n.doubtful[1-mark])
	}
	if mark == decimalComma && !n.Semicolons && !n.sure[mark] && n.Locate != nil {
		n.noteDoubt(mark, spelled)
		n.grouped = cmp.Or(n.grouped, strings.Clone(spelled))
		return math.Round(value * 1000), nil
	}
	if n.sure[1-mark] || n.doubtful[1-mark] != "" || mark == decimalComma && !n.Semicolons && !n.sure[mark] {
		return 0, ambiguous(spelled)
	}
	n.noteDoubt(mark, spelled)
	if n.doubtful[mark] == "" {
		n.doubtful[mark] = strings.Clone(spelled)
	}
	return value, nil
}

func (n *Numbers) noteDoubt(mark int, number string) {
	if n.Locate == nil {
		return
	}
	if n.doubts[mark] == nil {
		n.doubts[mark] = n.Locate(ambiguous(number))
	}
	if n.padded[mark] == nil && strings.HasSuffix(number, "0") {
		n.padded[mark] = n.Locate(ambiguous(number))
	}
}

// Settle refuses the numbers whose reading the whole file has not borne out.
func (n *Numbers) Settle() error {
	looksGrouped := func(mark int) bool { return n.padded[mark] != nil && n.hundreds && !n.fractions[mark] }
	switch {
	case n.grouped != "" && !n.sure[decimalPoint] && (!looksGrouped(decimalComma) || n.doubtful[decimalPoint] != ""):
		return n.doubts[decimalComma]
	case n.doubtful[decimalComma] != "" && looksGrouped(decimalComma):
		return n.padded[decimalComma]
	case n.doubtful[decimalPoint] != "" && looksGrouped(decimalPoint):
		return n.padded[decimalPoint]
	case n.doubtful[decimalPoint] != "" && !n.sure[decimalPoint] && (n.Semicolons || n.hundreds && n.Tabs):
		return n.doubts[decimalPoint]
	}
	return nil
}

// shortDecimal reads the commonest numbers in one pass, without which a large matrix takes 40% longer. With up to 15
// digits, both the digits and the power of ten are exact as floats, so their quotient is what strconv.ParseFloat gives.
func shortDecimal(text string) (value float64, hasPoint, ok bool) {
	text, negative := strings.CutPrefix(text, "-")
	var whole, digits, decimals int64
	for _, c := range []byte(text) {
		switch {
		case c >= '0' && c <= '9':
			whole = 10*whole + int64(c-'0')
			digits++
			if hasPoint {
				decimals++
			}
		case c == '.' && !hasPoint:
			hasPoint = true
		default:
			return 0, false, false
		}
	}
	value = float64(whole) / math.Pow10(int(decimals))
	if negative {
		value = -value
	}
	return value, hasPoint, digits > 0 && digits <= 15
}

// isPlain reports whether the text has digits, signs, an exponent and one point at most, and nothing else.
func isPlain(text string) bool {
	points := 0
	for _, c := range []byte(text) {
		if c == '.' {
			points++
		} else if (c < '0' || c > '9') && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return false
		}
	}
	return points <= 1
}

// isOneGroup reports whether a number is written like 1,234 or 1.234.
func isOneGroup(number string) bool {
	digits := strings.TrimLeft(number, "+-")
	at := len(digits) - 4
	return at >= 1 && at <= 3 && digits[0] != '0' && (digits[at] == '.' || digits[at] == ',') &&
		!strings.ContainsAny(digits[at:], "eE")
}

// respell returns a number with a decimal point and no grouping, and the decimal mark that it shows, if any.
func respell(number string) (plain string, mark int, marked bool) {
	switch {
	case commaDecimal.MatchString(number):
		return strings.Replace(without(number, ". "), ",", ".", 1), decimalComma, true
	case pointDecimal.MatchString(number):
		return without(number, ", "), decimalPoint, strings.ContainsAny(number, ".,")
	}
	return number, decimalPoint, strings.Contains(number, ".")
}

// ErrTwoReadings marks a number like 1,234 that the rest of its file does not explain.
var ErrTwoReadings = errors.New("write numbers with one kind of decimal mark and no thousands separator")

// ambiguous returns the error for a number with two readings, or nil for "".
func ambiguous(number string) error {
	if number == "" {
		return nil
	}
	return fmt.Errorf("%s may be %s or %s; %w",
		Quote(number), without(number, ".,"), strings.Replace(number, ",", ".", 1), ErrTwoReadings)
}

func without(text, characters string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(characters, r) {
			return -1
		}
		return r
	}, text)
}

// IsNull reports whether a cell that should hold a number or a geometry says that there is none.
func IsNull(text string) bool {
	if text == "" || len(text) > len("<null>") || text[0] >= '0' && text[0] <= '9' {
		return text == ""
	}
	switch strings.ToLower(text) {
	case `\n`, "null", "na", "n/a", "#n/a", "none", "-", "nan", "<na>", "#nv", "<null>", "(null)":
		return true
	}
	return false
}

// FormatNumber writes all digits that a number needs, and no exponent.
func FormatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// IsNumber reports whether a text is a number as programs write it.
func IsNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// PlainAmount respells a demand or the like as solve reads it.
func PlainAmount(n *Numbers, text string) (string, error) {
	if IsNull(text) {
		return "", nil
	}
	value, err := n.Parse(text, false)
	if err != nil || IsNumber(text) {
		return text, err
	}
	return FormatNumber(value), nil
}

// ParsePoint reads the coordinates of a format that is no table.
func ParsePoint(x, y string) (point orb.Point, err error) {
	var n Numbers
	if point[0], err = n.Parse(x, true); err == nil {
		point[1], err = n.Parse(y, true)
	}
	return point, err
}

// CellText returns a cell of a column as a file would have it. The column may be nil.
func CellText(c *solve.Column, row int) string {
	switch {
	case c == nil:
		return ""
	case row < len(c.Text):
		return c.Text[row]
	case math.IsNaN(c.Numbers[row]):
		return ""
	}
	return FormatNumber(c.Numbers[row])
}
