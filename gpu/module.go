package gpu

import (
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
	if s.err != nil {
		return nil, s.err
	}
	kernels, unload, err := loadModule(ptx, names)
	if errors.Is(err, fault.ErrInput) {
		return nil, err
	}
	if s.do("to load PTX", func() error { return err }); s.err != nil {
		return nil, s.err
	}
	s.unloads = append(s.unloads, unload)
	return &Module{s, kernels}, nil
}

// Has reports whether Load found a kernel.
func (m *Module) Has(kernel string) bool {
	_, found := m.kernels[kernel]
	return found
}

// Launch is Session.Launch for the module's kernels.
func (m *Module) Launch(kernel string, blocks, threads int, args ...int64) {
	m.session.do("to launch a kernel", func() error { return m.kernels.launch(mainQueue, kernel, blocks, threads, args) })
}
