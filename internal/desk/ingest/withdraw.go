package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/redact"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// minSecret is the length of the shortest text that is taken for a secret. Shorter ones are numbers, sizes and the like.
const minSecret = 6

// A withdrawal is what an edit or a deletion took out of a thread. Nothing says whether that was a secret, so every
// value is treated as one, unless the thread still has it or another public issue does.
type withdrawal struct {
	tx          *store.Tx
	issueID     int64
	bug         store.Bug
	before, now string
}

// eraseWithdrawn replaces the values that have left a thread in all of its bug's scenarios and sentences.
// It deletes the sandbox's runs of those scenarios, and queues the bug if its current scenario is one of them.
func eraseWithdrawn(ctx context.Context, tx *store.Tx, issue store.Issue, bug store.Bug, t thread.Thread) error {
	before, err := tx.TakeWithdrawals(ctx, issue.ID)
	if err != nil || len(before) == 0 {
		return err
	}
	if issue.GithubID != nil {
		if err := tx.DropDeliveryPayloads(ctx, *issue.GithubID); err != nil {
			return err
		}
	}
	now := []string{t.Title}
	for _, post := range t.Posts {
		now = append(now, post.Text)
	}
	// Scenarios were drafted from the redacted text, or by an earlier release from the text as it was.
	earlier := strings.Join(before, "\n")
	w := withdrawal{tx: tx, issueID: issue.ID, bug: bug, before: earlier + redact.Text(earlier), now: strings.Join(now, "\n")}
	if found, err := w.erase(ctx); err != nil || !found {
		return err
	}
	// A Pulumi report may run with a copy of this bug's scenario.
	borrowers, err := tx.BorrowersOf(ctx, issue.Number)
	for i := 0; err == nil && i < len(borrowers); i++ {
		if w.bug, err = tx.LockBug(ctx, borrowers[i]); err == nil {
			_, err = w.erase(ctx)
		}
	}
	return err
}

// erase reports whether the bug held any withdrawn value.
func (w withdrawal) erase(ctx context.Context) (found bool, err error) {
	contents, err := w.tx.ContentsOfBug(ctx, w.bug.ID)
	if err != nil {
		return false, err
	}
	scenarios := make([]scenario.Scenario, len(contents))
	for i, content := range contents {
		if err := json.Unmarshal(content, &scenarios[i]); err != nil {
			return false, err
		}
	}
	secrets, err := w.secrets(ctx, scenarios)
	if err != nil || len(secrets) == 0 {
		return false, err
	}
	var pairs []string
	for _, secret := range secrets {
		row := store.ReplaceInSentencesParams{BugID: w.bug.ID, Secret: inJSON(secret), StandIn: inJSON(redact.StandIn(secret))}
		if err := w.tx.ReplaceInSentences(ctx, row); err != nil {
			return false, err
		}
		pairs = append(pairs, secret, redact.StandIn(secret), row.Secret, row.StandIn)
	}
	for i, sc := range scenarios {
		if err := w.replaceIn(ctx, contents[i], sc, strings.NewReplacer(pairs...)); err != nil {
			return false, err
		}
	}
	return true, w.tx.DropUnusedRunBases(ctx, []int64{w.bug.ID})
}

// keyLike matches a word that mixes letters and digits. In a sentence, only such a word is taken for a secret.
var keyLike = regexp.MustCompile(`[\w+/=-]*(?:[A-Za-z]\d|\d[A-Za-z])[\w+/=-]*`)

// secrets returns the withdrawn values, the longest first, so that none is replaced inside another.
func (w withdrawal) secrets(ctx context.Context, scenarios []scenario.Scenario) ([]string, error) {
	sentences, err := w.tx.SentencesOfBug(ctx, w.bug.ID)
	if err != nil {
		return nil, err
	}
	var values, secrets []string
	for _, sc := range scenarios {
		withValues(sc, func(value string) string {
			values, sentences = append(values, strings.TrimSpace(value)), append(sentences, value)
			return value
		})
	}
	values = append(values, keyLike.FindAllString(strings.Join(sentences, " "), -1)...)
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, value := range slices.Compact(values) {
		_, notVersion := version.Parse(value)
		if len(value) < minSecret || notVersion == nil || value == redact.StandIn(value) ||
			!strings.Contains(w.before, value) || strings.Contains(w.now, value) {
			continue
		}
		isPublic, err := w.tx.IsSaidInPublic(ctx, store.IsSaidInPublicParams{IssueID: w.issueID, Words: store.WordsQuery(value), Text: value})
		if err != nil {
			return nil, err
		}
		if !isPublic {
			secrets = append(secrets, value)
		}
	}
	return secrets, nil
}

// replaceIn stores a scenario with its secrets replaced. The sandbox's runs of it are deleted, as they may hold a secret
// in some encoding. Live records cannot be made again, so they are kept with the secrets replaced.
func (w withdrawal) replaceIn(ctx context.Context, content []byte, sc scenario.Scenario, replacer *strings.Replacer) error {
	clean := withValues(sc, replacer.Replace)
	if clean.Hash() == sc.Hash() {
		return nil
	}
	current, err := w.tx.GetScenario(ctx, store.GetScenarioParams{BugID: w.bug.ID, Revision: w.bug.Revision})
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	err = errors.Join(
		w.keepLiveRecords(ctx, sc.Hash(), clean, replacer),
		w.tx.DeleteRunsOfScenario(ctx, store.DeleteRunsOfScenarioParams{BugID: w.bug.ID, Scenario: sc.Hash()}),
		w.tx.ReplaceContent(ctx, store.ReplaceContentParams{BugID: w.bug.ID, Before: content, After: clean.Canonical(), Hash: clean.Hash()}),
	)
	if err != nil || current.Hash != sc.Hash() {
		return err
	}
	return w.runAgain(ctx)
}

func (w withdrawal) keepLiveRecords(ctx context.Context, hash string, clean scenario.Scenario, replacer *strings.Replacer) error {
	rows, err := w.tx.RunsOfScenario(ctx, store.RunsOfScenarioParams{BugID: w.bug.ID, Scenario: hash})
	if err != nil {
		return err
	}
	for _, row := range slices.DeleteFunc(rows, func(row store.RunsOfScenarioRow) bool { return row.Evidence != record.Live }) {
		stored, err := w.tx.LoadRun(ctx, w.bug.ID, row.ID)
		if err != nil {
			return err
		}
		var run record.Run
		text, _ := json.Marshal(stored) // It was JSON a moment ago.
		if err := json.Unmarshal([]byte(replacer.Replace(string(text))), &run); err != nil {
			return err
		}
		run.Scenario, row.Verdict.Reason = clean.Hash(), replacer.Replace(row.Verdict.Reason)
		if err := w.tx.SaveRun(ctx, w.bug.ID, run, row.Verdict, row.RecordedBy); err != nil {
			return err
		}
	}
	return nil
}

// runAgain drops the verdicts, whose runs are gone.
func (w withdrawal) runAgain(ctx context.Context) error {
	err := errors.Join(
		w.tx.SetBugResult(ctx, store.SetBugResultParams{
			ID: w.bug.ID, Symptom: w.bug.Symptom, Revision: w.bug.Revision, Measured: verdict.Strip{},
		}),
		w.tx.AddEvent(ctx, store.AddEventParams{
			BugID: w.bug.ID, Kind: workflow.EventDiscard, Text: "A value that was taken out of the thread has been replaced in the scenario.",
		}),
	)
	if err != nil || w.bug.Ruling != "" {
		return err
	}
	return w.tx.RequestWork(ctx, w.bug.ID, store.Request{Redraft: true, Priority: workflow.ForNewReport})
}

// withValues returns a copy of a scenario with change applied to every value that may have come from the thread.
func withValues(sc scenario.Scenario, change func(string) string) scenario.Scenario {
	sc = sc.Clone()
	inFiles := func(files map[string]string) {
		for name, text := range files {
			if scenario.IsConfig(name) {
				files[name] = redact.Literals(text, change)
			} else {
				files[name] = change(text)
			}
		}
	}
	for _, step := range sc.Steps {
		inFiles(step.Files)
		for _, variant := range step.Variants {
			inFiles(variant.Files)
		}
		for i, target := range step.Imports {
			step.Imports[i].ID = change(target.ID)
		}
	}
	for i, rule := range sc.CloudRules {
		sc.CloudRules[i] = rule.WithTexts(change)
	}
	sc.Symptom.Assertion = redact.Literals(sc.Symptom.Assertion, change)
	sc.Symptom.Signature = keyLike.ReplaceAllStringFunc(sc.Symptom.Signature, change)
	return sc
}

func inJSON(text string) string {
	quoted, _ := json.Marshal(text) // Every string can be written as JSON.
	return string(quoted[1 : len(quoted)-1])
}
