package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/checkout"
	"github.com/reprodesk/reprodesk/internal/pause"
	"github.com/reprodesk/reprodesk/internal/sandbox"
)

// sourceInside is where every commit's files lie in the sandbox. A package's folder is
// part of its key in the compile cache. -trimpath would put the module's version there
// instead, and so compile every unchanged package of an updated module again.
const sourceInside = sandbox.Scratch + "/source"

// compileLimits leave room for the largest providers on one slow core.
var compileLimits = sandbox.Limits{
	CPU: 3 * time.Hour, Wall: 8 * time.Hour, Memory: 32 << 30, Tasks: 8192, Disk: 2 << 30, Files: 500_000, Output: 1 << 20,
}

// buildArgs leave out optimisation and debugging data, which take most of a compiler's
// time. The standard library is compiled only once, so it stays optimised.
var buildArgs = []string{
	"build", "-v", "-buildvcs=false", "-pgo=off", "-gcflags=all=-N -l -dwarf=false", "-gcflags=std=-dwarf=false", "-ldflags=-s -w",
}

// goEnv keeps the go command from running anything but Go's own compiler, assembler and linker.
var goEnv = []string{"CGO_ENABLED=0", "GOTOOLCHAIN=local", "GOWORK=off", "GOVCS=*:off", "GOFLAGS=-modcacherw"}

// compiler builds a stranger's Go program in the sandbox.
type compiler struct {
	cache    *cache
	limit    int64
	launcher func(context.Context) (*sandbox.Launcher, error)
	say      func(string, ...any)
}

// compile builds the main package at the top of a commit, and returns the program's path in dir.
func (c *compiler) compile(ctx context.Context, what string, repository checkout.Repository, commit, dir string) (string, error) {
	done, err := c.useCache(ctx)
	if err != nil {
		return "", err
	}
	defer done()
	box, err := c.open(ctx, dir)
	if err != nil {
		return "", err
	}
	defer box.Close()
	c.say("compiling %s from commit %.12s; a large provider takes many minutes", what, commit)
	manifests := filepath.Join(dir, "manifests")
	vendored, err := copySource(ctx, repository, commit, box, manifests)
	modules := "-mod=vendor"
	if err == nil && !vendored {
		modules, err = "-mod=readonly", c.downloadModules(ctx, manifests)
	}
	if err == nil {
		err = c.build(ctx, what, box, modules)
	}
	if _, capped := errors.AsType[*sandbox.CapError](err); capped || errors.Is(err, checkout.ErrUnreadable) {
		err = noBuild(fmt.Errorf("it cannot be compiled: %w", err))
	}
	return filepath.Join(dir, "work", "provider"), err
}

// open starts a sandbox with this machine's Go in it.
func (c *compiler) open(ctx context.Context, dir string) (*sandbox.Box, error) {
	out, err := exec.CommandContext(ctx, "go", "-C", "/", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("compiling needs Go on PATH: %w", err)
	}
	root, work, null := strings.TrimSpace(string(out)), filepath.Join(dir, "work"), filepath.Join(dir, "null")
	launcher, err := c.launcher(ctx)
	if err = cmp.Or(err, os.Mkdir(work, 0o700), os.WriteFile(null, nil, 0o600)); err != nil {
		return nil, err
	}
	spec := sandbox.Spec{
		Programs: map[string]string{"/go/bin/go": filepath.Join(root, "bin", "go")},
		// The go command only reads from /dev/null, so an empty file will do.
		Folders:  map[string]string{"/modules": c.modulesDir(), os.DevNull: null},
		Writable: map[string]string{"/cache": c.packagesDir(), "/work": work},
		Limits:   compileLimits,
	}
	// Debian's Go has links in place of these folders, so each is mounted by itself.
	for _, part := range []string{"src", "pkg/tool", "pkg/include"} {
		spec.Folders["/go/"+part] = filepath.Join(root, part)
	}
	return launcher.Open(ctx, spec)
}

// copySource writes a commit's files into the sandbox. Of them, only those that list
// modules reach the host, below manifests.
func copySource(ctx context.Context, from checkout.Repository, commit string, box *sandbox.Box, manifests string) (vendored bool, _ error) {
	const batchBytes = 4 << 20
	var batch []sandbox.Entry
	size := 0
	wanted := func(name string) bool { return !strings.HasSuffix(name, "_test.go") }
	err := from.Walk(ctx, commit, ".", wanted, func(name string, content []byte) (err error) {
		vendored = vendored || name == "vendor/modules.txt"
		if base := path.Base(name); base == "go.mod" || base == "go.sum" {
			file := filepath.Join(manifests, name)
			err = cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, content, 0o600))
		}
		batch, size = append(batch, sandbox.Entry{Path: path.Join(sourceInside, name), Content: content}), size+len(content)
		if err == nil && size > batchBytes {
			err, batch, size = box.Write(batch...), nil, 0
		}
		return err
	})
	if err != nil {
		return false, err
	}
	if _, err := os.Stat(filepath.Join(manifests, "go.mod")); err != nil {
		return false, noBuild(errors.New("it has no go.mod, so it is no Go module"))
	}
	return vendored, box.Write(batch...)
}

// lastingModuleFailure matches what the go command says of modules that no later try will fetch.
var lastingModuleFailure = regexp.MustCompile(
	`404 Not Found|410 Gone|checksum mismatch|requires go >=|errors parsing|GOVCS disallows|no such file or directory`)

// downloadModules runs on the host, as the sandbox has no network. It uses the operator's
// module proxy and no version control, and it reads only go.mod and go.sum.
func (c *compiler) downloadModules(ctx context.Context, manifests string) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, "go", "-C", manifests, "mod", "download")
	cmd.Env = slices.Concat(slices.DeleteFunc(os.Environ(), ownSetting.MatchString), goEnv, []string{"GOMODCACHE=" + c.modulesDir()})
	out, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	err = fmt.Errorf("its modules cannot be downloaded (%w): %.500s", err, bytes.Join(bytes.Fields(out), []byte(" ")))
	if lastingModuleFailure.Match(out) {
		return noBuild(err)
	}
	return fmt.Errorf("the module proxy is %w: %w", ErrOutOfReach, err)
}

// compileProgressEvery is slower than a download's, since a compile goes on for minutes.
const compileProgressEvery = 30 * time.Second

func (c *compiler) build(ctx context.Context, what string, box *sandbox.Box, modules string) error {
	process, err := box.Start(sandbox.Command{
		Path: "/go/bin/go", Args: append(slices.Clone(buildArgs), modules, "-o", "/work/provider", "."), Dir: sourceInside,
		Env: slices.Concat(goEnv, []string{
			"GOROOT=/go", "GOCACHE=/cache", "GOMODCACHE=/modules", "GOPATH=/work/path", "TMPDIR=/work", "GOPROXY=off", "GOSUMDB=off",
			"GOGC=400", "GOMEMLIMIT=3GiB",
		}),
	})
	if err != nil {
		return err
	}
	started, told := time.Now(), time.Now()
	for {
		output, err := process.Peek()
		switch {
		case err != nil:
			return err
		case output.Exited && output.Code == 0:
			c.say("compiled %s in %s", what, time.Since(started).Round(time.Second))
			return nil
		case output.Exited && (output.Code > 128 || machineFailure.Match(output.Stderr) || compileLimits.Refusal(output.Stderr) != nil):
			return fmt.Errorf("the compiler ended with status %d, as for want of memory or disk: %s", output.Code, firstError(output.Stderr))
		case output.Exited:
			return noBuild(fmt.Errorf("it does not compile: %s", firstError(output.Stderr)))
		case time.Since(told) > compileProgressEvery:
			told = time.Now()
			c.say("compiling %s: %d packages in %s", what, bytes.Count(output.Stderr, []byte("\n")), time.Since(started).Round(time.Second))
		}
		if err := pause.For(ctx, min(time.Since(started)/4, 2*time.Second)); err != nil {
			return err
		}
	}
}

// firstError skips what `go build -v` prints beside errors: packages' paths, some after a "#".
func firstError(output []byte) string {
	for line := range strings.Lines(string(output)) {
		if line = strings.TrimSpace(line); strings.Contains(line, " ") && !strings.HasPrefix(line, "#") {
			return fmt.Sprintf("%.400s", strings.TrimPrefix(line, "./"))
		}
	}
	return "the compiler gave no reason"
}
