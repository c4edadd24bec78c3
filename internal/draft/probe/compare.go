package probe

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/tidwall/gjson"
)

// compare repeats a trial on the other versions, and keeps what it shows on each and how they differ.
func (s *surveyor) compare(ctx context.Context, t trial) error {
	var trials []trial
	for _, release := range s.Selected() {
		other := t
		ported, err := s.Port(ctx, t.sc, s.release, release, lab.Strictly)
		if err == nil && release != t.sc.UpgradeFrom() {
			other.sc, _ = lab.Flatten(ported, release)
			other.release = release
			other.Judged, err = s.Judge(ctx, other.sc, release, 1)
			trials = append(trials, other)
		}
		if err != nil {
			return err
		}
	}
	for i, one := range trials {
		findings, err := s.observe(ctx, one)
		for j := 0; j < len(findings) && err == nil; j++ {
			err = s.weigh(ctx, findings[j])
		}
		if err == nil && i > 0 {
			err = s.compareSent(ctx, trials[i-1], one)
		}
		if err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.result.Tried++
	return nil
}

// weigh keeps a finding that is the provider's fault on its face, or that another version does not have.
func (s *surveyor) weigh(ctx context.Context, f finding) error {
	sc, _, err := s.WithVariants(ctx, f.sc, f.release, lab.Strictly)
	if err != nil {
		return err
	}
	var strip verdict.Strip
	for _, release := range s.Selected() {
		judged, err := s.Judge(ctx, sc, release, 1)
		if err != nil {
			return err
		}
		strip = append(strip, verdict.Cell{Version: release, Verdict: judged.Verdict, Measured: true})
	}
	differs := strip.Shown() && slices.ContainsFunc(strip, func(c verdict.Cell) bool {
		return c.Kind == verdict.NotAffected && c.Version != sc.UpgradeFrom()
	})
	if differs {
		if steady, err := s.repeats(ctx, sc, strip); err != nil || !steady {
			return err
		}
	}
	// Whoever names an argument wants to know that it cannot be taken away again, though a computed one often cannot.
	stays := s.named && f.symptom().Kind == scenario.IgnoredChange && f.Run.Evidence == record.Simulated
	if !differs && !stays && !s.isFault(f) {
		return nil
	}
	found := Finding{Argument: cmp.Or(cmp.Or(f.symptom().Attributes...), f.path), Probe: string(f.shape), Sentence: f.sentence,
		Symptom: sc.Symptom, Scenario: sc, Versions: strip}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.result.Findings = append(s.result.Findings, found)
	return nil
}

// repeats reports whether each version gives its verdict three times. A provider that sends a map in any order can differ from itself.
func (s *surveyor) repeats(ctx context.Context, sc scenario.Scenario, strip verdict.Strip) (bool, error) {
	for attempt := 2; attempt <= 3; attempt++ {
		for _, cell := range strip {
			if again, err := s.Judge(ctx, sc, cell.Version, attempt); err != nil || again.Verdict.Kind != cell.Kind {
				return false, err
			}
		}
	}
	return true, nil
}

var index = regexp.MustCompile(`\.\d+\b`)

// compareSent keeps the fields of the resource's own requests in which two versions differ.
func (s *surveyor) compareSent(ctx context.Context, before, after trial) error {
	if !before.Run.Through() || !after.Run.Through() || len(s.sentChanges(before.Run, after.Run)) == 0 {
		return nil
	}
	// What differs between two runs of one version is chance or the clock.
	again, err := s.Judge(ctx, after.sc, after.release, 2)
	if err != nil || !again.Run.Through() {
		return err
	}
	// A value of chance may stand at another place of a list each time, so a change must also show a second time.
	unsteady, repeated := s.sentChanges(after.Run, again.Run), map[string]bool{}
	for _, change := range s.sentChanges(before.Run, again.Run) {
		repeated[index.ReplaceAllString(change, "")] = true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, change := range s.sentChanges(before.Run, after.Run) {
		if _, chance := unsteady[key]; !chance && repeated[index.ReplaceAllString(change, "")] {
			s.result.Differences = append(s.result.Differences, Difference{
				Argument: after.path, Probe: string(after.shape), Before: before.release, After: after.release, Request: key[0], Change: change,
			})
		}
	}
	return nil
}

// sentChanges says how the last step of the second run writes the resource otherwise, by request and field.
func (s *surveyor) sentChanges(before, after record.Run) map[[2]string]string {
	last := len(after.Steps) - 1
	state, _ := after.Steps[0].ReadState()
	id := ""
	if instances := state.Instances(s.address); len(instances) == 1 {
		id = strings.ToLower(gjson.GetBytes(instances[0].Attributes, "id").String())
	}
	changes := map[[2]string]string{}
	for _, d := range record.SentDiff(before.Steps[last], after.Steps[last]) {
		sent := d.Either()
		// Where the id is a path, the writes to other objects are those of the resource's parents.
		if strings.HasPrefix(id, "/") && !strings.Contains(strings.ToLower(sent.URL), id) {
			continue
		}
		request := sent.Method + " " + sent.Target()
		if d.Before == nil {
			changes[[2]string{request}] = "sends this request, which the earlier version does not"
		} else if d.After == nil {
			changes[[2]string{request}] = "no longer sends this request"
		}
		for _, field := range d.Fields {
			changes[[2]string{request, field.Path}] = field.String()
		}
	}
	return changes
}
