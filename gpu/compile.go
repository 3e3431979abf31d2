package gpu

import (
	"cmp"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"geotour/internal/fault"
)

// source is the PTX of one of geotour's own modules.
type source struct {
	ptx     string
	kernels []string
}

// compilation is PTX that the driver compiles for a card, which takes seconds unless its cache has the result.
// That cannot be interrupted, so it runs aside. The other fields may be read once done is closed.
type compilation struct {
	done    chan struct{}
	kernels kernelSet
	unload  func()
	err     error
}

func compile(ordinal int, ptx string, names []string) *compilation {
	c := &compilation{done: make(chan struct{})}
	compiling.Add(1)
	go func() {
		defer close(c.done)
		defer compiling.Add(-1)
		defer fault.Recover(&c.err)
		c.err = onDevice(ordinal, func() (err error) {
			c.kernels, c.unload, err = loadModule(ptx, names)
			return err
		})
	}()
	return c
}

// compiling counts the compilations under way. During one, the driver holds back the calls of all other threads.
var compiling atomic.Int32

// onDevice makes calls of the driver outside any session.
func onDevice(ordinal int, calls func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := enter(ordinal); err != nil {
		return err
	}
	defer leave()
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
	name    string
	ordinal int
}

var (
	compiledLock sync.Mutex
	compiled     = map[moduleOnDevice]*compilation{} // these stay loaded until the process ends
)

// compileOwn starts on one of geotour's modules, unless that is done or under way.
func compileOwn(ordinal int, name string) *compilation {
	compiledLock.Lock()
	defer compiledLock.Unlock()
	key := moduleOnDevice{name: name, ordinal: ordinal}
	if c := compiled[key]; c == nil || c.ended() && c.err != nil { // the card may have been full
		compiled[key] = compile(ordinal, sources()[name].ptx, sources()[name].kernels)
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

// Compile loads the modules of the named files in kernels, such as "cvrp", or else all. A launch loads its own
// module, so this is for keeping that out of a measurement.
func (s *Session) Compile(modules ...string) {
	var wanted []*compilation
	s.do("to load its kernels", func() error {
		for name := range sources() {
			if len(modules) == 0 || slices.Contains(modules, name) {
				wanted = append(wanted, compileOwn(s.ordinal, name))
			}
		}
		for _, c := range wanted {
			began, ready := time.Now(), c.ended()
			if err := s.finish(c); err != nil {
				return errors.New(err.Error()) // which is no fault of the input
			}
			if !ready {
				startUp.Add(int64(time.Since(began)))
			}
			maps.Copy(s.kernels, c.kernels)
		}
		return nil
	})
}

// launch queues one of geotour's own kernels.
func (s *Session) launch(q queue, kernel string, blocks, threads int, args Args) {
	if _, loaded := s.kernels[kernel]; !loaded {
		for name, module := range sources() {
			if slices.Contains(module.kernels, kernel) {
				s.Compile(name)
			}
		}
	}
	s.words = args.appendWords(s.words[:0])
	s.do("to launch a kernel", func() error { return s.kernels.launch(q, kernel, blocks, threads, s.words) })
}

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
			<-c.done
			if c.err == nil {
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
	return &Module{session: s, kernels: c.kernels}, nil
}

// Has reports whether Load found a kernel.
func (m *Module) Has(kernel string) bool {
	_, found := m.kernels[kernel]
	return found
}

// Launch queues one of the module's kernels. Each of its parameters is 64 bits wide: an integer, a Float or a Slice's
// Arg.
func (m *Module) Launch(kernel string, blocks, threads int, args ...int64) {
	m.session.do("to launch a kernel", func() error {
		return m.kernels.launch(mainQueue, kernel, blocks, threads, args)
	})
}
