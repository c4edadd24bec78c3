// Package assumed drafts scenarios in which the simulated Azure answers as a thread shows that the real one did.
package assumed

import (
	"context"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Drafter takes the candidates that ran without the symptom, and runs them again under the reported answer.
type Drafter struct{}

// assumption is a scenario with a cloud rule for one reported answer.
type assumption struct {
	scenario.Scenario
	// answer ends the sentence "Azure is assumed to …".
	answer string
	proof  proof
}

// proof is what shows that the provider is at fault, and not the assumed answer alone.
type proof int

const (
	// anyCleanVersion is another version that gets the same answer and has no symptom.
	anyCleanVersion proof = iota
	// laterCleanVersion is for a value that is refused, dropped or replaced. An earlier version may only pass that field over.
	laterCleanVersion
	// sentAmiss needs no other version: the provider sent an empty value, and the error names it.
	sentAmiss
	// noProof is for a refusal that names nothing that was sent. A version that does not meet it has only taken another way.
	noProof
)

// start is an earlier attempt, as it ran.
type start struct {
	bench *lab.Bench
	draft.Attempt
}

// Draft implements draft.Drafter.
func (Drafter) Draft(ctx context.Context, b *lab.Bench, earlier []draft.Attempt) (found draft.Found, err error) {
	for _, author := range []scenario.Author{scenario.ByReporter, scenario.ByProbe} {
		i := slices.IndexFunc(earlier, func(a draft.Attempt) bool { return a.Origin.By == author && reachedAzure(a.Run) })
		if i < 0 {
			continue
		}
		s := startFrom(b, earlier[i])
		for _, read := range []func(context.Context) (*assumption, error){s.fromError, s.fromLog, s.fromPlan} {
			one, err := read(ctx)
			if err == nil && one != nil {
				found.Attempts, err = s.try(ctx, *one)
			}
			if err != nil || len(found.Attempts) > 0 {
				return found, err
			}
		}
	}
	return found, nil
}

// reachedAzure reports whether a run went through, or ended only because the simulator did not know an answer.
func reachedAzure(run record.Run) bool {
	return run.Provider.Name == "hashicorp/azurerm" && run.Evidence == record.Simulated && (run.Through() || len(run.Gaps()) > 0)
}

func startFrom(b *lab.Bench, a draft.Attempt) start {
	var notes []scenario.Assumption
	a.Scenario, notes = lab.Flatten(a.Ported, a.Version)
	a.Assume(notes...)
	a.WrittenFor = a.Version
	// The start of probes becomes a candidate like any other once it is aimed at the report's own symptom.
	if a.Origin.By == scenario.ByProbe {
		a.Caveats = slices.DeleteFunc(slices.Clone(a.Caveats), func(c scenario.Caveat) bool { return c.Kind == scenario.Unconfirmed })
		a.Origin.From = "It starts from a working example."
		a.Scenario.Symptom.Attributes = b.Report.Symptom.Attributes
	}
	return start{b, a}
}

// try returns the attempt under an assumption if it has the symptom, and else nothing.
func (s start) try(ctx context.Context, one assumption) ([]draft.Attempt, error) {
	s.bench.Say(lab.Trying, "Assuming the reported answer on %s", s.Version)
	a := s.Attempt
	a.Scenario, a.Ported = one.Scenario, one.Scenario
	var err error
	if a.Judged, err = s.bench.Judge(ctx, one.Scenario, s.Version, 1); err != nil || a.Verdict.Kind != verdict.Affected {
		return nil, err
	}
	a.Caveats.Add(scenario.AssumedAnswer, "Azure is assumed to %s, as the report shows.", one.answer)
	proved, err := s.proves(ctx, one)
	if !proved {
		a.Caveats.Add(scenario.AssumedAlone, "Consistent with the report: the symptom shows under the assumed answer, but that answer "+
			"alone may make it on any version, and nothing that the provider sent is seen to be at fault.")
	}
	return []draft.Attempt{a}, err
}

func (s start) proves(ctx context.Context, one assumption) (bool, error) {
	others := []string{s.bench.Newest()}
	switch one.proof {
	case sentAmiss, noProof:
		return one.proof == sentAmiss, nil
	case anyCleanVersion:
		older := slices.DeleteFunc(slices.Clone(s.bench.Selected()), func(v string) bool { return !version.Less(v, s.Version) })
		others = slices.Concat(others, s.bench.Report.GoodVersions, []string{version.Newest(older)})
	case laterCleanVersion:
	}
	for _, other := range others {
		if other == s.Version || !slices.Contains(s.bench.Selected(), other) {
			continue
		}
		v, err := s.bench.VerdictOn(ctx, one.Scenario, s.Version, other)
		if err != nil {
			return false, err
		}
		// A version escapes a refusal by sending something else. Any other answer it must have been given.
		met := v.Assumed || one.CloudRules[len(one.CloudRules)-1].Refuse != nil
		if v.Kind == verdict.NotAffected && v.Instead == "" && met && s.hasAttributes(ctx, one.Symptom, other) {
			return true, nil
		}
	}
	return false, nil
}

// hasAttributes reports whether a version knows what the symptom is about. One that does not is clean whatever Azure answers.
func (s start) hasAttributes(ctx context.Context, symptom scenario.Symptom, release string) bool {
	has := func(release, path string) bool {
		schemas, _ := s.bench.Schemas(ctx, s.Scenario, release) // With no schema it has nothing.
		field := hcledit.Lookup(schemas.Block("resource", symptom.ResourceType()), path)
		return field.Attribute != nil || field.Block != nil
	}
	return !slices.ContainsFunc(symptom.Attributes, func(path string) bool { return has(s.Version, path) && !has(release, path) })
}

// with returns the scenario under a rule for the object at a URL.
func with(sc scenario.Scenario, url string, rule scenario.CloudRule) scenario.Scenario {
	path, _, _ := strings.Cut(url, "?")
	segments := strings.Split(strings.TrimRight(path, "/"), "/")
	collection, name := segments[len(segments)-2], segments[len(segments)-1]
	// A name that is drawn at random is another one in the next run.
	if rule.URLContains = "/" + collection + "/"; sc.Pins["hashicorp/random"] == "" && strings.Count(name, "-") != 4 {
		rule.URLContains += name + "?"
	}
	sc = sc.Clone()
	sc.CloudRules = append(sc.CloudRules, rule)
	return sc
}

// squash leaves a text's letters and digits, in lower case, so that one name matches in prose, in HCL and in JSON.
func squash(text string) string {
	return strings.Map(func(r rune) rune {
		if (r < 'a' || r > 'z') && (r < '0' || r > '9') {
			return -1
		}
		return r
	}, strings.ToLower(text))
}
