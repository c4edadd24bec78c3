package server

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/pause"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/sandbox"
)

var limits = sandbox.Limits{
	CPU: 10 * time.Minute, Wall: 35 * time.Minute, Memory: 4 << 30, Tasks: 512, Disk: 1 << 30, Files: 20_000, Output: 16 << 20,
}

// startLimit leaves room for a loaded machine.
const startLimit = 5 * time.Minute

// start returns an empty server that is ready. It has a sandbox of its own, since it parses a stranger's requests and may hold a shell.
func start(ctx context.Context, machine backend.Machine, s *provider.Server) (API, error) {
	spec, paths, err := specOf(ctx, machine, s)
	if err != nil {
		return API{}, err
	}
	launcher, err := machine.Launcher(ctx)
	if err != nil {
		return API{}, err
	}
	box, err := launcher.Open(ctx, spec)
	if err != nil {
		return API{}, err
	}
	// A sandbox has no devices, so what is thrown away goes into a plain file.
	entries := []sandbox.Entry{{Path: sandbox.Scratch + "/tmp", Folder: true}, {Path: sandbox.Scratch + "/dev/null"}}
	for name, content := range s.Files {
		entries = append(entries, sandbox.Entry{Path: path.Join(sandbox.Scratch, name), Content: []byte(content)})
	}
	api := newAPI(s, box)
	err = box.Write(entries...)
	for i := 0; i < len(paths) && err == nil; i++ {
		err = api.launch(ctx, s.Programs[i], paths[i])
	}
	if err != nil {
		api.close()
	}
	return api, err
}

// specOf fetches a server's programs, and returns the sandbox that holds them, and their paths.
func specOf(ctx context.Context, machine backend.Machine, s *provider.Server) (spec sandbox.Spec, paths []string, err error) {
	spec = sandbox.Spec{Programs: map[string]string{}, Folders: map[string]string{}, AllLibraries: true, Limits: limits}
	spec.Scratched = []string{"/dev", "/etc"}
	if s.Shell {
		spec.Programs["/bin/sh"] = "/bin/sh"
	}
	for _, program := range s.Programs {
		var file string
		if program.Package == "" {
			file, err = exec.LookPath(program.Name)
		} else if file, err = machine.Program(ctx, program.Package, program.Name); err == nil {
			prefix := filepath.Dir(filepath.Dir(file))
			spec.Folders[prefix] = prefix
		}
		if err != nil {
			return spec, nil, err
		}
		spec.Programs[file], paths = file, append(paths, file)
	}
	return spec, paths, nil
}

// launch starts a program, and waits until it is ready or, if it has no sign of that, has ended well.
func (a API) launch(ctx context.Context, program provider.Program, file string) error {
	env := append(pairs(program.Env), "HOME="+sandbox.Scratch, "TMPDIR="+sandbox.Scratch+"/tmp", "GOMAXPROCS=2")
	process, err := a.box.Start(sandbox.Command{Path: file, Args: program.Args, Dir: sandbox.Scratch, Env: env})
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for err == nil {
		var output sandbox.Output
		if output, err = process.Peek(); err != nil {
			break
		}
		said := slices.Concat(output.Stdout, output.Stderr)
		last := bytes.TrimSpace(said[max(0, len(said)-600):])
		switch {
		case output.Exited && output.Code == 0 && program.ReadyPath+program.ReadyText == "":
			return nil
		case output.Exited:
			return fmt.Errorf("%s ended with status %d as it started: %s", program.Name, output.Code, last)
		case program.ReadyText != "" && bytes.Contains(said, []byte(program.ReadyText)), a.answers(ctx, program.ReadyPath):
			return nil
		case pause.For(ctx, 50*time.Millisecond) != nil:
			return fmt.Errorf("%s did not get ready: %w: %s", program.Name, ctx.Err(), last)
		}
	}
	return err
}

func (a API) answers(ctx context.Context, path string) bool {
	if path == "" {
		return false
	}
	answer, err := a.Do(ctx, http.MethodGet, path, "", nil)
	return err == nil && answer.Body.Close() == nil && answer.StatusCode == http.StatusOK
}

func pairs(env map[string]string) (all []string) {
	for name, value := range env {
		all = append(all, name+"="+value)
	}
	slices.Sort(all)
	return all
}
