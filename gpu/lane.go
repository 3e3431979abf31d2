package gpu

import "unsafe"

// Lane carries results from kernels to the host. It has its own queue and a page-locked buffer, so one
// lane computes and copies while the host reads another's buffer. It lives until the session's Close.
type Lane[T any] struct {
	Slice[T]
	queue  queue
	pinned []T
}

// NewLane allocates so many values on the card, and so many page-locked ones on the host.
func NewLane[T any](s *Session, onDevice, onHost int) *Lane[T] {
	l := &Lane[T]{Slice: Make[T](s, onDevice)}
	s.do("to make a queue", func() (err error) {
		if l.queue, err = s.driver.newQueue(); err == nil {
			s.queues = append(s.queues, l.queue)
		}
		return err
	})
	s.do("to lock host memory", func() error {
		host, err := s.driver.pin(l.bytes(onHost))
		if err == nil {
			l.pinned, s.pinned = unsafe.Slice((*T)(host), onHost), append(s.pinned, host)
		}
		return err
	})
	return l
}

// Launch is Session.Launch on the lane's queue.
func (l *Lane[T]) Launch(kernel string, blocks, threads int, args ...any) {
	l.session.launch(l.queue, kernel, blocks, threads, args)
}

// Fetch queues a copy of n values, from first on, into the host's buffer.
func (l *Lane[T]) Fetch(first, n int) {
	l.session.do("in a copy", func() error {
		return l.session.driver.fetch(l.queue, l.From(first).address, unsafe.Pointer(&l.pinned[:n][0]), l.bytes(n))
	})
}

// Wait returns the host's buffer once the queue is empty; nil if the session has failed.
func (l *Lane[T]) Wait() []T {
	l.session.do("in a kernel or a copy", func() error { return l.session.driver.synchronize(l.queue) })
	if l.session.err != nil {
		return nil
	}
	return l.pinned
}
