package gpu

import (
	"regexp"
	"strconv"
	"strings"
)

// settledModule is the one that is compiled for the rules of a job. With the code for all rules, a card would spend
// most of its time on fetching instructions.
const settledModule = "sisr"

// Settled has the values that a module is compiled for, by their names without SETTLED_. See kernels/device.cuh.
type Settled map[string]int32

var settledName = regexp.MustCompile(`\bSETTLED_\w+`)

// putInto leaves the names that it lacks to the compiler's complaint.
func (s Settled) putInto(source string) string {
	if s == nil {
		return source
	}
	return settledName.ReplaceAllStringFunc(source, func(name string) string {
		if value, isKnown := s[strings.TrimPrefix(name, "SETTLED_")]; isKnown {
			return strconv.Itoa(int(value))
		}
		return name
	})
}

// Settle loads the kernels of the search for fleets for some values, in place of those that the session had.
func (s *Session) Settle(values Settled) {
	if s.device.Type == TypeCPU { // which takes long to compile, and has no use for it
		values = nil
	}
	clear(s.homes)
	s.load(values, settledModule)
}
