// Command geotour plans tours through the stops in a file, and measures the distances between them.
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"

	"github.com/spf13/pflag"

	"geotour/internal/fault"
	"geotour/internal/memory"
	"geotour/vrp/solve"
)

// The exit codes.
const (
	exitOK       = 0
	exitFailure  = 1
	exitBadInput = 2
	// exitNoReader is what a shell shows for a program that SIGPIPE ended.
	exitNoReader = 141
)

// command is one of geotour's jobs.
type command struct {
	name     string
	operands []string
	summary  string
	details  string                      // for its own help, after a line feed
	jobs     []string                    // whose options it takes
	output   string                      // the help of -o; empty if it writes no files
	more     func(*call, *pflag.FlagSet) // if not nil, adds flags
	run      func(context.Context, *call) error
}

var commands = []*command{
	&solveCommand, &matrixCommand, &compareCommand, &checkCommand, &vroomCommand, &calibrateCommand, &devicesCommand,
}

func main() {
	memory.SteerCollector()
	os.Exit(run(watchSignals(), os.Args[1:], os.Stdout, os.Stderr))
}

// run carries out a command line and returns the exit code.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	results := bufio.NewWriter(stdout)
	c := &call{stdout: printer{results}, stderr: printer{stderr}, bar: newProgressBar(stderr)}
	err := dispatch(ctx, c, args)
	c.bar.clear()
	errFlush := results.Flush()
	if err == nil && errors.Is(errFlush, syscall.EPIPE) {
		return exitNoReader
	}
	switch err = cmp.Or(err, errFlush); {
	case err == nil:
		return c.code
	case errors.Is(err, context.Canceled):
		c.stderr.printf("geotour: interrupted\n")
		return exitFailure
	}
	c.stderr.printf("geotour: %v\n", err)
	if errors.Is(err, solve.ErrInput) || errors.Is(err, solve.ErrTooLarge) {
		return exitBadInput
	}
	return exitFailure
}

func dispatch(ctx context.Context, c *call, args []string) error {
	if len(args) == 0 {
		printOverview(c.stderr)
		return fault.Input("name a command")
	}
	switch args[0] {
	case "--version", "-V", "version":
		c.stdout.printf("geotour %s\n", solve.Version)
		return nil
	case "--help", "-h", "help":
		if len(args) == 1 {
			printOverview(c.stdout)
			return nil
		}
		args = []string{args[1], "--help"}
	}
	at := slices.IndexFunc(commands, func(cmd *command) bool { return cmd.name == args[0] })
	if at < 0 {
		return fault.Input("there is no command %q; the commands are %s", args[0], commandNames())
	}
	cmd := commands[at]
	if cmd == &vroomCommand {
		c.code = runVroom(ctx, c, args[1:])
		return nil
	}
	flags := c.flags(cmd)
	err := c.parse(cmd, flags, args[1:])
	if errors.Is(err, pflag.ErrHelp) {
		printHelp(c.stdout, cmd, flags)
		return nil
	}
	if err != nil {
		return err
	}
	return cmd.run(ctx, c)
}

// printer writes to the terminal or a pipe. It hides errors, lest they keep a file from being written; those
// on standard output surface when run flushes it.
type printer struct{ io.Writer }

func (p printer) Write(text []byte) (int, error) {
	_, _ = p.Writer.Write(text)
	return len(text), nil
}

func (p printer) printf(format string, args ...any) { _, _ = fmt.Fprintf(p, format, args...) }
