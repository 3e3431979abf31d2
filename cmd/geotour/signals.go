package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echoTime is how long a repeated SIGTERM or SIGHUP counts as the first: timeout and closing terminals send two.
const echoTime = time.Second

// watchSignals returns a context that Ctrl-C, SIGTERM or a hang-up cancels. A second signal ends the program at
// once. A closed pipe does not end it, as there may be files to write.
func watchSignals() context.Context {
	signal.Ignore(syscall.SIGPIPE)
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	context.AfterFunc(ctx, func() {
		signal.Reset(os.Interrupt)
		time.AfterFunc(echoTime, stop)
	})
	return ctx
}
