package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// condaHome is the cache's folder for the channel's index, and the key of its lock.
const condaHome = "conda"

// ownSetting matches the variables that may hold secrets, which a package's install script must not see.
var ownSetting = regexp.MustCompile(`^(REPRODESK_|DATABASE_URL|PGPASSWORD)`)

var errNoMicromamba = errors.New("micromamba is not on PATH; https://mamba.readthedocs.io says how to install it")

// micromambaError is what micromamba said when it gave up.
type micromambaError struct{ message string }

func (e *micromambaError) Error() string { return "micromamba: " + e.message }

var (
	// curl's code 22 is an HTTP status; all its others are about the connection.
	transportFailure = regexp.MustCompile(`(?i)Download error \((\d|1\d|2[013-9]|[3-9]\d)\)|` +
		`(status:?|error:?|code:?) \(?(408|429|5\d\d)\b|\((408|429|5\d\d)\)`)
	machineFailure = regexp.MustCompile(`(?i)no space left|quota exceeded|permission denied|read-only file|` +
		`cannot allocate|bad_alloc|signal: `)
)

// transient reports whether the network or this machine is to blame, not the package.
func (e *micromambaError) transient() bool {
	return transportFailure.MatchString(e.message) || machineFailure.MatchString(e.message)
}

// micromamba runs a command that writes only under home, and returns its JSON.
func micromamba(ctx context.Context, home string, retries int, args ...string) ([]byte, error) {
	program, err := exec.LookPath("micromamba")
	if err != nil {
		return nil, errNoMicromamba
	}
	if err := os.MkdirAll(home, 0o755); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, append(args, "--json")...)
	cmd.WaitDelay = time.Second
	// Its own HOME keeps our prefixes out of the user's list of environments. The
	// user's settings, such as a proxy, still count.
	cmd.Env = slices.DeleteFunc(append(userSettings(), os.Environ()...), ownSetting.MatchString)
	cmd.Env = append(cmd.Env,
		"HOME="+home, "XDG_CACHE_HOME="+home, "MAMBA_ROOT_PREFIX="+home, "CONDA_PKGS_DIRS="+filepath.Join(home, "pkgs"),
		"MAMBA_REMOTE_MAX_RETRIES="+strconv.Itoa(retries), "MAMBA_REMOTE_CONNECT_TIMEOUT_SECS=5")
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, &micromambaError{complaint(stdout.Bytes(), stderr.String(), err)}
	}
	return stdout.Bytes(), nil
}

func userSettings() []string {
	var env []string
	for variable, name := range map[string]string{"CONDARC": ".condarc", "MAMBARC": ".mambarc"} {
		if file := filepath.Join(os.Getenv("HOME"), name); exists(file) {
			env = append(env, variable+"="+file)
		}
	}
	return env
}

// complaint makes one line of a failed command's errors.
func complaint(stdout []byte, stderr string, exit error) string {
	var answer struct {
		Log      []struct{ Level, Message string } `json:"log_history"`
		Problems []string                          `json:"solver_problems"`
	}
	_ = json.Unmarshal(stdout, &answer) // Older releases complain on standard error alone.
	text := strings.Join(answer.Problems, " ")
	for _, line := range answer.Log {
		if line.Level == "error" || line.Level == "critical" {
			text += " " + line.Message
		}
	}
	text, _, _ = strings.Cut(text+" "+stderr, "If you run into this error")
	if text = strings.Join(strings.Fields(text), " "); text == "" {
		return exit.Error()
	}
	return fmt.Sprintf("%.500s", text)
}
