package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Commit is one step in a branch's history.
type Commit struct {
	Hash    string `json:"commit"`
	Subject string `json:"subject"`
	// PullRequest is the number that GitHub wrote into the subject when it merged or squashed one, or 0.
	PullRequest int32 `json:"pull_request,omitempty"`
	// Files are those that differ from the commit's first parent.
	Files []string `json:"-"`
}

var pullInSubject = regexp.MustCompile(`^Merge pull request #(\d{1,9}) |\(#(\d{1,9})\)$`)

// Line returns the commits that lead from one to a later one, oldest first, after the commit that the first of them builds on.
// It follows first parents, so a merged branch is one step: the commits inside it were never the state of the project.
func (r Repository) Line(ctx context.Context, from, to string) ([]Commit, error) {
	log := []string{"log", "--first-parent", "--no-show-signature", "--no-renames", "--no-ext-diff", "-z", "--format=%x00%H %s"}
	out, err := r.git(ctx, append(log, "--reverse", "--diff-merges=first-parent", "--name-only", from+".."+to, "--")...)
	line := parseLog(out)
	if err != nil || len(line) == 0 {
		return nil, err
	}
	out, err = r.git(ctx, append(log, "-1", line[0].Hash+"^", "--")...)
	return append(parseLog(out), line...), err
}

// parseLog reads fields that end in NUL. An empty one stands before each commit, and the commit's files follow it.
func parseLog(out []byte) (commits []Commit) {
	fields := strings.Split(string(out), "\x00")
	for i := 1; i < len(fields); i++ {
		switch field := strings.TrimPrefix(fields[i], "\n"); {
		case field == "":
		case fields[i-1] == "":
			var c Commit
			c.Hash, c.Subject, _ = strings.Cut(thread.Clean(field), " ")
			if m := pullInSubject.FindStringSubmatch(c.Subject); m != nil {
				number, _ := strconv.ParseInt(m[1]+m[2], 10, 32) // It has at most nine digits.
				c.PullRequest = int32(number)
			}
			c.Subject = fmt.Sprintf("%.200s", c.Subject)
			commits = append(commits, c)
		case len(commits) > 0:
			commits[len(commits)-1].Files = append(commits[len(commits)-1].Files, field)
		}
	}
	return commits
}

// MergeBase returns the newest commit that two commits share.
func (r Repository) MergeBase(ctx context.Context, a, b string) (string, error) {
	out, err := r.git(ctx, "merge-base", "--end-of-options", a, b)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%.12s and %.12s share no commit, as in a clone that lacks its history: %w", a, b, err)
	}
	return strings.TrimSpace(string(out)), err
}

// Diff returns the files that differ between two commits, those with the most changed lines first.
func (r Repository) Diff(ctx context.Context, from, to string) ([]string, error) {
	out, err := r.git(ctx, "diff-tree", "-r", "-z", "--numstat", "--no-renames", "--end-of-options", from, to)
	var files []string
	lines := map[string]int{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if fields := strings.SplitN(entry, "\t", 3); len(fields) == 3 {
			added, _ := strconv.Atoi(fields[0]) // A binary file has "-".
			removed, _ := strconv.Atoi(fields[1])
			files, lines[fields[2]] = append(files, fields[2]), added+removed
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return lines[b] - lines[a] })
	return files, err
}

var described = regexp.MustCompile(`^(.+)-(\d+)-g[0-9a-f]+$`)

// Follows returns the release that a commit follows or is, and how many commits lie between. With no release before it, that is 0.0.0.
func (r Repository) Follows(ctx context.Context, commit string) (release string, distance int, err error) {
	out, err := r.git(ctx, "describe", "--tags", "--long", "--always", "--match=v[0-9]*", "--match=[0-9]*", "--exclude=*-*", commit)
	if m := described.FindStringSubmatch(strings.TrimSpace(string(out))); m != nil {
		if release, err := version.Parse(m[1]); err == nil {
			distance, err = strconv.Atoi(m[2])
			return release, distance, err
		}
	}
	if err == nil {
		out, err = r.git(ctx, "rev-list", "--count", commit, "--")
	}
	if err == nil {
		distance, err = strconv.Atoi(strings.TrimSpace(string(out)))
	}
	return "0.0.0", distance, err
}

// Version returns the version under which a ref is compiled and run.
func (r Repository) Version(ctx context.Context, ref string) (string, error) {
	commit, err := r.Commit(ctx, ref)
	if err != nil {
		return "", err
	}
	release, distance, err := r.Follows(ctx, commit)
	return version.OfCommit(release, distance, commit), err
}
