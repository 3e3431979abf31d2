package main

import (
	"errors"

	"github.com/spf13/pflag"

	"geotour/internal/fault"
	"geotour/vrp/option"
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
	// code is the exit code of a command that has reported its own errors.
	code int

	stdout, stderr printer
	bar            *progressBar
}

// flags returns the flags of a command, bound to the call.
func (c *call) flags(cmd *command) *pflag.FlagSet {
	flags := option.NewFlagSet(cmd.name)
	if cmd.output != "" {
		flags.StringArrayVarP(&c.outputs, "output", "o", nil, cmd.output)
	}
	flags.BoolVar(&c.json, "json", false, "print the result as JSON")
	if cmd.jobs != nil {
		c.options.AddFlags(flags, cmd.jobs...)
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
