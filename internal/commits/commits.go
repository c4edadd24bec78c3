// Package commits measures what the commits in a provider's repository do: which one introduced or fixed a bug, and what one
// changes compared with another. Each commit is run as a version, by the one loop. The package knows no database.
package commits

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/reprodesk/reprodesk/internal/checkout"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Job is one piece of work on a provider's builds.
type Job struct {
	Provider string
	// Repository is the checkout from which the Reproducer compiles the provider's commits.
	Repository checkout.Repository
	Reproducer *reproduce.Reproducer
	// Options give the engine, and who hears of progress. The job chooses the versions.
	Options lab.Options
}

// Open starts a job once the sandbox has been seen to work. Its runs wait for no other job's.
func Open(ctx context.Context, tc *toolchain.Toolchain, provider string, opts lab.Options) (Job, error) {
	r, err := runner.New(ctx, tc)
	if err != nil {
		return Job{}, err
	}
	repository, _ := tc.Checkout(provider)
	return Job{Provider: provider, Repository: repository, Reproducer: reproduce.New(r), Options: opts}, nil
}

// Commit returns the commit that a release, a branch or a hash names. Its error wraps lab.ErrBadInput if there is none.
func (j Job) Commit(ctx context.Context, ref string) (string, error) {
	if j.Repository.Dir == "" {
		return "", lab.BadInput("this needs the git repository of %s: set REPRODESK_CHECKOUTS=%s=DIR", j.Provider, j.Provider)
	}
	commit, err := j.Repository.Commit(ctx, ref)
	if errors.Is(err, fs.ErrNotExist) {
		return "", lab.BadInput("the repository of %s has no release, branch or commit %.100q", j.Provider, ref)
	}
	return commit, err
}

// Version returns the version under which a ref is run: a release's own number, or else its commit's.
func (j Job) Version(ctx context.Context, ref string) (string, error) {
	if release, err := version.Parse(ref); err == nil {
		return release, nil
	}
	commit, err := j.Commit(ctx, ref)
	if err != nil {
		return "", err
	}
	return j.Repository.Version(ctx, commit)
}

// Measure runs a case's scenario as it stands on some versions. The result has no verdicts but theirs.
func (j Job) Measure(ctx context.Context, c conclude.Case, versions ...string) (conclude.Case, error) {
	// The local build is no version: it runs whenever the options have one.
	versions = slices.DeleteFunc(slices.Clone(versions), func(v string) bool { return v == toolchain.LocalVersion })
	j.Options.Versions = lab.Selection{List: version.Sorted(versions), None: len(versions) == 0}
	c.ShownBefore, c.Verdicts, c.Live = c.ShownBefore || c.Verdicts.Shown(), nil, nil
	return j.Reproducer.Advance(ctx, c, j.Options)
}

// TrialOn returns the verdict that counts on one version of a measured case, with its last run.
func TrialOn(c conclude.Case, release string) fix.Trial {
	var t fix.Trial
	t.Cell, _ = conclude.Conclude(c).Versions.Cell(release)
	t.Cell.Version, t.Cell.Kind = release, cmp.Or(t.Cell.Kind, verdict.Untestable)
	for _, judged := range c.Runs {
		if judged.Run.Provider.Version == release {
			t.Run = judged.Run
		}
	}
	return t
}

func (j Job) say(format string, args ...any) {
	if j.Options.Progress != nil {
		j.Options.Progress(lab.Progress{Stage: lab.Measuring, Message: fmt.Sprintf(format, args...)})
	}
}
