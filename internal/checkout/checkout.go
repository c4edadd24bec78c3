// Package checkout reads a provider's git repository: its releases, and its files at
// any of them. The repository is a stranger's data, so only stored objects are read.
// No work tree is made, and so no hook, filter or attribute takes effect.
package checkout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/version"
)

// Repository is a git repository on this machine, bare or not.
//
// Where a method takes a ref, that is a release's number such as "3.72.0", a version that
// names a commit, or else anything that git resolves to a commit.
type Repository struct{ Dir string }

// Tag is a release's tag.
type Tag struct{ Version, Commit string }

// Tags returns the tags that name a version, in no order.
func (r Repository) Tags(ctx context.Context) ([]Tag, error) {
	out, err := r.git(ctx, "show-ref", "--tags", "--dereference")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return parseTags(out), err
}

// parseTags reads lines of an object and its ref. An annotated tag has a second
// line, ending in "^{}", with its commit.
func parseTags(out []byte) []Tag {
	var tags []Tag
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		if len(fields) != 2 {
			continue
		}
		name, peeled := strings.CutSuffix(strings.TrimPrefix(fields[1], "refs/tags/"), "^{}")
		v, err := version.Parse(name)
		if err != nil {
			continue
		}
		if peeled && len(tags) > 0 {
			tags = tags[:len(tags)-1]
		}
		tags = append(tags, Tag{Version: v, Commit: fields[0]})
	}
	return tags
}

// Commit returns the commit that a ref names. The error wraps fs.ErrNotExist if there is none.
func (r Repository) Commit(ctx context.Context, ref string) (string, error) {
	names := []string{ref}
	start := version.Commit(ref)
	if start != "" {
		names = []string{start}
	} else if _, err := version.Parse(ref); err == nil {
		names = []string{"refs/tags/v" + ref, "refs/tags/" + ref}
	}
	for _, name := range names {
		out, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
		// A branch may be named like the start of another commit's hash.
		if err == nil && bytes.HasPrefix(out, []byte(start)) || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return strings.TrimSpace(string(out)), err
		}
	}
	return "", fmt.Errorf("%s has no release or commit %q: %w", r.Dir, ref, fs.ErrNotExist)
}

func (r Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", r.Dir, "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	cmd.WaitDelay = time.Second
	// Inside a git hook, these variables would lead to another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_OBJECT_DIRECTORY", "GIT_INDEX_FILE"}, name)
	})
	// The ceiling keeps git from taking a repository that merely lies around the folder.
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "LC_ALL=C", "GIT_CEILING_DIRECTORIES="+filepath.Dir(r.Dir))
	return cmd
}

// git runs a command. One that found nothing, which git tells by status 1 and
// silence, returns fs.ErrNotExist.
func (r Repository) git(ctx context.Context, args ...string) ([]byte, error) {
	return r.output(ctx, args[0], r.command(ctx, args...))
}

func (r Repository) output(ctx context.Context, name string, cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case !exited:
		return out, err
	case exit.ExitCode() == 1 && len(exit.Stderr) == 0:
		return nil, fs.ErrNotExist
	}
	return nil, fmt.Errorf("git %s in %s: %.400s", name, r.Dir, bytes.Join(bytes.Fields(exit.Stderr), []byte(" ")))
}

// noRepository matches git's words for a repository that is not there. GitHub asks
// for a password when it has no public repository of that name.
var noRepository = regexp.MustCompile(`(?i)repository\b.* not found|does not appear to be a git repository|could not read Username`)

// RemoteTags is Tags for the repository at a URL. One that does not exist has none.
func (r Repository) RemoteTags(ctx context.Context, url string) ([]Tag, error) {
	out, err := r.git(ctx, "ls-remote", "--tags", "--", url)
	if err != nil && noRepository.MatchString(err.Error()) {
		return nil, nil
	}
	return parseTags(out), err
}

// Fetch makes the folder a bare repository with one commit from a URL, and none of its history.
func (r Repository) Fetch(ctx context.Context, url, commit string) error {
	if _, err := r.git(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	_, err := r.git(ctx, "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, commit)
	return err
}
