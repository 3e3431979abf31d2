package solve

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Breeding holds the options of the method genetic and of Evolve. brkga.Settings explains them.
type Breeding struct {
	Population, Populations     int
	Elite, Mutants, Inheritance float64
	Exchange, Migrants          int
	Stall                       int
	TargetCost                  *float64

	// Only for Evolve.
	Keys               int
	Maximise, Distinct bool
}

var (
	searching = []string{"solve", "compare", "evolve"}
	evolving  = []string{"evolve"}
)

var geneticOptions = []Option{
	integer(Option{
		Name: "population", Label: "Genetic: population", Jobs: searching,
		Help: "individuals in each population of the method genetic; 50 if not given",
	}, func(o *Options) *int { return &o.Population }),
	number(Option{
		Name: "elite", Label: "Genetic: share of the elite", Jobs: searching,
		Help: "share of a population that lives on unchanged; 0.2 if not given",
	}, func(o *Options) *float64 { return &o.Elite }),
	number(Option{
		Name: "mutants", Label: "Genetic: share of mutants", Jobs: searching,
		Help: "share of a population that is drawn anew in each generation; 0.15 if not given",
	}, func(o *Options) *float64 { return &o.Mutants }),
	number(Option{
		Name: "inheritance", Label: "Genetic: inheritance", Jobs: searching,
		Help: "chance that a child has a key from its elite parent; 0.7 if not given",
	}, func(o *Options) *float64 { return &o.Inheritance }),
	integer(Option{
		Name: "populations", Label: "Genetic: populations", Jobs: searching,
		Help: "how many populations evolve side by side, spread over all GPUs; 1 if not given",
	}, func(o *Options) *int { return &o.Populations }),
	integer(Option{
		Name: "exchange", Label: "Genetic: generations between exchanges", Jobs: searching,
		Help: "generations after which each population sends its best to the next; 50 if not given",
	}, func(o *Options) *int { return &o.Exchange }),
	integer(Option{
		Name: "migrants", Label: "Genetic: migrants", Jobs: searching,
		Help: "how many individuals a population sends in an exchange; 2 if not given",
	}, func(o *Options) *int { return &o.Migrants }),
	integer(Option{
		Name: "stall", Label: "Genetic: generations without gain", Jobs: searching,
		Help: "end the method genetic after so many generations without a better cost",
	}, func(o *Options) *int { return &o.Stall }),
	anyNumber(Option{
		Name: "target-cost", Label: "Genetic: target cost", Jobs: searching,
		Help: "end the method genetic once the cost is this good; in the unit of the results",
	}, func(o *Options) **float64 { return &o.TargetCost }),
	integer(Option{
		Name: "keys", Label: "Keys", Jobs: evolving,
		Help: "how many random keys your decoder reads",
	}, func(o *Options) *int { return &o.Keys }),
	flag(Option{
		Name: "maximise", Label: "Maximise", Jobs: evolving,
		Help: "a higher cost from your decoder is better",
	}, func(o *Options) *bool { return &o.Maximise }),
	flag(Option{
		Name: "distinct", Label: "Distinct costs", Jobs: evolving,
		Help: "count a newcomer with the very cost of an elite individual as infinitely bad; for decoders that improve keys",
	}, func(o *Options) *bool { return &o.Distinct }),
}

// anyNumber binds a number that may also be 0 or negative.
func anyNumber(option Option, field func(*Options) **float64) Option {
	option.Type, option.bind = "number", bind(field, func(text string) (*float64, error) {
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, errors.New("is not a number, written like 1500 or -0.25")
		}
		return &value, nil
	}, func(value *float64) string {
		if value == nil {
			return ""
		}
		return formatNumber(*value)
	})
	return option
}
