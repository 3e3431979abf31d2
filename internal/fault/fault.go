// Package fault sorts errors into the kinds that callers act on.
package fault

import (
	"errors"
	"fmt"
)

// The kinds, for errors.Is.
var (
	ErrInput    = errors.New("bad input")
	ErrTooLarge = errors.New("too large")
	ErrGPU      = errors.New("GPU not usable")
)

// Input reports input or an option that the user has to correct.
func Input(format string, args ...any) error {
	return sorted{error: fmt.Errorf(format, args...), kind: ErrInput}
}

// TooLarge reports work that passes a limit or does not fit into memory.
func TooLarge(format string, args ...any) error {
	return sorted{error: fmt.Errorf(format, args...), kind: ErrTooLarge}
}

// GPU reports a card that is absent, full or failing.
func GPU(format string, args ...any) error {
	return sorted{error: fmt.Errorf(format, args...), kind: ErrGPU}
}

type sorted struct {
	error
	kind error
}

func (e sorted) Unwrap() []error { return []error{e.error, e.kind} }

// Recover turns a panic into an error. It has to be deferred.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v", cause)
	}
}
