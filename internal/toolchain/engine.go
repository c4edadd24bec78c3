package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Engine returns the engine's build, fetching it if need be. The empty engine is
// OpenTofu. If no source has a build, the program on PATH serves. No scenario is to
// blame for a missing engine, so the error is never ErrNoBuild.
func (t *Toolchain) Engine(ctx context.Context, engine record.Engine) (*Lease, error) {
	p, err := engineProduct(engine)
	if err != nil {
		return nil, err
	}
	lease, err := t.engineFromSources(ctx, p)
	if err == nil || ctx.Err() != nil {
		return lease, err
	}
	// A source that is only out of reach for now must not change the engine under a job.
	if _, noMicromamba := exec.LookPath("micromamba"); noMicromamba != nil || !errors.Is(err, ErrOutOfReach) {
		lease, onPath := t.engineOnPath(ctx, p)
		if onPath == nil {
			return lease, nil
		}
		err = fmt.Errorf("%w; %w", err, onPath)
	}
	return nil, fmt.Errorf("%s. Put micromamba on PATH with conda among REPRODESK_SOURCES, or put %s on PATH", err.Error(), p.engine)
}

// engineFromSources chooses the version once, so that it stays the same while the process lives.
func (t *Toolchain) engineFromSources(ctx context.Context, p product) (*Lease, error) {
	if pinned := t.cfg.Engines[p.engine]; pinned != "" {
		return t.obtain(ctx, p, pinned)
	}
	if chosen, ok := t.chosenEngines.Load(p.engine); ok {
		return t.obtain(ctx, p, fmt.Sprint(chosen))
	}
	found, err := t.askAll(ctx, p, false)
	if err != nil {
		return nil, err
	}
	versions := found.versions()
	if len(versions) == 0 {
		for _, build := range t.Cached() {
			if build.Name == p.name() && slices.Contains(t.cfg.Sources, build.Source) {
				versions = append(versions, build.Version)
			}
		}
	}
	tooNew := engines[p.engine].before
	supported := slices.DeleteFunc(versions, func(v string) bool { return version.IsPrerelease(v) || !version.Less(v, tooNew) })
	if len(supported) == 0 {
		return nil, t.notFound(p, "before "+tooNew, found)
	}
	chosen, _ := t.chosenEngines.LoadOrStore(p.engine, slices.MaxFunc(supported, version.Compare))
	return t.obtain(ctx, p, fmt.Sprint(chosen))
}

// engineOnPath copies the program into the cache, as any other build.
func (t *Toolchain) engineOnPath(ctx context.Context, p product) (*Lease, error) {
	file, err := exec.LookPath(p.name())
	if err != nil {
		return nil, fmt.Errorf("%s is not on PATH", p.name())
	}
	key := OnPath + " " + fingerprint(file)
	lease, ok := t.cache.lease(key)
	if !ok {
		build := record.Build{Name: p.name(), Source: OnPath}
		if build.Version, err = t.askVersion(ctx, file); err != nil {
			return nil, fmt.Errorf("%s does not tell its version, as a version manager's script cannot in the sandbox: %w", file, err)
		}
		if lease, err = t.cache.fill(ctx, key, build, func(dir string) (string, error) { return unpack(p, file, dir) }); err != nil {
			return nil, err
		}
	}
	if pinned := t.cfg.Engines[p.engine]; pinned != "" && pinned != lease.Version {
		lease.Release()
		return nil, fmt.Errorf("%s is version %s", file, lease.Version)
	}
	return lease, nil
}

// askVersion runs an engine in the sandbox, where it cannot call home.
func (t *Toolchain) askVersion(ctx context.Context, file string) (string, error) {
	launcher, err := t.Launcher(ctx)
	if err != nil {
		return "", err
	}
	box, err := launcher.Open(ctx, sandbox.Spec{Programs: map[string]string{"/engine": file}, Limits: sandbox.Limits{
		CPU: time.Minute, Wall: 5 * time.Minute, Memory: 1 << 30, Tasks: 512, Disk: 1 << 20, Files: 100, Output: 1 << 20,
	}})
	if err != nil {
		return "", err
	}
	defer box.Close()
	output, err := box.Run(sandbox.Command{
		Path: "/engine", Args: []string{"version", "-json"}, Dir: sandbox.Scratch,
		Env: []string{"HOME=" + sandbox.Scratch, "CHECKPOINT_DISABLE=1", "GOMAXPROCS=2"},
	})
	var answer struct {
		Version string `json:"terraform_version"`
	}
	if err == nil {
		err = json.Unmarshal(output.Stdout, &answer)
	}
	if err != nil {
		return "", err
	}
	return version.Parse(answer.Version)
}
