package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"geotour/internal/app/format"
	"geotour/internal/app/vroom"
	"geotour/internal/fault"
	"geotour/vrp/option"
	"geotour/vrp/solve"
)

var vroomCommand = command{
	name:    "vroom",
	summary: "stand in for the solver VROOM",
	details: `
Answers a request in VROOM's JSON, from -i, from an argument or from standard input. It asks no server: the legs
come from the request's matrices, or from --roads. Exit codes: 1 internal error, 2 bad input, 3 routing error.`,
}

const (
	exitNoRoute  = 3
	vroomThreads = 4
)

// vroomCall is a command line of VROOM, whose errors have a form of their own.
type vroomCall struct {
	*call
	vroom.Settings
	input, output string
	version       bool
}

// runVroom returns the exit code.
func runVroom(ctx context.Context, c *call, args []string) int {
	v := &vroomCall{call: c}
	answer, err := v.answer(ctx, args)
	if ctx = pastInterrupt(ctx); answer != nil {
		err = v.write(ctx, answer)
	}
	code := exitFailure
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, vroom.ErrRouting):
		code = exitNoRoute
	case errors.Is(err, solve.ErrInput) || errors.Is(err, solve.ErrTooLarge):
		code = exitBadInput
	}
	c.stderr.printf("[Error] %v\n", err)
	_ = v.write(ctx, map[string]any{"code": code, "error": err.Error()}) // standard error has it too
	return code
}

func (v *vroomCall) write(ctx context.Context, answer any) error {
	encode := func(w io.Writer) error { return json.NewEncoder(w).Encode(answer) }
	if v.output == "" {
		return encode(v.stdout)
	}
	return format.WriteFile(ctx, v.output, encode)
}

func (v *vroomCall) flags() *pflag.FlagSet {
	flags, own := option.NewFlagSet("vroom"), option.NewFlagSet("geotour")
	flags.StringVarP(&v.input, "input", "i", "", "read the request from a `FILE`")
	flags.StringVarP(&v.output, "output", "o", "", "write the answer to a `FILE`")
	flags.Float64VarP(&v.Options.Seconds, "limit", "l", 0, "stop after so many `SECONDS` at the latest")
	flags.IntVarP(&v.Explore, "explore", "x", vroom.MaxExplore, "the work: each `LEVEL` from 0 to 5 doubles it")
	flags.IntVarP(&v.Options.Threads, "threads", "t", vroomThreads, "use `N` threads")
	flags.BoolVarP(&v.PlanMode, "choose-eta", "c", false, "keep the steps, choose their times and report violations")
	flags.BoolVarP(&v.Geometry, "geometry", "g", false, "add each route's line and distance; needs --roads")
	for _, names := range [][2]string{{"router", "r"}, {"host", "a"}, {"port", "p"}} {
		flags.FuncP(names[0], names[1], "refused, unless the matrices make a server needless", func(string) error {
			v.ServerFlags = append(v.ServerFlags, "-"+names[1]+" (--"+names[0]+")")
			return nil
		})
	}
	flags.BoolVarP(&v.version, "version", "v", false, "print the version")
	v.Options.AddFlags(own)
	for _, name := range []string{"backend", "device", "seed", "roads", "snap-limit"} {
		flags.AddFlag(own.Lookup(name))
	}
	return flags
}

// answer returns nil if it has printed the help or the version.
func (v *vroomCall) answer(ctx context.Context, args []string) (*vroom.Answer, error) {
	flags := v.flags()
	errFlags := flags.Parse(args)
	v.options.Roads, v.operands = v.Options.Roads, []string{v.input}
	if v.output != "" {
		if err := v.checkOutputs([]string{v.output}); err != nil {
			v.output = ""
			return nil, err
		}
	}
	switch o := v.Options; {
	case errors.Is(errFlags, pflag.ErrHelp):
		printHelp(v.stdout, &vroomCommand, flags)
		return nil, nil
	case errFlags != nil:
		v.output = "" // as the flags that were not read may name it as an input
		return nil, fault.Input("%w; see geotour vroom --help", errFlags)
	case v.version:
		v.stdout.printf("geotour %s\n", solve.Version)
		return nil, nil
	case !(o.Seconds >= 0) || o.Threads < 0 || v.Explore < 0:
		return nil, fault.Input("the values of -l, -t and -x cannot be below 0")
	case flags.NArg() > 1 || flags.NArg() == 1 && v.input != "":
		return nil, fault.Input("give the request once: by -i, or as one argument")
	case flags.Changed("limit") && o.Seconds == 0:
		v.Options.Seconds = 1e-9 // 0 would be no limit
	}
	text, err := v.request(ctx, flags.Arg(0))
	if err != nil {
		return nil, err
	}
	v.Warn = func(warning string) { v.stderr.printf("[Warning] %s\n", warning) }
	return vroom.Solve(ctx, text, v.Settings)
}

func (v *vroomCall) request(ctx context.Context, argument string) (text []byte, err error) {
	switch {
	case v.input != "":
		text, err = os.ReadFile(v.input)
	case argument == "":
		text, err = io.ReadAll(os.Stdin)
	case !strings.Contains(argument, "{"):
		err = errors.New("an argument holds the JSON itself; name a file by -i")
	default:
		text = []byte(argument)
	}
	if err != nil {
		err = fault.Input("cannot read the request: %w", err)
	}
	return text, cmp.Or(err, ctx.Err())
}
