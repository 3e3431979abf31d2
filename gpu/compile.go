package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"geotour/internal/fault"
)

// compilation is a module that the driver compiles for a card, which takes seconds unless its cache has the result.
// That cannot be interrupted, so it runs aside. The other fields may be read once done is closed.
type compilation struct {
	done    chan struct{}
	program program
	err     error
}

func compile(d driver, load func() (program, error)) *compilation {
	c := &compilation{done: make(chan struct{})}
	compiling.Add(1)
	go func() {
		defer close(c.done)
		defer compiling.Add(-1)
		defer fault.Recover(&c.err)
		c.err = onDevice(d, func() (err error) {
			c.program, err = load()
			return err
		})
	}()
	return c
}

// compiling counts the compilations under way. During one, the driver holds back the calls of all other threads.
var compiling atomic.Int32

// onDevice makes calls of the driver outside any session.
func onDevice(d driver, calls func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	return calls()
}

func (c *compilation) ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

type moduleOnDevice struct {
	name, settled string
	device        int
}

var (
	compiledLock sync.Mutex
	compiled     = map[moduleOnDevice]*compilation{} // these stay loaded until the process ends
)

// compileOwn starts on one of geotour's modules, unless that is done or under way.
func (s *Session) compileOwn(name string, settled Settled) *compilation {
	compiledLock.Lock()
	defer compiledLock.Unlock()
	key := moduleOnDevice{name: name, settled: fmt.Sprint(settled), device: s.device.Number}
	if c := compiled[key]; c == nil || c.ended() && c.err != nil { // the card may have been full
		d := s.driver
		compiled[key] = compile(d, func() (program, error) { return d.loadOwn(name, settled) })
	}
	return compiled[key]
}

// await returns once nothing is being compiled. A cancel ends a wait that has become noticeable, and is then the
// session's failure.
func (s *Session) await() {
	const poll, noticeable = 200 * time.Microsecond, 100 * time.Millisecond
	if compiling.Load() == 0 {
		return
	}
	for began := time.Now(); compiling.Load() > 0 && time.Since(began) < noticeable; {
		time.Sleep(poll)
	}
	if compiling.Load() > 0 && s.OnCompile != nil {
		defer s.OnCompile()()
	}
	for s.err == nil && compiling.Load() > 0 {
		time.Sleep(25 * poll)
		s.err = s.ctx.Err()
	}
}

// finish waits for a compilation, and returns its failure or the session's.
func (s *Session) finish(c *compilation) error {
	s.await()
	if s.err != nil {
		return s.err
	}
	<-c.done
	return c.err
}

// Compile loads the modules of the named files in kernels, such as "cvrp", or else all that the device can
// run without Settle. A launch loads its own module, so this is for keeping that out of a measurement.
func (s *Session) Compile(modules ...string) { s.load(nil, modules...) }

func (s *Session) load(settled Settled, modules ...string) {
	wanted := map[string]*compilation{}
	s.do("to load its kernels", func() error {
		for _, name := range s.driver.modules() {
			if len(modules) == 0 && name != settledModule || slices.Contains(modules, name) {
				wanted[name] = s.compileOwn(name, settled)
			}
		}
		for name, c := range wanted {
			began, ready := time.Now(), c.ended()
			if err := s.finish(c); err != nil {
				return errors.New(err.Error()) // which is no fault of the input
			}
			if !ready {
				startUp.Add(int64(time.Since(began)))
			}
			s.programs[name] = c.program
		}
		return nil
	})
}

// launch queues one of geotour's own kernels.
func (s *Session) launch(q queue, kernel string, blocks, threads int, args Args) {
	if s.homes[kernel] == nil && s.driver != nil {
		module := s.driver.moduleOf(kernel)
		if s.programs[module] == nil && module != settledModule {
			s.Compile(module)
		}
		s.homes[kernel] = s.programs[module]
	}
	s.words = args.appendWords(s.words[:0])
	s.do("to launch a kernel", func() error {
		if s.homes[kernel] == nil {
			return fmt.Errorf("there is no kernel %s", kernel)
		}
		return s.driver.launch(q, s.homes[kernel], kernel, blocks, threads, s.words)
	})
}

// Module is a caller's own PTX on a session's card. It lives until the session's Close.
type Module struct {
	session *Session
	program program
	kernels []string
}

// Load compiles PTX, and looks for the named kernels in it. Text that the driver refuses is bad input, and
// leaves the session as it was.
func (s *Session) Load(ptx string, names ...string) (*Module, error) {
	var (
		c       *compilation
		found   []string
		unload  func()
		refusal error
	)
	s.do("to load PTX", func() error {
		d := s.driver
		c = compile(d, func() (p program, err error) {
			p, found, unload, err = d.loadPTX(ptx, names)
			return p, err
		})
		s.unloads = append(s.unloads, func() {
			<-c.done
			if c.err == nil {
				unload()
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
	return &Module{session: s, program: c.program, kernels: found}, nil
}

// Has reports whether Load found a kernel.
func (m *Module) Has(kernel string) bool { return slices.Contains(m.kernels, kernel) }

// Launch queues one of the module's kernels. Each of its parameters is 64 bits wide: an integer, a Float or a Slice's
// Arg.
func (m *Module) Launch(kernel string, blocks, threads int, args ...int64) {
	m.session.do("to launch a kernel", func() error {
		return m.session.driver.launch(mainQueue, m.program, kernel, blocks, threads, args)
	})
}
