// Package faultinject lets tests make the GPU fail. Package gpu asks it before each call of the driver.
package faultinject

import (
	"errors"
	"sync/atomic"
)

// Plan says how the card fails, for the whole process.
type Plan struct {
	// FailAt counts the one call that fails, from 1.
	FailAt int64
	// Pretend puts a quick card into any machine, which starts and then fails at every call.
	Pretend bool

	calls atomic.Int64
}

var (
	current   atomic.Pointer[Plan]
	errWanted = errors.New("a test has broken it")
)

// During does the work under the plan, and returns the number of calls that were made.
func (p *Plan) During(work func()) int64 {
	current.Store(p)
	defer current.Store(nil)
	work()
	return p.calls.Load()
}

// Pretends reports whether there is a pretended card.
func Pretends() bool {
	p := current.Load()
	return p != nil && p.Pretend
}

// Call makes a call of the driver, unless it is to fail.
func Call(call func() error) error {
	if p := current.Load(); p != nil && (p.calls.Add(1) == p.FailAt || p.Pretend) {
		return errWanted
	}
	return call()
}
