// Package model asks a language model for a scenario, once the other drafters have failed. The model only proposes: it has no
// tools, what it writes runs in the sandbox like any stranger's configuration, and the symptom to look for stays the report's.
package model

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

const (
	rounds = 5
	// maxReply leaves room for a model that reasons before it answers.
	maxReply = 8000
)

// Chat is a model behind an API.
type Chat interface {
	// Ask sends the turns of a conversation, of which the first and the last are the user's. tokens counts all that was read and written.
	Ask(ctx context.Context, system string, turns []string, maxTokens int64) (reply string, tokens int64, err error)
}

// Drafter is safe for concurrent use.
type Drafter struct {
	Chat Chat
	// Name is the model's, for the candidate's origin.
	Name   string
	Budget *Budget
}

// Draft implements draft.Drafter. A model that fails or is too costly ends its own turn, and not the job.
func (d *Drafter) Draft(ctx context.Context, b *lab.Bench, earlier []draft.Attempt) (draft.Found, error) {
	// The reporter's own complete configuration has run clean, and that is an answer.
	answered := len(earlier) > 0 && earlier[0].Verdict.Kind == verdict.NotAffected && len(earlier[0].Caveats) == 0 &&
		earlier[0].Run.Evidence == record.Local
	if answered || len(b.Report.Resources) == 0 {
		return draft.Found{}, nil
	}
	if err := b.ChooseVersions(ctx, false); err != nil {
		return draft.Found{}, err
	}
	anchors, err := b.Anchors(ctx)
	if err != nil {
		return draft.Found{}, err
	}
	opening, err := brief(ctx, b, anchors[0], earlier)
	if err != nil {
		return draft.Found{}, err
	}
	var found draft.Found
	turns := []string{opening}
	for round := 1; round <= rounds; round++ {
		b.Say(lab.Drafting, "Asking %s, round %d of %d", d.Name, round, rounds)
		reply, err := d.ask(ctx, turns)
		if err != nil {
			slog.Warn("the model is not asked further about a report", "model", d.Name, "error", err)
			return found, ctx.Err()
		}
		a, feedback, err := d.try(ctx, b, reply, anchors[0])
		switch {
		case err != nil:
			return found, err
		case a.Shown():
			return draft.Found{Attempts: []draft.Attempt{a}}, nil
		case a.Verdict.Kind == verdict.Affected:
			found.Attempts = []draft.Attempt{a} // A maintainer may accept it, unless a later round does better.
		}
		turns = append(turns, reply, feedback)
	}
	return found, nil
}

func (d *Drafter) ask(ctx context.Context, turns []string) (string, error) {
	// A token is at least a byte long, so no request can cost more than this.
	most := int64(len(instructions) + maxReply)
	for _, turn := range turns {
		most += int64(len(turn))
	}
	settle, err := d.Budget.reserve(most)
	if err != nil {
		return "", err
	}
	reply, tokens, err := d.Chat.Ask(ctx, instructions, turns, maxReply)
	settle(cmp.Or(tokens, most)) // A request that failed, or whose cost is not told, may have cost it all.
	return cmp.Or(reply, "(no answer)"), err
}

// try runs what a reply proposes, and says what to tell the model about it.
func (d *Drafter) try(ctx context.Context, b *lab.Bench, reply, release string) (a draft.Attempt, feedback string, err error) {
	var sketch draft.Sketch
	if sketch.Scenario, err = parse(reply, b.Report); err != nil {
		return a, "That cannot be run: " + err.Error(), nil
	}
	sketch.Origin = scenario.Origin{By: scenario.ByModel, From: "A model, " + d.Name + ", wrote this scenario from the report."}
	sketch.Caveats.Add(scenario.Guessed, "A model wrote the steps.")
	if a, err = draft.Try(ctx, b, sketch, release, release); errors.Is(err, lab.ErrBadInput) {
		return draft.Attempt{}, "That cannot be run: " + err.Error(), nil
	}
	if err != nil || !a.Shown() {
		return a, describe(a), err
	}
	doubt, err := doubtOf(ctx, b, a)
	if doubt != "" {
		a.Caveats.Add(scenario.Unconfirmed, "A model's scenario shows the symptom, but %s. It counts once a maintainer lifts this caveat.", doubt)
	}
	return a, "It shows the symptom, but " + doubt + ".", err
}

// doubtOf says why an attempt that shows its symptom may not show the bug. Whoever writes a configuration or an assertion
// can make it show almost anything, and a report can tell the model to. That one version is free of it is beyond their reach.
func doubtOf(ctx context.Context, b *lab.Bench, a draft.Attempt) (string, error) {
	switch s := a.Ported.Symptom; {
	case s.Kind != b.Report.Symptom.Kind && s.Assertion == "":
		return "the report does not say that this is the symptom", nil
	case (s.Kind == scenario.Error || s.Kind == scenario.Crash) && s.Signature == "":
		return "the report quotes no message to compare it with", nil
	case s.Kind == scenario.Crash || s.Kind == scenario.InconsistentResult: // These are the provider's fault, whatever it is given.
		return "", nil
	}
	older := slices.DeleteFunc(slices.Clone(b.Selected()), func(v string) bool { return !version.Less(v, a.Version) })
	for _, v := range slices.Concat([]string{b.Newest(), version.Newest(older)}, b.Report.GoodVersions, older[:min(len(older), 1)]) {
		if v == a.Version || v == a.Scenario.UpgradeFrom() || !slices.Contains(b.Selected(), v) {
			continue
		}
		if other, err := b.VerdictOn(ctx, a.Scenario, a.WrittenFor, v); err != nil || other.Kind == verdict.NotAffected && other.Instead == "" {
			return "", err
		}
	}
	return "no version that was tried is free of it, so the scenario itself may be the cause", nil
}
