package gpu

import (
	"errors"
	"runtime"

	"geotour/internal/fault"
)

// Module is a caller's own PTX on a session's card. It lives until the session's Close.
type Module struct {
	session *Session
	kernels kernelSet
}

// Load compiles PTX, and looks for the named kernels in it. Text that the driver refuses is bad input. That and a
// cancel leave the session as it was.
func (s *Session) Load(ptx string, names ...string) (*Module, error) {
	var c *compilation
	if s.do("to load PTX", func() error { c = compile(s.ordinal, ptx, names); return nil }); s.err != nil {
		return nil, s.err
	}
	if err := s.await(c); err != nil {
		go c.discard(s.ordinal)
		return nil, err
	}
	if errors.Is(c.err, fault.ErrInput) {
		return nil, c.err
	}
	if c.err != nil {
		s.err = fault.GPU("the GPU failed to load PTX: %w", c.err)
		return nil, s.err
	}
	s.unloads = append(s.unloads, c.unload)
	return &Module{s, c.kernels}, nil
}

// discard unloads a module that nobody waits for any more.
func (c *compilation) discard(ordinal int) {
	<-c.done
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if c.err == nil && enter(ordinal) == nil {
		c.unload()
		leave()
	}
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
