package sandbox

import (
	"io"
	"os"
	"slices"
	"sync"
)

// stream keeps the end of what comes through a pipe.
type stream struct {
	keep   int
	closed chan struct{}
	// line gets a token once a whole line has come.
	line chan struct{}

	mu    sync.Mutex
	data  []byte
	total int64
}

// open returns the pipe's writing end.
func (s *stream) open() (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.closed, s.line = make(chan struct{}), make(chan struct{}, 1)
	go func() {
		defer close(s.closed)
		defer r.Close()
		_, _ = io.Copy(s, r) // An error only means that the stream has ended.
	}()
	return w, nil
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.total += int64(len(p))
	s.data = append(s.data, p...)
	if len(s.data) > 2*s.keep {
		s.data = append(s.data[:0], s.data[len(s.data)-s.keep:]...)
	}
	if slices.Contains(p, '\n') {
		select {
		case s.line <- struct{}{}:
		default:
		}
	}
	return len(p), nil
}

func (s *stream) tail() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.data[max(0, len(s.data)-s.keep):])
}

func (s *stream) overflowed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.total > int64(s.keep)
}
