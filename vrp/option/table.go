package option

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/google/shlex"
	"github.com/spf13/pflag"

	"geotour/internal/fault"
)

// Option is one row of the table.
type Option struct {
	Name string `json:"name"`
	// Type is flag, integer, number, text, choice, choices (several, between commas), field (a column's
	// name), fields and ids (between commas), file (a path), conditions (each setting adds one), duration, span (of
	// time), amounts (NAME=NUMBER, between commas), list (between semicolons) or value (of a column).
	Type    string   `json:"type"`
	Choices []string `json:"choices,omitempty"` // their order is fixed; new ones come last
	Default string   `json:"default,omitempty"`
	Label   string   `json:"label"`
	Help    string   `json:"help"`
	// Jobs lists what takes the option: solve, compare, check, evolve, matrix and calibrate; read, plan-file and
	// matrix-file for options that only concern files. Solve, compare and check also take those marked ends, which suit
	// a single tour too, and those marked fleet or fleet-file. They and matrix take those marked travel or travel-file,
	// and matrix those marked travel-matrix.
	Jobs []string `json:"jobs"`
	// Group is the option's place in a dialog. A row that names none has that of its list.
	Group Group `json:"group"`

	value value
}

// Table returns every option.
func Table() []Option { return new(Options).table() }

// table returns every option, tied to its field.
func (o *Options) table() []Option {
	all := slices.Concat(
		onSolver.of(tourRows(o)), onVehicles.of(fleetRows(o)), onVehicles.of(workRows(o)), onTravel.of(flightRows(o)),
		onRoads.of(roadRows(o)), onGenetic.of(geneticRows(o)), onExact.of(proofRows(o)), onCosts.of(readingRows(o)))
	for k, option := range all {
		all[k].Type, all[k].Choices = option.value.kind, option.value.choices
	}
	return all
}

func (option *Option) set(text string) error {
	if err := option.value.set(text); err != nil {
		return fault.Input("option %s: %q %w", option.Name, text, err)
	}
	return nil
}

// respell gives a name as the table spells it.
func respell(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

// Set sets the option of that name, spelled as a flag without its dashes, from text. An empty value
// restores the default.
func (o *Options) Set(name, value string) error {
	for _, option := range o.table() {
		if option.Name == respell(name) {
			return option.set(value)
		}
	}
	return fault.Input("there is no option %q", name)
}

// Checked returns the options as Set would have left them, for fields that Go callers filled in.
func (o Options) Checked() (*Options, error) {
	for _, option := range o.table() {
		if err := option.set(option.value.get()); err != nil {
			return nil, err
		}
	}
	return &o, nil
}

func given(options []Option) []Option {
	return slices.DeleteFunc(options, func(option Option) bool { return option.value.get() == "" })
}

// FirstGiven returns the first of some options that is set, or "".
func (o *Options) FirstGiven(names ...string) string {
	set := given(o.table())
	for _, name := range names {
		if slices.ContainsFunc(set, func(option Option) bool { return option.Name == name }) {
			return name
		}
	}
	return ""
}

// GivenForRoads returns the options that are set and concern roads.
func (o *Options) GivenForRoads() []Option { return given(roadRows(o)) }

// GivenForBreeding returns the options of Breeding that are set.
func (o *Options) GivenForBreeding() []Option { return given(geneticRows(o)) }

// UsesFleetOptions reports whether an option marked ends, fleet or fleet-file is set. A job may then read
// any column of the stops, as it may with an input's Fleet; otherwise it reads only loads.
func (o *Options) UsesFleetOptions() bool {
	return len(given(fleetRows(o)))+len(given(workRows(o))) > 0
}

// NewFlagSet returns an empty set that keeps its order, prints nothing, and takes names as Set does.
func NewFlagSet(name string) *pflag.FlagSet {
	flags := pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(respell(name))
	})
	return flags
}

// AddFlags adds a flag for each option that one of some jobs takes, or without jobs for all.
func (o *Options) AddFlags(flags *pflag.FlagSet, jobs ...string) {
	for _, option := range o.table() {
		takesIt := func(job string) bool { return slices.Contains(option.Jobs, job) }
		if jobs != nil && !slices.ContainsFunc(jobs, takesIt) {
			continue
		}
		help := option.Help
		if option.Choices != nil {
			help = strings.Join(option.Choices, ", ") + ": " + help
		}
		added := flags.VarPF(&Flag{Option: option}, option.Name, "", help)
		if option.Type == "flag" {
			added.NoOptDefVal = "true"
		}
	}
}

// placeholders stand for an option's value in the help, by the option's type.
var placeholders = map[string]string{
	"integer": "N", "number": "NUMBER", "text": "ID", "field": "COLUMN", "fields": "COLUMN,COLUMN", "ids": "ID,ID",
	"file": "FILE", "conditions": "COLUMN=A,B", "choice": "NAME", "choices": "NAME,NAME", "flag": "bool",
	"value": "VALUE", "duration": "DURATION", "span": "FROM-TO", "amounts": "KIND=Q,KIND=Q", "list": "LIST",
}

// Flag is a row of the table as a pflag.Value, tied to some Options.
type Flag struct{ Option Option }

// String returns the default.
func (f *Flag) String() string { return f.Option.Default }

// Type returns what stands for the value in the help.
func (f *Flag) Type() string { return placeholders[f.Option.Type] }

// Set refuses an empty value.
func (f *Flag) Set(text string) error {
	if text == "" { // most likely a shell variable that was not set
		return fault.Input("option %s needs a value", f.Option.Name)
	}
	return f.Option.set(text)
}

// SetFlags sets options from text as a shell would split it, such as "--metric sphere --dense". As with Set, an empty
// value restores the default.
func (o *Options) SetFlags(text string) error {
	words, err := shlex.Split(text)
	if err != nil {
		return fault.Input("options %q: %w", text, err)
	}
	flags := NewFlagSet("")
	flags.SetInterspersed(false)
	o.AddFlags(flags)
	err = flags.ParseAll(words, func(flag *pflag.Flag, value string) error { return o.Set(flag.Name, value) })
	stray := flags.Args()
	if bare, is := errors.AsType[*pflag.ValueRequiredError](err); is {
		return bare.GetFlag().Value.Set("")
	}
	if unknown, is := errors.AsType[*pflag.NotExistError](err); is {
		if unknown.GetSpecifiedShortnames() == "" {
			return o.Set(unknown.GetSpecifiedName(), "")
		}
		stray = []string{"-" + unknown.GetSpecifiedShortnames()}
	}
	switch {
	case len(stray) > 0:
		return fault.Input("%q is no option; options begin with --", stray[0])
	case errors.Is(err, pflag.ErrHelp):
		return o.Set("help", "")
	case err != nil && !errors.Is(err, fault.ErrInput):
		return fault.Input("options %q: %w", text, err)
	}
	return err
}
