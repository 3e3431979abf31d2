package gpu

import (
	"cmp"
	"errors"

	"geotour/internal/fault"
)

// Module is a caller's own PTX on a session's card. It lives until the session's Close.
type Module struct {
	session *Session
	kernels kernelSet
}

// Load compiles PTX, and looks for the named kernels in it. Text that the driver refuses is bad input, and
// leaves the session as it was.
func (s *Session) Load(ptx string, names ...string) (*Module, error) {
	var (
		c       *compilation
		refusal error
	)
	s.do("to load PTX", func() error {
		c = compile(s.ordinal, ptx, names)
		s.unloads = append(s.unloads, func() {
			if <-c.done; c.err == nil {
				c.unload()
			}
		})
		if refusal = s.finish(c); errors.Is(refusal, fault.ErrInput) {
			return nil
		}
		return refusal
	})
	if err := cmp.Or(s.err, refusal); err != nil {
		return nil, err
	}
	return &Module{s, c.kernels}, nil
}

// Has reports whether Load found a kernel.
func (m *Module) Has(kernel string) bool {
	_, found := m.kernels[kernel]
	return found
}

// Launch queues one of the module's kernels. Each of its parameters is 64 bits wide: an integer, a Float or a Slice's Arg.
func (m *Module) Launch(kernel string, blocks, threads int, args ...int64) {
	m.session.do("to launch a kernel", func() error { return m.kernels.launch(mainQueue, kernel, blocks, threads, args) })
}
