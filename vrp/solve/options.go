package solve

import (
	"slices"
	"strings"

	"github.com/google/shlex"

	"geotour/backend"
	"geotour/geo"
	"geotour/internal/fault"
)

// Method names a way to plan.
type Method string

// The methods.
const (
	Savings Method = "savings" // of Clarke and Wright
	Search  Method = "search"  // shortens the plan of savings, or a given one
	Genetic Method = "genetic" // does so with populations of random keys
	Exact   Method = "exact"   // proves the search's tour optimal, or finds the one that is
)

// iterates reports whether a method improves a plan step by step, so that it has a seed and iterations, and a
// plan to give after a cancel.
func (m Method) iterates() bool { return m == Search || m == Genetic || m == Exact }

// Options steer a job. Each field is the option of that name, so MaxStops is the flag --max-stops; OptionTable
// describes them all. A zero field means the default. Lengths are in Unit, and stops are named by their ids.
//
// This package reads and writes no files. The fields marked "for files" steer those of the command and the C library;
// a Go program fills in the Input instead.
type Options struct {
	Method   Method
	Dense    bool
	Backend  backend.Kind
	Threads  int
	Metric   geo.Metric
	Unit     geo.Unit
	Rounding geo.Rounding

	Seconds    float64
	Iterations int
	Batch      int
	Seed       *int64
	Initial    string // for files
	Breeding
	Proving

	Depot       string
	Capacity    float64
	DemandField string
	MaxStops    int
	MaxLength   float64

	Start, End string
	Open       bool

	Fleet                      string // for files
	Vehicles                   int
	Capacities                 []Capacity
	Speed                      float64
	MaxDuration, Shift         string // as text, such as "7:30" and "08:00-17:00"
	Service, ServiceField      string
	WindowField                string
	WindowStartField           string
	WindowEndField             string
	PriorityField              string
	FixedCost, CostPerDistance *float64
	Balance                    bool
	RefuelTime                 string

	Travel
	Reading

	// For Compare.
	Backends []backend.Kind
	Pair     []string

	// For NewMatrix.
	Form    Form
	Nearest int
	Within  float64

	// For files.
	Targets                     string
	Precision                   Precision
	IDField, LonField, LatField string
	Where                       []Condition
	Costs, CostField            string
}

// Option is one row of the table that the command line, the C library and the QGIS plugin share.
type Option struct {
	Name string `json:"name"`
	// Type is flag, integer, number, text, choice, choices (several, between commas), field (a column's
	// name), fields and ids (between commas), file (a path), conditions (each setting adds one), duration, span (of
	// time), amounts (NAME=NUMBER, between commas) or value (of a column).
	Type    string   `json:"type"`
	Choices []string `json:"choices,omitempty"` // their order is fixed; new ones come last
	Default string   `json:"default,omitempty"`
	Label   string   `json:"label"`
	Help    string   `json:"help"`
	// Jobs lists what takes the option: solve, compare, check, evolve, matrix and calibrate; read, plan-file and matrix-file for options
	// that only concern files. Solve, compare and check also take those marked ends, which suit a single
	// tour too, and those marked fleet or fleet-file. They and matrix take those marked travel or travel-file, and
	// matrix those marked travel-matrix.
	Jobs []string `json:"jobs"`

	bind binding
}

// binding ties an option to its field of Options.
type binding struct {
	set func(o *Options, value string) error
	get func(o *Options) string // empty for a zero field
}

// Set sets the option of that name, spelled as a flag without its dashes, from text. An empty value
// restores the default.
func (o *Options) Set(name, value string) error {
	option, err := optionNamed(name)
	if err != nil {
		return err
	}
	return option.apply(o, value)
}

func (option *Option) apply(o *Options, value string) error {
	if err := option.bind.set(o, value); err != nil {
		return fault.Input("option %s: %q %w", option.Name, value, err)
	}
	return nil
}

func optionNamed(name string) (*Option, error) {
	spelled := strings.ReplaceAll(strings.ToLower(name), "_", "-")
	at := slices.IndexFunc(optionTable, func(option Option) bool { return option.Name == spelled })
	if at < 0 {
		return nil, fault.Input("there is no option %q", name)
	}
	return &optionTable[at], nil
}

func (o *Options) isSet(name string) bool {
	option, err := optionNamed(name)
	return err == nil && option.bind.get(o) != ""
}

// UsesFleetOptions reports whether an option marked ends, fleet or fleet-file is set. A job may then read
// any column of the stops, as it may with an input's Fleet; otherwise it reads only loads.
func (o *Options) UsesFleetOptions() bool {
	return slices.ContainsFunc(fleetOptions, func(option Option) bool { return option.bind.get(o) != "" })
}

// SetFlags sets options from text as a shell would split it, such as "--metric sphere --dense".
func (o *Options) SetFlags(flags string) error {
	words, err := shlex.Split(flags)
	if err != nil {
		return fault.Input("options %q: %w", flags, err)
	}
	for len(words) > 0 {
		flag, dashed := strings.CutPrefix(words[0], "--")
		if !dashed {
			return fault.Input("%q is no option; options begin with --", words[0])
		}
		name, value, valued := strings.Cut(flag, "=")
		option, err := optionNamed(name)
		if err != nil {
			return err
		}
		switch words = words[1:]; {
		case valued:
		case option.Type == "flag":
			value = "true"
		case len(words) == 0:
			return fault.Input("option %s needs a value", option.Name)
		default:
			value, words = words[0], words[1:]
		}
		if err := option.apply(o, value); err != nil {
			return err
		}
	}
	return nil
}

// checked returns the options as Set would have left them, for fields that Go callers filled in.
func (o Options) checked() (Options, error) {
	for _, option := range optionTable {
		if err := option.apply(&o, option.bind.get(&o)); err != nil {
			return o, err
		}
	}
	return o, nil
}
