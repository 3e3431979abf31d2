package solve

import (
	"encoding/csv"
	"errors"
	"slices"
	"strings"
)

// Condition keeps the rows of a file whose column has one of the values, or with Not, none of them.
type Condition struct {
	Column string
	Values []string
	Not    bool
}

// String spells the condition as the option takes it.
func (c Condition) String() string {
	var text strings.Builder
	text.WriteString(c.Column)
	if c.Not {
		text.WriteByte('!')
	}
	text.WriteByte('=')
	_ = csv.NewWriter(&text).WriteAll([][]string{c.Values}) // a Builder takes anything
	return strings.TrimSuffix(text.String(), "\n")
}

func parseCondition(text string) (c Condition, err error) {
	column, values, found := strings.Cut(text, "=")
	column, c.Not = strings.CutSuffix(column, "!")
	c.Column, c.Values = strings.TrimSpace(column), []string{""}
	if values != "" {
		reader := csv.NewReader(strings.NewReader(values))
		reader.TrimLeadingSpace = true
		c.Values, err = reader.Read()
	}
	if !found || c.Column == "" || err != nil {
		return c, errors.New("is not written like COLUMN=A,B or COLUMN!=A,B")
	}
	return c, nil
}

// conditions binds an option that adds up: each line of a setting is one more condition.
func conditions(option Option, field func(*Options) *[]Condition) Option {
	option.Type = "conditions"
	option.bind.set = func(o *Options, text string) error {
		var all []Condition
		if text != "" {
			all = slices.Clip(*field(o))
		}
		for line := range strings.Lines(text) {
			added, err := parseCondition(strings.TrimSuffix(line, "\n"))
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(all, func(c Condition) bool { return c.String() == added.String() }) {
				all = append(all, added)
			}
		}
		*field(o) = all
		return nil
	}
	option.bind.get = func(o *Options) string {
		var lines []string
		for _, c := range *field(o) {
			lines = append(lines, c.String())
		}
		return strings.Join(lines, "\n")
	}
	return option
}
