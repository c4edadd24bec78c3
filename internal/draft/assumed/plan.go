package assumed

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// reading is an argument as the provider read it from Azure, and as the configuration has it. Each is HCL, or "" for none.
type reading struct{ path, read, configured string }

// fromPlan assumes what a pasted plan or state says that the provider read of the symptom's attributes.
func (s start) fromPlan(ctx context.Context) (*assumption, error) {
	symptom := s.Scenario.Symptom
	readings := s.readings()
	drifts := []scenario.Kind{scenario.PerpetualDiff, scenario.UnexpectedUpdate, scenario.ForcedReplacement}
	if len(readings) == 0 || len(symptom.Attributes) == 0 || !slices.Contains(drifts, symptom.Kind) {
		return nil, nil
	}
	if one := s.inAnotherCase(readings); one != nil {
		return one, nil
	}
	// To find where an argument is in Azure's object, create the resource with the value that was read, and without it.
	planned, read, ok := s.bothWays(readings)
	if !ok {
		return nil, nil
	}
	var steps [2]record.Step
	for i, sc := range []scenario.Scenario{planned, read} {
		judged, err := s.bench.Judge(ctx, verdict.Afresh(sc, len(sc.Steps)-1), s.Version, 1)
		if err != nil || !judged.Run.Through() {
			return nil, err
		}
		steps[i] = judged.Run.Steps[0]
	}
	for _, d := range record.SentDiff(steps[0], steps[1]) {
		if d.Before == nil || d.After == nil {
			continue
		}
		// Only in a perpetual diff is it sure that the configured value was sent, and did not come back.
		lasting := s.bench.Report.Symptom.Kind == scenario.PerpetualDiff
		c := comparison{about: everything, mayDrop: func(string) bool { return lasting }, rewrites: lasting}
		c.compare(decode(d.Before.Request), decode(d.After.Request))
		if one := c.assume(planned, d.Before.URL); one != nil {
			return one, nil
		}
	}
	return nil, nil
}

func (s start) readings() (all []reading) {
	symptom := s.Scenario.Symptom
	for _, change := range append(slices.Clone(s.bench.Report.Changes), report.Change{Diffs: s.bench.Report.Quoted}) {
		if change.Address != "" && scenario.ResourceType(change.Address) != symptom.ResourceType() || change.Action == report.Create {
			continue
		}
		change.Walk(func(path string, d report.Diff) bool {
			if !d.Block && !d.Unknown && d.Before != d.After && symptom.Names(path) && !s.wasTheirs(path, d.Before) {
				all = append(all, reading{path, d.Before, d.After})
			}
			return true
		})
		if all != nil {
			return all
		}
	}
	for _, snippet := range s.bench.Report.Snippets {
		for _, m := range storedValue.FindAllStringSubmatch(snippet.Text, -1) {
			if snippet.Role == report.StateDump && slices.Contains(symptom.Attributes, m[1]) {
				return []reading{{path: m[1], read: m[2]}}
			}
		}
	}
	return nil
}

// wasTheirs reports whether the reporter's configuration, comments included, gives an argument a value. Azure has then only kept it.
func (s start) wasTheirs(path, value string) bool {
	assignment := " " + path[strings.LastIndex(path, ".")+1:] + " = " + value + " "
	return value != "" && slices.ContainsFunc(s.bench.Report.Snippets, func(snippet report.Snippet) bool {
		return snippet.Role == report.Reproduction && strings.Contains(strings.Join(strings.Fields(snippet.Text), " "), assignment)
	})
}

var (
	storedValue = regexp.MustCompile(`(?m)^\s*"?(\w+)"? *[=:] *("[^"$%\\\n]+"|\d+|true|false),?$`)
	quoted      = regexp.MustCompile(`"([^"\\]+)"`)
)

// inAnotherCase assumes that a text comes back in other letters, if the plan shows one that differs in nothing else.
func (s start) inAnotherCase(readings []reading) *assumption {
	var reads, configured string
	for _, r := range readings {
		reads, configured = reads+r.read, configured+r.configured
	}
	object := verdict.CloudObject(s.Run.Steps[len(s.Run.Steps)-1], s.Scenario.Symptom.Address)
	id, _ := decode(object)["id"].(string)
	c := comparison{rewrites: true}
	for _, returned := range quoted.FindAllStringSubmatch(reads, -1) {
		for _, sent := range quoted.FindAllStringSubmatch(configured, -1) {
			if returned[1] == sent[1] || !strings.EqualFold(returned[1], sent[1]) {
				continue
			}
			for _, ours := range quoted.FindAllStringSubmatch(object, -1) {
				c.replace(ours[1], recase(ours[1], returned[1], sent[1]))
			}
		}
	}
	if delete(c.rule.Replace, id); id == "" {
		return nil
	}
	return c.assume(s.Scenario, id)
}

// bothWays returns the scenario as the reporter's plan wants it, and with the values that were read.
func (s start) bothWays(readings []reading) (planned, read scenario.Scenario, ok bool) {
	wanted, err := hcledit.ParseSteps(s.Scenario)
	if err != nil || wanted.Find(s.Scenario.Symptom.Address) == nil {
		return planned, read, false
	}
	had := wanted.Clone()
	for _, r := range readings {
		for i := range wanted {
			r.lay(wanted[i].Find(s.Scenario.Symptom.Address), had[i].Find(s.Scenario.Symptom.Address), s.Origin.By == scenario.ByProbe)
		}
	}
	return wanted.Into(s.Scenario), had.Into(s.Scenario), true
}

// lay gives one block the configured value and the other the one that was read. The reporter's own block has the first already.
func (r reading) lay(wanted, had *hcledit.Node, borrowed bool) {
	if wanted == nil {
		return
	}
	put := func(block *hcledit.Node, expr string) {
		for _, p := range block.Inside() {
			if p.Path == r.path {
				p.Cut()
			}
		}
		if expr != "" {
			block.Put(r.path, expr)
		}
	}
	if borrowed {
		put(wanted, r.configured)
	}
	// A plan hides the entries of a map that stay.
	if own := wanted.Follow(r.path); own != nil && strings.HasPrefix(r.read, "{") {
		r.read = "merge(" + own.Expr + ", " + r.read + ")"
	}
	put(had, r.read)
}
