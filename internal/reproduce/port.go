package reproduce

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// porting says how much a port may change in the symptom's own resource.
type porting int

const (
	// strictly is for a reduced scenario, each of whose arguments matters: it renames across majors.
	strictly porting = iota
	// unreduced also drops unnamed arguments that a newer major has removed.
	unreduced
	// loosely is for finding the symptom: it drops any unnamed argument that the version lacks.
	loosely
	// renamesOnly is loosely for a candidate that is not repaired yet, and so adds nothing.
	renamesOnly
)

// port returns sc, which is written for the version dialect, with one variant in each step that release needs otherwise.
func (j *job) port(ctx context.Context, sc scenario.Scenario, dialect, release string, how porting) (scenario.Scenario, error) {
	ported := sc.Clone()
	byVersion := map[string][]scenario.Variant{}
	for i, step := range sc.Steps {
		v := step.Version(release)
		if v == dialect && (how != loosely || v == j.facts.ReportedVersion) || (step.ProviderVersion != "" && how != loosely) {
			continue
		}
		if _, known := byVersion[v]; !known {
			variants, err := j.variants(ctx, sc, dialect, v, how)
			if err != nil && !unusable(err) {
				return sc, err
			}
			byVersion[v] = variants
		}
		if variants := byVersion[v]; variants != nil && !maps.Equal(variants[i].Files, step.Files) {
			ported.Steps[i].Variants = variants[i : i+1]
		}
	}
	return ported, nil
}

func (j *job) variants(ctx context.Context, sc scenario.Scenario, dialect, release string, how porting) ([]scenario.Variant, error) {
	in, err := j.repairInput(ctx, sc, release)
	if err != nil {
		return nil, err
	}
	across := version.Major(release) != version.Major(dialect)
	target := repair.Target{
		Input: in, Advice: j.warnings(), Subject: across || how >= loosely, AddNothing: how == renamesOnly,
		Spare: how >= loosely || (how == unreduced && version.Less(dialect, release)),
	}
	if dialect != "" {
		if target.From, err = j.schemas(ctx, sc, dialect); err != nil {
			return nil, err
		}
	}
	return repair.Port(target)
}

// verdictOn ports a scenario from its dialect to another version, and runs it there.
func (j *job) verdictOn(ctx context.Context, sc scenario.Scenario, dialect, release string) (verdict.Verdict, error) {
	ported, err := j.port(ctx, sc, dialect, release, strictly)
	if err != nil {
		return verdict.Verdict{}, err
	}
	judged, err := j.run(ctx, ported, release, 1)
	if unusable(err) {
		return verdict.Verdict{Kind: verdict.Untestable}, nil
	}
	return judged.Verdict, err
}

// bake makes the variants that release runs the scenario's own files, and says what changed.
func bake(sc scenario.Scenario, release string) (scenario.Scenario, []scenario.Assumption) {
	sc = sc.Clone()
	var notes []scenario.Assumption
	for i, step := range sc.Steps {
		variant := step.VariantFor(step.Version(release))
		sc.Steps[i].Files, sc.Steps[i].Variants = variant.Files, nil
		notes = noteRenames(notes, step.Version(release), variant.Renames)
		if i == len(sc.Steps)-1 {
			sc.Symptom = sc.Symptom.Renamed(variant.Renames)
		}
	}
	return sc, notes
}

func noteRenames(notes []scenario.Assumption, versions string, renames []scenario.Rename) []scenario.Assumption {
	note := scenario.Assumption{Stage: scenario.Ported, Text: repair.DescribeRenames(versions, renames)}
	if len(renames) == 0 || slices.Contains(notes, note) {
		return notes
	}
	return append(notes, note)
}

// withVariants gives a scenario the variants that the selected versions need.
func (j *job) withVariants(ctx context.Context, sc scenario.Scenario, dialect string, how porting) (scenario.Scenario, []scenario.Assumption, error) {
	probes := j.probes(sc, dialect)
	ports := make([]scenario.Scenario, len(probes))
	err := inParallel(ctx, len(probes), func(ctx context.Context, i int) (err error) {
		ports[i], err = j.port(ctx, sc, dialect, probes[i], how)
		return err
	})
	if err != nil {
		return sc, nil, err
	}
	sc = sc.Clone()
	var notes []scenario.Assumption
	for s := range sc.Steps {
		var variants []scenario.Variant
		open := false
		for i, probe := range probes {
			// A major's first probe speaks for that major from its start.
			from := probe
			if i == 0 {
				from = ""
			} else if version.Major(probe) != version.Major(probes[i-1]) {
				from = fmt.Sprintf("%d.0.0", version.Major(probe))
			}
			found := ports[i].Steps[s].Variants
			if open && len(found) > 0 && maps.Equal(found[0].Files, variants[len(variants)-1].Files) {
				continue
			}
			if open {
				variants[len(variants)-1].Before = from
			}
			if open = len(found) > 0; open {
				variants = append(variants, scenario.Variant{From: from, Files: found[0].Files, Renames: found[0].Renames})
			}
		}
		sc.Steps[s].Variants = variants
		for _, v := range variants {
			notes = noteRenames(notes, describeRange(v), v.Renames)
		}
	}
	return sc, notes, nil
}

// probes returns the versions whose schemas decide the variants: the dialect, and
// the listed versions or else each major's oldest and newest.
func (j *job) probes(sc scenario.Scenario, dialect string) []string {
	probes := []string{dialect}
	for i, v := range j.selected {
		edge := i == 0 || i == len(j.selected)-1 || version.Major(j.selected[i-1]) != version.Major(v) || version.Major(j.selected[i+1]) != version.Major(v)
		// Within the dialect's major only other resources are ported.
		needed := version.Major(v) != version.Major(dialect) || len(resourcesOf(sc)) > 1
		if needed && (len(j.opts.Versions.List) > 0 || (edge && (!j.opts.Versions.Ends || v == j.newest()))) {
			probes = append(probes, v)
		}
	}
	return version.Sorted(probes)
}

func describeRange(v scenario.Variant) string {
	switch {
	case v.From == "" && v.Before == "":
		return "every version"
	case v.From == "":
		return "versions before " + v.Before
	case v.Before == "":
		return v.From + " and later"
	}
	return fmt.Sprintf("versions from %s and before %s", v.From, v.Before)
}

// Port returns sc, which ran on the version dialect, with variants for the selected
// versions as well: a new major may have renamed its arguments.
func (r *Reproducer) Port(ctx context.Context, sc scenario.Scenario, dialect string, opts Options) (scenario.Scenario, []scenario.Assumption, error) {
	j := r.newJob(reading{}, opts)
	j.facts.Provider = sc.Provider
	if err := j.chooseVersions(ctx, false); err != nil {
		return sc, nil, asInput(err)
	}
	base, _ := bake(sc, dialect)
	return j.withVariants(ctx, base, dialect, strictly)
}
