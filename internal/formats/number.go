package formats

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	numberLitter = strings.NewReplacer("−", "-", "°", "", "\u00a0", " ", "\u202f", " ", "'", " ", "’", " ")
	plainNumber  = regexp.MustCompile(`^-\d*[.,]?\d+([eE][-+]?\d+)?$`)
	// Each of these has one reading, whatever the country.
	commaDecimal = regexp.MustCompile(`^[-+]?(\d*,\d+([eE][-+]?\d+)?|[1-9]\d{0,2}([. ]\d{3})+,\d+|[1-9]\d{0,2}(\.\d{3}){2,})$`)
	pointDecimal = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?$`)
	// This one has two.
	oneGroup = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
)

// numbers reads the numbers of one file as people write them. The zero value leans to decimal points.
type numbers struct {
	semicolons bool // the file's separator, which is chosen where commas are decimal
	sawComma   bool // a number had what can only be a decimal comma
}

// parse reads a finite number. For small ones, such as degrees, 1,234 cannot be over a thousand.
func (n *numbers) parse(text string, small bool) (float64, error) {
	plain := text
	value, err := strconv.ParseFloat(plain, 64)
	if err != nil || n.sawComma {
		if plain, err = n.normalize(text, small); err != nil {
			return 0, err
		}
		value, err = strconv.ParseFloat(plain, 64)
	}
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || strings.IndexByte(plain, '_') >= 0 {
		return 0, fmt.Errorf("%s is not a number", quote(text))
	}
	return value, nil
}

// normalize respells a number with a decimal point and no grouping.
func (n *numbers) normalize(text string, small bool) (string, error) {
	plain := strings.TrimSpace(numberLitter.Replace(text))
	mark := strings.LastIndexAny(plain, ".,")
	if mark >= 0 && len(plain)-mark == 4 && oneGroup.MatchString(plain) {
		comma := plain[mark] == ','
		if small || comma && (n.semicolons || n.sawComma) || !comma && !n.sawComma {
			return plain[:mark] + "." + plain[mark+1:], nil
		}
		return "", fmt.Errorf("%s may be %s or %s; write numbers with one kind of decimal mark and no thousands separator",
			quote(text), plain[:mark]+plain[mark+1:], plain[:mark]+"."+plain[mark+1:])
	}
	switch {
	case commaDecimal.MatchString(plain):
		n.sawComma = true
		return strings.Replace(without(plain, ". "), ",", ".", 1), nil
	case pointDecimal.MatchString(plain):
		return without(plain, ", "), nil
	}
	return plain, nil
}

func without(text, characters string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(characters, r) {
			return -1
		}
		return r
	}, text)
}

// isNull reports whether a cell that should hold a number or a geometry says that there is none.
func isNull(text string) bool {
	if text == "" || len(text) > 4 || text[0] >= '0' && text[0] <= '9' {
		return text == ""
	}
	switch strings.ToLower(text) {
	case `\n`, "null", "na", "n/a", "#n/a", "none", "-":
		return true
	}
	return false
}

func formatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
