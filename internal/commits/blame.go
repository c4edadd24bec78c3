package commits

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/reprodesk/reprodesk/internal/bisect"
	"github.com/reprodesk/reprodesk/internal/checkout"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Blame is the commit at which a bug came or went.
type Blame struct {
	// Fixes is set where the good end is the later one.
	Fixes bool `json:"fixes"`
	// Commits has the one that did it or, oldest first, all that may have.
	Commits []checkout.Commit `json:"commits"`
	// Doubt says why there is more than one.
	Doubt string `json:"doubt,omitempty"`
	// Builds counts the commits that had to be compiled, with those that did not compile.
	Builds   int             `json:"builds"`
	Evidence record.Evidence `json:"evidence"`
}

// Sentence tells the answer.
func (b Blame) Sentence() string {
	verb := map[bool]string{true: "Fixed", false: "Introduced"}[b.Fixes]
	if b.Evidence == record.Simulated {
		verb += " (simulated)"
	}
	if len(b.Commits) == 1 {
		return fmt.Sprintf("%s by commit %.10s.", verb, b.Commits[0].Hash)
	}
	return fmt.Sprintf("%s by one of %d commits, from %.10s to %.10s. %s",
		verb, len(b.Commits), b.Commits[0].Hash, b.Commits[len(b.Commits)-1].Hash, b.Doubt)
}

// blamer is one call of Blame.
type blamer struct {
	Job
	bug   conclude.Case
	line  []checkout.Commit
	fixes bool
	// cells holds the verdict on each commit that was tried, by its place in the line.
	cells map[int]verdict.Cell
	// healthy is the verdict on the good end, once that is known.
	healthy *verdict.Cell
}

// Blame bisects the commits between a good ref and a bad one, whichever is the older.
func (j Job) Blame(ctx context.Context, c conclude.Case, good, bad string) (Blame, error) {
	// An answer needs an affected commit, so a clean run can be trusted before one is seen.
	c.ShownBefore = true
	b := &blamer{Job: j, bug: c, cells: map[int]verdict.Cell{}}
	if err := b.lay(ctx, good, bad); err != nil {
		return Blame{}, err
	}
	if err := b.checkReleases(ctx, good, bad); err != nil {
		return Blame{}, err
	}
	suspects, err := b.suspects(ctx)
	if err != nil {
		return Blame{}, err
	}
	j.say("Bisecting %d commits", len(b.line)-1)
	first, last, err := bisect.Commits(ctx, len(b.line), suspects, b.try)
	if err != nil {
		return Blame{}, err
	}
	return b.confirm(ctx, first, last)
}

// lay finds the line of commits from the older end to the newer.
func (b *blamer) lay(ctx context.Context, good, bad string) error {
	older, err := b.Commit(ctx, good)
	if err != nil {
		return err
	}
	newer, err := b.Commit(ctx, bad)
	if err != nil {
		return err
	}
	shared, err := b.Repository.MergeBase(ctx, older, newer)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return lab.BadInput("%w", err)
	case err != nil:
		return err
	case older == newer:
		return lab.BadInput("%s and %s are the same commit", good, bad)
	case shared == older || shared == newer:
		b.fixes = shared == newer
	default:
		// A patch release may lie on a branch of its own. The line then starts where that branched off.
		goodVersion, errGood := b.Version(ctx, good)
		badVersion, errBad := b.Version(ctx, bad)
		b.fixes, err = version.Less(badVersion, goodVersion), errors.Join(errGood, errBad)
	}
	if b.fixes {
		older, newer = newer, older
	}
	if err == nil {
		b.line, err = b.Repository.Line(ctx, older, newer)
	}
	return err
}

// checkReleases runs the ends that have a build already, so that a mistake costs no compile.
func (b *blamer) checkReleases(ctx context.Context, good, bad string) error {
	releases, _ := b.Reproducer.Bench(b.bug, b.Options).Releases(ctx, b.Provider) // With no list, the ends are run last, if at all.
	for i, ref := range []string{good, bad} {
		release, _ := version.Parse(ref)
		if !slices.ContainsFunc(releases, func(r toolchain.Release) bool { return r.Version == release && !r.Compile }) {
			continue
		}
		cell, err := b.run(ctx, release)
		if want := []verdict.Kind{verdict.NotAffected, verdict.Affected}[i]; err == nil && cell.Kind != want {
			err = wrongEnd(ref, cell, want)
		}
		if err != nil {
			return err
		}
		if i == 0 {
			b.healthy = &cell
		}
	}
	return nil
}

func wrongEnd(name string, cell verdict.Cell, want verdict.Kind) error {
	return lab.BadInput("%s should be %s, and is %s. %s", name, prose.Words(want), cell.Label(), cell.Reason)
}

// suspects are the commits that change the resource's own code, then also what that uses, then any code.
func (b *blamer) suspects(ctx context.Context) ([]func(int) bool, error) {
	layout, err := b.Repository.Layout(ctx, b.line[len(b.line)-1].Hash, b.Provider)
	resourceType := b.bug.Candidate.Scenario.Symptom.ResourceType()
	changes := func(bears func(file string) bool) func(int) bool {
		return func(at int) bool { return slices.ContainsFunc(b.line[at].Files, bears) }
	}
	return []func(int) bool{
		changes(func(file string) bool { return layout.Implements(file, resourceType) }),
		changes(func(file string) bool { return layout.Serves(file, resourceType) }),
		changes(checkout.Compiled),
	}, err
}

func (b *blamer) run(ctx context.Context, release string) (verdict.Cell, error) {
	measured, err := b.Measure(ctx, b.bug, release)
	if errors.Is(err, lab.ErrBadInput) { // It does not compile.
		return verdict.Cell{Verdict: verdict.Verdict{Kind: verdict.Untestable, Reason: prose.Sentence(err.Error())}}, nil
	}
	return TrialOn(measured, release).Cell, err
}

// runCommit makes one more attempt on a commit, and returns the verdict of all its attempts together.
func (b *blamer) runCommit(ctx context.Context, at int) (verdict.Cell, error) {
	release, err := b.Repository.Version(ctx, b.line[at].Hash)
	if err != nil {
		return verdict.Cell{}, err
	}
	b.say("Trying commit %.10s: %s", b.line[at].Hash, b.line[at].Subject)
	cell, err := b.run(ctx, release)
	if before, again := b.cells[at]; again && before.Kind != cell.Kind {
		cell.Kind, cell.Flaky = verdict.Untestable, true
	}
	b.cells[at] = cell
	return cell, err
}

func (b *blamer) try(ctx context.Context, at int) (bisect.Side, error) {
	cell, err := b.runCommit(ctx, at)
	if err == nil && cell.Instead != "" && b.healthy == nil {
		b.healthy = new(verdict.Cell)
		*b.healthy, err = b.runCommit(ctx, map[bool]int{true: len(b.line) - 1}[b.fixes])
	}
	switch {
	// Another symptom may hide this one, unless the good end has it too.
	case err != nil, cell.Kind == verdict.Untestable, cell.Instead != "" && cell.Instead != b.healthy.Instead:
		return bisect.Neither, err
	case (cell.Kind == verdict.Affected) == b.fixes:
		return bisect.LikeOld, nil
	}
	return bisect.LikeNew, nil
}

// confirm runs both sides of the boundary a second time. A side that is an end of the line has not run at all, so it runs twice.
func (b *blamer) confirm(ctx context.Context, first, last int) (Blame, error) {
	answer := Blame{Fixes: b.fixes, Commits: b.line[first+1 : last+1]}
	if len(answer.Commits) > 1 {
		answer.Doubt = "The commits between them do not compile, or give no verdict."
	}
	for _, at := range []int{first, last} {
		want := map[bool]verdict.Kind{true: verdict.Affected, false: verdict.NotAffected}[(at == first) == b.fixes]
		if _, tried := b.cells[at]; !tried {
			if _, err := b.runCommit(ctx, at); err != nil {
				return Blame{}, err
			}
		}
		if cell := b.cells[at]; cell.Kind != want && !cell.Flaky {
			return Blame{}, wrongEnd(fmt.Sprintf("commit %.10s, at the end of the range,", b.line[at].Hash), cell, want)
		}
		if _, err := b.runCommit(ctx, at); err != nil {
			return Blame{}, err
		}
	}
	for _, cell := range b.cells {
		if cell.Flaky { // Any clean run may then have been luck.
			answer.Commits, answer.Doubt = b.line[1:], "Two runs of one commit disagreed, so the scenario cannot tell them apart."
		}
	}
	answer.Builds, answer.Evidence = len(b.cells), b.cells[last].Evidence
	return answer, nil
}
