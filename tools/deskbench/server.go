package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

const webhookSecret = "a secret for the benchmark alone"

// server is a real `reprodesk serve`, whose GitHub is a stand-in.
type server struct {
	address string
	cmd     *exec.Cmd
	github  *httptest.Server
}

func (b bench) command(ctx context.Context, databaseURL string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.binary, args...)
	cmd.Env = append(os.Environ(), "DATABASE_URL="+databaseURL, "REPRODESK_SOURCES=conda", "REPRODESK_WEBHOOK_SECRET="+webhookSecret,
		"REPRODESK_LOG_LEVEL=error")
	cmd.Stderr = os.Stderr
	return cmd
}

var addressLine = regexp.MustCompile(`is at (http://\S+)`)

func (b bench) serve(ctx context.Context, databaseURL string, flags ...string) (*server, error) {
	s := &server{github: httptest.NewServer(http.HandlerFunc(standIn))}
	s.cmd = b.command(ctx, databaseURL,
		append([]string{"serve", "--addr", "127.0.0.1:0", "--poll-releases", "0", "--github-url", s.github.URL}, flags...)...)
	// Linux may share the cores out by session, and the load that we make is not the server's.
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	out, err := s.cmd.StdoutPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		s.github.Close()
		return nil, err
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if m := addressLine.FindStringSubmatch(lines.Text()); m != nil {
			go func() { _, _ = io.Copy(io.Discard, out) }()
			s.address = m[1]
			return s, nil
		}
	}
	s.stop()
	return nil, errors.New("the server ended before it gave its address")
}

func (s *server) stop() {
	_ = s.cmd.Process.Signal(os.Interrupt)
	_ = s.cmd.Wait()
	s.github.Close()
}

var peakLine = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// peakMegabytes is the most memory that the server's own process has held.
func (s *server) peakMegabytes() (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	m := peakLine.FindSubmatch(status)
	if m == nil {
		return 0, fmt.Errorf("reading the server's memory: %w", errors.Join(err, errors.ErrUnsupported))
	}
	kilobytes, err := strconv.Atoi(string(m[1]))
	return kilobytes * 1024 / 1e6, err
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}

// send reads the whole answer, and fails on any but a 2xx that has the wanted text.
func send(request *http.Request, want string) error {
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode/100 != 2 || !bytes.Contains(body, []byte(want)) {
		return fmt.Errorf("%s answered %s, and %q was wanted: %.200s", request.URL.RequestURI(), response.Status, want, body)
	}
	return err
}

// standIn knows only that the repository is public. The desk would hide one that GitHub does not show.
func standIn(w http.ResponseWriter, r *http.Request) {
	if !strings.HasSuffix(r.URL.Path, repository) {
		http.Error(w, "{}", http.StatusBadGateway)
		return
	}
	_, _ = fmt.Fprintf(w, `{"id": 1, "full_name": %q, "private": false, "visibility": "public"}`, repository)
}
