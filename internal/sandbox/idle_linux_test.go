package sandbox

import (
	"bufio"
	"fmt"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// pollProbe asks a server three times, and sleeps between. Each answer is due within a minute.
func pollProbe(sleep string) error {
	pause, err := time.ParseDuration(sleep)
	if err != nil {
		return err
	}
	started := time.Now()
	for range 3 {
		conn, err := net.DialTimeout("tcp", "127.0.0.1:3128", time.Minute)
		if err != nil {
			return err
		}
		_ = conn.SetDeadline(time.Now().Add(time.Minute))
		fmt.Fprintln(conn, "ready?")
		if _, err := bufio.NewReader(conn).ReadString('\n'); err != nil {
			return err
		}
		time.Sleep(pause)
	}
	fmt.Print(time.Since(started), " ", time.Now().Round(0).Sub(started))
	return nil
}

func TestIdleTimeIsSkipped(t *testing.T) {
	t.Parallel()
	if runtime.GOARCH != "amd64" {
		t.Skip("only x86-64 has its clock moved")
	}
	for name, c := range map[string]struct {
		sleep    time.Duration
		programs []string
		allowed  bool
		skipped  bool
	}{
		// In real time, these sleeps would outlast the sandbox's cap.
		"skipped":         {9 * time.Minute, []string{testBinary()}, true, true},
		"not allowed":     {300 * time.Millisecond, []string{testBinary()}, false, false},
		"another program": {300 * time.Millisecond, nil, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := open(t, Spec{Programs: map[string]string{probePath: testBinary()}, Limits: roomy})
			listener, err := box.Listen(3128)
			require.NoError(t, err)
			listener = box.SkipIdleTime(listener, c.programs, func() bool { return c.allowed })
			defer listener.Close()
			go answerSlowly(listener)
			out, ok := inside(t, box, "poll", c.sleep.String())
			require.True(t, ok, "no deadline may pass while the server is slow: %s", out)
			first, second, _ := strings.Cut(out, " ")
			monotonic, _ := time.ParseDuration(first)
			ofDay, _ := time.ParseDuration(second)
			require.GreaterOrEqual(t, monotonic, 3*c.sleep)
			require.Equal(t, c.skipped, monotonic-ofDay > 200*time.Millisecond, out)
		})
	}
}

// answerSlowly dawdles before each step, as a server on a busy machine does.
func answerSlowly(listener net.Listener) {
	const dawdle = 300 * time.Millisecond
	for {
		time.Sleep(dawdle)
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		time.Sleep(dawdle)
		_, _ = bufio.NewReader(conn).ReadString('\n')
		time.Sleep(dawdle)
		fmt.Fprintln(conn, "not yet")
		_ = conn.Close()
	}
}
