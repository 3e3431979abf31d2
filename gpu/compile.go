package gpu

import (
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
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
	go func() {
		defer close(c.done)
		defer fault.Recover(&c.err)
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if c.err = enter(ordinal); c.err == nil {
			defer leave()
			c.kernels, c.unload, c.err = loadModule(ptx, names)
		}
	}()
	return c
}

func (c *compilation) ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

type moduleOnCard struct {
	name    string
	ordinal int
}

var (
	compiledLock sync.Mutex
	compiled     = map[moduleOnCard]*compilation{} // these stay loaded until the process ends
)

// compileOwn starts on one of geotour's modules, unless that is done or under way.
func compileOwn(ordinal int, name string) *compilation {
	compiledLock.Lock()
	defer compiledLock.Unlock()
	key := moduleOnCard{name, ordinal}
	if c := compiled[key]; c == nil || c.ended() && c.err != nil { // the card may have been full
		compiled[key] = compile(ordinal, sources()[name].ptx, sources()[name].kernels)
	}
	return compiled[key]
}

// await returns once a compilation has ended, or with the error of a cancel.
func (s *Session) await(c *compilation) error {
	const noticeable = 50 * time.Millisecond
	slow := time.After(noticeable)
	for !c.ended() {
		select {
		case <-c.done:
		case <-s.ctx.Done():
			return s.ctx.Err()
		case <-slow:
			if s.OnCompile != nil {
				defer s.OnCompile()()
			}
		}
	}
	return nil
}

// Compile loads the modules of the named files in kernels, such as "search", or else all. A launch loads its own
// module, so this is for keeping that out of a measurement. A cancel of the wait is the session's failure.
func (s *Session) Compile(modules ...string) {
	var wanted []*compilation
	s.do("to load its kernels", func() error {
		for name := range sources() {
			if len(modules) == 0 || slices.Contains(modules, name) {
				wanted = append(wanted, compileOwn(s.ordinal, name))
			}
		}
		for _, c := range wanted {
			if began := time.Now(); !c.ended() {
				if s.err = s.await(c); s.err != nil {
					break
				}
				startUp.Add(int64(time.Since(began)))
			}
			if c.err != nil {
				return errors.New(c.err.Error()) // which is no fault of the input
			}
			maps.Copy(s.kernels, c.kernels)
		}
		return nil
	})
}

// launch queues one of geotour's own kernels.
func (s *Session) launch(q queue, kernel string, blocks, threads int, args []int64) {
	if _, loaded := s.kernels[kernel]; !loaded {
		for name, module := range sources() {
			if slices.Contains(module.kernels, kernel) {
				s.Compile(name)
			}
		}
	}
	s.do("to launch a kernel", func() error { return s.kernels.launch(q, kernel, blocks, threads, args) })
}
