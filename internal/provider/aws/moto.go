package aws

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/version"
)

const (
	pinnedMoto = "5.1.22"
	motoPort   = 5000
)

// moto is an installed moto, with the Python that runs it.
type moto struct {
	Version string
	Python  string
	// Home is Python's own prefix, and Path its folders of modules.
	Home string
	Path []string
}

// describeMoto runs on the host, so it reads moto's metadata and imports none of it.
const describeMoto = `
import importlib.metadata as m, json, os, sys
m.version("flask"), m.version("flask-cors")
print(json.dumps({"Version": m.version("moto"), "Python": os.path.realpath(sys.executable),
    "Home": sys.base_prefix, "Path": [p for p in sys.path if os.path.isdir(p)]}))`

// motoBeside asks the Python that lies beside a moto_server, as in any virtual
// or conda environment.
func motoBeside(ctx context.Context, server string) (moto, error) {
	server, err := filepath.EvalSymlinks(server)
	if err != nil {
		return moto{}, err
	}
	python := filepath.Join(filepath.Dir(server), "python3")
	description, err := exec.CommandContext(ctx, python, "-I", "-c", describeMoto).Output()
	var m moto
	if err == nil {
		err = json.Unmarshal(description, &m)
	}
	if err != nil {
		return moto{}, fmt.Errorf("asking the Python beside %s about moto: %w", server, err)
	}
	return m, nil
}

// motoOnPath is the operator's own moto, if it is usable and of the major that was tried.
var motoOnPath = sync.OnceValues(func() (moto, bool) {
	server, err := exec.LookPath("moto_server")
	if err != nil {
		return moto{}, false
	}
	m, err := motoBeside(context.Background(), server)
	return m, err == nil && version.Major(m.Version) == version.Major(pinnedMoto)
})

func motoVersion() string {
	if m, ok := motoOnPath(); ok {
		return m.Version
	}
	return pinnedMoto
}

func findMoto(ctx context.Context, machine backend.Machine) (moto, error) {
	if m, ok := motoOnPath(); ok {
		return m, nil
	}
	server, err := machine.Program(ctx, "moto="+pinnedMoto, "moto_server")
	if err != nil {
		return moto{}, fmt.Errorf("%w. Put micromamba on PATH, or the moto_server of an environment with moto[server] 5", err)
	}
	return motoBeside(ctx, server)
}

// serve starts an empty cloud and waits until it listens. It has a sandbox of
// its own: moto parses a stranger's requests, and Python would be a shell for the config.
func (m moto) serve(ctx context.Context, machine backend.Machine, env []string) (*sandbox.Box, error) {
	launcher, err := machine.Launcher(ctx)
	if err != nil {
		return nil, err
	}
	const python = "/python"
	spec := sandbox.Spec{Programs: map[string]string{python: m.Python}, Folders: map[string]string{}, AllLibraries: true}
	spec.Limits = sandbox.Limits{
		CPU: 10 * time.Minute, Wall: 30 * time.Minute, Memory: 4 << 30, Tasks: 512, Disk: 256 << 20, Files: 10_000, Output: 16 << 20,
	}
	for _, folder := range append([]string{filepath.Join(m.Home, "lib")}, m.Path...) {
		if _, err := os.Stat(folder); err == nil {
			spec.Folders[folder] = folder
		}
	}
	box, err := launcher.Open(ctx, spec)
	if err != nil {
		return nil, err
	}
	server, err := box.Start(sandbox.Command{
		Path: python, Dir: sandbox.Scratch, Args: []string{"-m", "moto.server", "--host", "127.0.0.1", "--port", strconv.Itoa(motoPort)},
		Env: slices.Concat(env, []string{
			"PYTHONHOME=" + m.Home, "PYTHONPATH=" + strings.Join(m.Path, ":"), "PYTHONUTF8=1",
			"HOME=" + sandbox.Scratch, "TMPDIR=" + sandbox.Scratch, "AWS_EC2_METADATA_DISABLED=true",
		}),
	})
	if err == nil {
		err = awaitMoto(box, server)
	}
	if err != nil {
		box.Close()
		return nil, err
	}
	return box, nil
}

// awaitMoto waits until moto listens or exits. The sandbox's cap on time bounds the wait.
func awaitMoto(box *sandbox.Box, server *sandbox.Process) error {
	for {
		if conn, err := box.Dial(motoPort); err == nil {
			return conn.Close()
		}
		output, err := server.Peek()
		if err != nil {
			return err
		}
		if output.Exited {
			return fmt.Errorf("moto ended as it started: %s", output.Stderr[max(0, len(output.Stderr)-600):])
		}
		time.Sleep(100 * time.Millisecond)
	}
}
