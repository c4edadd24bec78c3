package commits

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/draft/probe"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

const (
	// mostProbed is how many resource types Compare probes. Each takes minutes, while somebody waits for the answer.
	mostProbed = 5
	// RunsPerChange is the budget of runs for a resource type whose code has changed. The changed arguments are probed first.
	RunsPerChange = 120
)

// Comparison is what one version of a provider changes, compared with an earlier one.
type Comparison struct {
	Base string `json:"base"`
	Head string `json:"head"`
	// Touched are the resource types whose code differs, the most changed first.
	Touched []string `json:"touched,omitempty"`
	// Shared counts the changed files that point to no type, because too many use them.
	Shared int       `json:"shared_files,omitempty"`
	Bugs   []Checked `json:"bugs,omitempty"`
	Probes []Probed  `json:"probes,omitempty"`
}

// Probed is what the probes of one resource type showed.
type Probed struct {
	Resource string `json:"resource"`
	probe.Survey
}

// Bug is a known bug to check a build with.
type Bug struct {
	// Name is how people refer to it, such as "#12".
	Name string
	// Named is set if the build is said to fix it.
	Named bool
	Case  conclude.Case
}

// Checked is what a build does to one bug.
type Checked struct {
	Name   string     `json:"name,omitempty"`
	Named  bool       `json:"named,omitempty"`
	Change fix.Change `json:"change,omitempty"`
	Reason string     `json:"reason,omitempty"`
	// Verdict, Instead and Evidence are those of the later build.
	Verdict  verdict.Kind    `json:"verdict,omitempty"`
	Instead  scenario.Kind   `json:"instead,omitempty"`
	Evidence record.Evidence `json:"evidence,omitempty"`
	// Sent has a line for each way in which the later build's writes to the cloud differ.
	Sent []string `json:"sent,omitempty"`

	Base fix.Trial `json:"-"`
	Head fix.Trial `json:"-"`
}

// Fixed reports whether the bug is gone, with no other symptom in its place.
func (c Checked) Fixed() bool { return c.Change == fix.NowFixed && c.Instead == "" }

// Fails is also true of a claimed fix that has no verdict, since nothing shows that the claim is true.
func (c Checked) Fails() bool { return c.Change.Fails() || c.Named && c.Change == fix.NotCompared }

// Between starts a comparison of two refs, and compiles them if they need it. With no base, that is the release before the head.
func (j Job) Between(ctx context.Context, base, head string) (c Comparison, err error) {
	if c.Head, err = j.Version(ctx, head); err != nil {
		return c, err
	}
	if base == "" {
		c.Base, err = j.releaseBefore(ctx, c.Head)
	} else {
		c.Base, err = j.Version(ctx, base)
	}
	if err != nil {
		return c, err
	}
	types, shared, err := j.touched(ctx, c.Base, c.Head)
	if err != nil {
		return c, err
	}
	schema, err := j.bench().Schema(ctx, j.Provider, c.Head)
	if lab.Unusable(err) {
		return c, lab.BadInput("%s cannot be run: %w", version.Words(c.Head), errors.Unwrap(err))
	} else if err != nil {
		return c, err
	}
	c.Touched, c.Shared = slices.DeleteFunc(types, func(name string) bool { return schema.ResourceSchemas[name] == nil }), shared
	return c, nil
}

// BranchPoint returns the commit at which a head left a branch. What was merged there since is none of the head's doing.
func (j Job) BranchPoint(ctx context.Context, branch, head string) (string, error) {
	tip, err := j.Commit(ctx, branch)
	if err != nil {
		return "", err
	}
	if head, err = j.Commit(ctx, head); err != nil {
		return "", err
	}
	point, err := j.Repository.MergeBase(ctx, tip, head)
	if err == nil && point == head {
		err = lab.BadInput("%s has commit %.10s already, so there is nothing to compare", branch, head)
	}
	return point, err
}

func (j Job) bench(versions ...string) *lab.Bench {
	j.Options.Versions = lab.Selection{List: version.Sorted(versions)}
	return j.Reproducer.Bench(conclude.Case{Report: report.Report{Provider: j.Provider}}, j.Options)
}

func (j Job) releaseBefore(ctx context.Context, head string) (string, error) {
	releases, err := j.bench().Releases(ctx, j.Provider)
	for _, r := range slices.Backward(releases) {
		if version.Less(r.Version, head) && !version.IsPrerelease(r.Version) && !r.Withdrawn {
			return r.Version, nil
		}
	}
	if err == nil {
		err = lab.BadInput("%s has no release before %s", j.Provider, version.Words(head))
	}
	return "", err
}

func (j Job) touched(ctx context.Context, base, head string) (types []string, shared int, err error) {
	if base, err = j.Commit(ctx, base); err != nil {
		return nil, 0, err
	}
	if head, err = j.Commit(ctx, head); err != nil {
		return nil, 0, err
	}
	files, err := j.Repository.Diff(ctx, base, head)
	if err != nil {
		return nil, 0, err
	}
	layout, err := j.Repository.Layout(ctx, head, j.Provider)
	types, shared = layout.Touched(files)
	return types, shared, err
}

// Compare runs the bugs, and the probes of the most changed resource types, on both sides of a comparison from Between.
func (j Job) Compare(ctx context.Context, c Comparison, bugs []Bug) (Comparison, error) {
	for _, bug := range bugs {
		j.say("Running the scenario of %s", bug.Name)
		checked, err := j.Check(ctx, bug, c.Base, c.Head)
		if err != nil {
			return c, fmt.Errorf("checking %s: %w", bug.Name, err)
		}
		c.Bugs = append(c.Bugs, checked)
	}
	for _, resourceType := range c.Touched[:min(len(c.Touched), mostProbed)] {
		survey, err := j.Probe(ctx, resourceType, RunsPerChange, c.Base, c.Head)
		if errors.Is(err, lab.ErrBadInput) {
			continue // It is listed as not probed.
		} else if err != nil {
			return c, fmt.Errorf("probing %s: %w", resourceType, err)
		}
		c.Probes = append(c.Probes, Probed{resourceType, survey})
	}
	return c, nil
}

// Probe runs the probes of a resource type on one or two versions, within about that many runs, or with 0 all of them.
func (j Job) Probe(ctx context.Context, resourceType string, runs int, versions ...string) (probe.Survey, error) {
	j.say("Probing %s", resourceType)
	survey, err := probe.Within(ctx, j.bench(versions...), resourceType, "", runs)
	if lab.Unusable(err) {
		err = lab.BadInput("%w", err)
	}
	return survey, err
}

// Check runs a bug's scenario on two versions, of which the later may be the local build.
func (j Job) Check(ctx context.Context, bug Bug, base, head string) (Checked, error) {
	c := Checked{Name: bug.Name, Named: bug.Named}
	measured, err := j.Measure(ctx, bug.Case, base, head)
	if errors.Is(err, lab.ErrBadInput) {
		c.Change, c.Reason = fix.NotCompared, err.Error()
		return c, nil
	} else if err != nil {
		return c, err
	}
	c.Base, c.Head = TrialOn(measured, base), TrialOn(measured, head)
	c.Base.Cell.Version = version.Words(base)
	c.Change, c.Reason = fix.Compare(c.Base, c.Head, bug.Named)
	c.Reason, c.Verdict, c.Instead, c.Evidence = prose.Sentence(c.Reason), c.Head.Cell.Kind, c.Head.Cell.Instead, c.Head.Cell.Evidence
	changes := sentChanges(c.Base.Run, c.Head.Run)
	if len(changes) == 0 {
		return c, nil
	}
	// What differs between two runs of one build is chance or the clock.
	again, err := j.Measure(ctx, bug.Case, head)
	chance := sentChanges(c.Head.Run, TrialOn(again, head).Run)
	for _, change := range changes {
		if !slices.ContainsFunc(chance, func(other sentChange) bool { return other.place == change.place }) {
			c.Sent = append(c.Sent, change.words)
		}
	}
	return c, err
}

// sentChange is one difference between two runs' writes. place is the step and the field or, for a whole request, its method.
type sentChange struct{ place, words string }

func sentChanges(before, after record.Run) (changes []sentChange) {
	for i := range min(len(before.Steps), len(after.Steps)) {
		for _, d := range record.SentDiff(before.Steps[i], after.Steps[i]) {
			sent := d.Either()
			add := func(place, words string) {
				words = fmt.Sprintf("Step %d, %s %s: %s", i+1, sent.Method, sent.Target(), words)
				changes = append(changes, sentChange{fmt.Sprint(i, " ", place), words})
			}
			switch {
			case d.Before == nil:
				add(sent.Method, "now sends this request")
			case d.After == nil:
				add(sent.Method, "no longer sends this request")
			case d.Before.Method != sent.Method:
				add(sent.Method, "was a "+d.Before.Method)
			}
			for _, field := range d.Fields {
				add(field.Path, field.String())
			}
		}
	}
	return changes
}
