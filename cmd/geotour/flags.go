package main

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"geotour/internal/fault"
	"geotour/vrp/solve"
)

// call is one command line, parsed, and the streams that it answers on.
type call struct {
	operands []string
	options  solve.Options
	// targetOptions steer the reading of a matrix's targets.
	targetOptions solve.Options
	outputs       []string
	json          bool
	calibration   calibration

	readWarnings []string

	stdout, stderr printer
	bar            *progressBar
}

// placeholders stand for an option's value in the help, by the option's type.
var placeholders = map[string]string{
	"integer": "N", "number": "NUMBER", "text": "ID", "field": "COLUMN", "fields": "COLUMN,COLUMN", "ids": "ID,ID", "file": "FILE",
	"conditions": "COLUMN=A,B", "choice": "NAME", "choices": "NAME,NAME", "flag": "bool",
	"value": "VALUE", "duration": "DURATION", "span": "FROM-TO", "amounts": "KIND=Q,KIND=Q",
}

// optionFlag is a row of the option table as a pflag.Value.
type optionFlag struct {
	solve.Option
	options *solve.Options
}

func (f optionFlag) Set(value string) error {
	if value == "" { // most likely a shell variable that was not set
		return fault.Input("option %s needs a value", f.Name)
	}
	return f.options.Set(f.Name, value)
}

func (f optionFlag) String() string { return f.Default }
func (f optionFlag) Type() string   { return placeholders[f.Option.Type] }

// flags returns the flags of a command, bound to the call.
func (c *call) flags(cmd *command) *pflag.FlagSet {
	flags := pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(strings.ToLower(name), "_", "-"))
	})
	if cmd.output != "" {
		flags.StringArrayVarP(&c.outputs, "output", "o", nil, cmd.output)
	}
	flags.BoolVar(&c.json, "json", false, "print the result as JSON")
	for _, option := range solve.OptionTable() {
		if !slices.ContainsFunc(option.Jobs, func(job string) bool { return slices.Contains(cmd.jobs, job) }) {
			continue
		}
		help := option.Help
		if len(option.Choices) > 0 {
			help = strings.Join(option.Choices, ", ") + ": " + help
		}
		flag := flags.VarPF(optionFlag{option, &c.options}, option.Name, "", help)
		if option.Type == "flag" {
			flag.NoOptDefVal = "true"
		}
	}
	if cmd.more != nil {
		cmd.more(c, flags)
	}
	return flags
}

func (c *call) parse(cmd *command, flags *pflag.FlagSet, args []string) error {
	err := flags.Parse(args)
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && errors.Is(err, solve.ErrInput) {
		return invalid.Unwrap()
	}
	if err != nil {
		return fault.Input("%w; see geotour %s --help", err, cmd.name)
	}
	switch c.operands = flags.Args(); {
	case len(c.operands) < len(cmd.operands):
		return fault.Input("%s is missing; usage: %s", cmd.operands[len(c.operands)], usage(cmd))
	case len(c.operands) > len(cmd.operands):
		return fault.Input("%q is one argument too many; usage: %s", c.operands[len(cmd.operands)], usage(cmd))
	}
	return nil
}
