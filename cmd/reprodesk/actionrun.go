package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/desk/publish"
	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// checkLabel is the label by which a maintainer asks for a fork's commit to be compiled.
const checkLabel = "reprodesk"

type actionFlags struct {
	jobFlags
	scenarios string
}

func (f *actionFlags) add(cmd *cobra.Command) {
	addProviderFlag(cmd, &f.provider)
	addEngineFlag(cmd, &f.engine)
	addModelFlag(cmd, &f.modelReadsPrivate)
	cmd.Flags().StringVar(&f.scenarios, "scenarios", "", "a `folder` of saved scenarios to check a pull request with")
}

func (f *actionFlags) run(s actionStep) error {
	// The runner obeys lines of a step's output that start with "::", and this step's quotes strangers.
	resume := rand.Text()
	s.PrintErrf("::stop-commands::%s\n", resume)
	defer s.PrintErrf("::%s::\n", resume)
	err := f.answer(s)
	if err != nil {
		s.PrintErrln(printable(err.Error()))
		return errors.New("the step has failed, for the reason above")
	}
	return nil
}

func (f *actionFlags) answer(s actionStep) error {
	var threads []thread.Thread
	data, err := os.ReadFile(filepath.Join(s.dir, threadsFile))
	if err = cmp.Or(err, json.Unmarshal(data, &threads)); err != nil {
		return fmt.Errorf("reading what `action fetch` saved: %w", err)
	}
	if strings.Contains(s.Repository.Name, "/terraform-provider-") {
		f.provider = cmp.Or(f.provider, s.Repository.Name)
	}
	opts, err := f.options(s.Command)
	if err != nil {
		return err
	}
	workspace := ""
	if s.Pull != nil {
		workspace = os.Getenv("GITHUB_WORKSPACE")
	}
	job, err := openCommitsIn(s.Command, f.provider, workspace, opts)
	if err != nil {
		return err
	}
	if s.Pull != nil {
		return f.checkPull(s, job, threads)
	}
	if len(threads) != 1 {
		return errors.New("`action fetch` has saved no issue for this event")
	}
	c, err := f.reproduce(s, job, threads[0])
	if err != nil {
		return err
	}
	text, worthTelling := publish.AnswerTo(c)
	if worthTelling {
		err = os.WriteFile(filepath.Join(s.dir, commentFile), []byte(text), 0o600)
	}
	return errors.Join(err, writeJobSummary(text))
}

// reproduce takes a thread through the loop, and saves the result in the step's folder.
func (f *actionFlags) reproduce(s actionStep, job commits.Job, t thread.Thread) (conclude.Case, error) {
	r, err := withModel(job.Reproducer, !t.Private || f.modelReadsPrivate)
	if err != nil {
		return conclude.Case{}, err
	}
	c, err := r.Advance(s.Context(), reproduce.Open(t, f.provider, ""), job.Options)
	if err != nil {
		return c, fmt.Errorf("#%d: %w", t.Number, err)
	}
	return c, bundle.Save(filepath.Join(s.dir, fmt.Sprint("issue-", t.Number)), c)
}

func (f *actionFlags) checkPull(s actionStep, job commits.Job, threads []thread.Thread) error {
	if f.provider == "" {
		return errors.New("name the provider in the action's input `provider`")
	}
	if s.Pull.FromFork() && (s.Action != "labeled" || s.Label == nil || s.Label.Name != checkLabel) {
		return writeJobSummary("**Not checked.** A fork's commit is compiled only when a maintainer puts the label `" + checkLabel +
			"` on the pull request, and anew after each push.")
	}
	base, err := job.BranchPoint(s.Context(), s.Pull.Base.Commit, s.Pull.Head.Commit)
	if err != nil {
		return fmt.Errorf("%w; check the repository out with fetch-depth: 0", err)
	}
	c, err := job.Between(s.Context(), base, s.Pull.Head.Commit)
	if err != nil {
		return err
	}
	bugs, err := f.savedBugs(s, c.Touched)
	if err != nil {
		return err
	}
	var notes string
	lookup := job
	lookup.Options.Versions.Ends = true // That the issue reproduces is enough here.
	for _, t := range threads {
		name := fmt.Sprint("#", t.Number)
		if slices.ContainsFunc(bugs, func(b commits.Bug) bool { return b.Name == name }) {
			continue
		}
		found, err := f.reproduce(s, lookup, t)
		if err != nil {
			return err
		}
		if conclude.Conclude(found).Outcome == verdict.Reproduced {
			bugs = append(bugs, commits.Bug{Name: name, Named: true, Case: found})
		} else {
			notes += "\n\n" + name + " could not be reproduced, so nothing shows whether this fixes it."
		}
	}
	if c, err = job.Compare(s.Context(), c, bugs); err != nil {
		return err
	}
	if err := writeJobSummary(publish.CheckRunOf(c).Summary + notes); err != nil || !c.Fails() {
		return err
	}
	return errors.New(c.Headline())
}

// savedBugs returns the saved scenarios of the issues that the pull request closes, and of the resources that it touches.
func (f *actionFlags) savedBugs(s actionStep, touched []string) (bugs []commits.Bug, err error) {
	if f.scenarios == "" {
		return nil, nil
	}
	saved, err := findScenarios([]string{f.scenarios})
	closes := github.Closes(string(s.Pull.Body), s.Repository.Name)
	for _, one := range saved {
		bug := commits.Bug{Name: "`" + strings.Map(plainName, filepath.Base(one.dir)) + "`", Case: one.Case}
		for _, number := range closes {
			if one.isNamed(fmt.Sprint(number)) {
				bug.Name, bug.Named = fmt.Sprint("#", number), true
			}
		}
		if bug.Named || slices.Contains(touched, scenario.ResourceType(one.Candidate.Scenario.Symptom.Address)) {
			bugs = append(bugs, bug)
		}
	}
	return bugs, err
}

// plainName drops what would end a folder's name in Markdown.
func plainName(r rune) rune {
	if strings.ContainsRune("`|\n\r", r) {
		return -1
	}
	return r
}

func writeJobSummary(text string) error {
	if err := os.WriteFile(os.Getenv("GITHUB_STEP_SUMMARY"), []byte(text+"\n"), 0o600); err != nil {
		return fmt.Errorf("writing GITHUB_STEP_SUMMARY: %w", err)
	}
	return nil
}
