package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/export"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// checkReport is what `check --json` prints.
type checkReport struct {
	Provider string        `json:"provider"`
	Against  string        `json:"against"`
	Passed   bool          `json:"passed"`
	Results  []checkResult `json:"results"`
}

type checkResult struct {
	Name    string       `json:"name"`
	Change  fix.Change   `json:"change"`
	Reason  string       `json:"reason"`
	Release verdict.Kind `json:"release,omitempty"`
	Local   verdict.Kind `json:"local,omitempty"`
	Sent    []string     `json:"sent,omitempty"`

	// named is set if the build is said to fix it.
	named    bool
	run      record.Run
	duration time.Duration
	issue    *desk.IssueScenario
}

func (r checkResult) fails() bool { return commits.Checked{Change: r.Change, Named: r.named}.Fails() }

// failure returns why the check does not pass. A build that no scenario could
// judge, as one that does not start, has not passed anything.
func (r checkReport) failure() error {
	failed, judged := 0, 0
	for _, result := range r.Results {
		if result.fails() {
			failed++
		}
		if result.Local == verdict.Affected || result.Local == verdict.NotAffected {
			judged++
		}
	}
	switch {
	case failed > 0:
		return fmt.Errorf("%d of %d checks failed", failed, len(r.Results))
	case judged == 0 && len(r.Results) > 0:
		return errors.New("no scenario gave a verdict on this build, so nothing was checked")
	}
	return nil
}

func (r checkReport) deliver(out io.Writer, asJSON bool, junit string) error {
	failure := r.failure()
	r.Passed = failure == nil
	var err error
	if asJSON {
		err = writeJSON(out, r)
	} else {
		_, err = io.WriteString(out, printable(r.text()))
	}
	if junit != "" {
		err = errors.Join(err, r.writeJUnit(junit))
	}
	return errors.Join(failure, err)
}

func (r checkReport) text() string {
	if len(r.Results) == 0 {
		return "The desk has no reproduced bug of " + r.Provider + " for these issues and resources, so there is nothing to check.\n"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "This build of %s against %s:\n\n", r.Provider, r.Against)
	for _, result := range r.Results {
		mark := "ok"
		if result.fails() {
			mark = "FAIL"
		} else if result.Change == fix.NotCompared {
			mark = "skip"
		}
		fmt.Fprintf(&text, "%-4s  %-14s  %s\n", mark, prose.Words(result.Change), result.Name)
		if result.Change != fix.StillAffected && result.Reason != "" {
			fmt.Fprintf(&text, "      %s\n", result.Reason)
		}
		for _, line := range result.Sent {
			fmt.Fprintf(&text, "      %s\n", line)
		}
	}
	return text.String()
}

func (r checkReport) writeJUnit(file string) error {
	var cases []export.Case
	for _, result := range r.Results {
		c := export.Case{
			Name: result.Name, Message: result.Reason, Duration: result.duration,
			Failed: result.fails(), Skipped: result.Change == fix.NotCompared && !result.named || result.Change == fix.StillAffected,
		}
		for _, step := range result.run.Steps {
			c.Output += bundle.Transcript(step) + "\n"
		}
		cases = append(cases, c)
	}
	data, err := export.JUnit(r.Provider+" against "+r.Against, cases)
	if err == nil {
		err = os.WriteFile(file, data, 0o644)
	}
	if err != nil {
		return fmt.Errorf("writing the JUnit report: %w", err)
	}
	return nil
}
