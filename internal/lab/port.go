package lab

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Porting says how much a port may change in the symptom's own resource.
type Porting int

const (
	// Strictly is for a reduced scenario, each of whose arguments matters: it renames across majors.
	Strictly Porting = iota
	// Unreduced also drops unnamed arguments that a newer major has removed.
	Unreduced
	// Loosely is for finding the symptom: it drops any unnamed argument that the version lacks.
	Loosely
	// RenamesOnly is Loosely for a candidate that is not repaired yet, and so adds nothing.
	RenamesOnly
)

// Port returns sc, which is written for one version, with one variant in each step that release needs otherwise.
func (b *Bench) Port(ctx context.Context, sc scenario.Scenario, writtenFor, release string, how Porting) (scenario.Scenario, error) {
	ported := sc.Clone()
	byVersion := map[string][]scenario.Variant{}
	for i, step := range sc.Steps {
		v := step.Version(release)
		if v == writtenFor && (how != Loosely || v == b.Report.ReportedVersion) || (step.ProviderVersion != "" && how != Loosely) {
			continue
		}
		if _, known := byVersion[v]; !known {
			variants, err := b.variants(ctx, sc, writtenFor, v, how)
			if err != nil && !Unusable(err) {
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

func (b *Bench) variants(ctx context.Context, sc scenario.Scenario, writtenFor, release string, how Porting) ([]scenario.Variant, error) {
	in, err := b.RepairInput(ctx, sc, release)
	if err != nil {
		return nil, err
	}
	across := version.Major(release) != version.Major(writtenFor)
	target := repair.Target{
		Input: in, Advice: b.warnings(), Subject: across || how >= Loosely, AddNothing: how == RenamesOnly,
		Spare: how >= Loosely || (how == Unreduced && version.Less(writtenFor, release)),
	}
	if writtenFor != "" {
		if target.From, err = b.Schemas(ctx, sc, writtenFor); err != nil {
			return nil, err
		}
	}
	return repair.Port(target)
}

// VerdictOn ports a scenario from the version that it is written for to another, and runs it there.
func (b *Bench) VerdictOn(ctx context.Context, sc scenario.Scenario, writtenFor, release string) (verdict.Verdict, error) {
	ported, err := b.Port(ctx, sc, writtenFor, release, Strictly)
	if err != nil {
		return verdict.Verdict{}, err
	}
	judged, err := b.Judge(ctx, ported, release, 1)
	if Unusable(err) {
		return verdict.Verdict{Kind: verdict.Untestable}, nil
	}
	return judged.Verdict, err
}

// Flatten makes the variants that run on a release the scenario's own files, and says what changed.
func Flatten(sc scenario.Scenario, release string) (scenario.Scenario, []scenario.Assumption) {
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

// WithVariants gives a scenario the variants that the selected versions need.
func (b *Bench) WithVariants(ctx context.Context, sc scenario.Scenario, writtenFor string, how Porting) (scenario.Scenario,
	[]scenario.Assumption, error) {
	landmarks := b.landmarks(sc, writtenFor)
	ports := make([]scenario.Scenario, len(landmarks))
	err := InParallel(ctx, len(landmarks), func(ctx context.Context, i int) (err error) {
		ports[i], err = b.Port(ctx, sc, writtenFor, landmarks[i], how)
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
		for i, landmark := range landmarks {
			// A major's first landmark speaks for that major from its start.
			from := landmark
			if i == 0 {
				from = ""
			} else if version.Major(landmark) != version.Major(landmarks[i-1]) {
				from = fmt.Sprintf("%d.0.0", version.Major(landmark))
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

// landmarks returns the versions whose schemas decide the variants: the one that it is written for, and
// the listed versions or else each major's oldest and newest.
func (b *Bench) landmarks(sc scenario.Scenario, writtenFor string) []string {
	landmarks := []string{writtenFor}
	for i, v := range b.selected {
		edge := i == 0 || i == len(b.selected)-1 || version.Major(b.selected[i-1]) != version.Major(v) ||
			version.Major(b.selected[i+1]) != version.Major(v)
		// Within its own major only other resources are ported.
		needed := version.Major(v) != version.Major(writtenFor) || len(hcledit.ResourceTypes(sc)) > 1
		if needed && (len(b.opts.Versions.List) > 0 || (edge && (!b.opts.Versions.Ends || v == b.Newest()))) {
			landmarks = append(landmarks, v)
		}
	}
	return version.Sorted(landmarks)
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

// FlattenPinned makes the files that ported has for its pinned steps those of sc. A pinned step runs on one version only.
func FlattenPinned(sc, ported scenario.Scenario) (scenario.Scenario, []scenario.Assumption) {
	sc = sc.Clone()
	var notes []scenario.Assumption
	for i, step := range ported.Steps {
		if pin := string(step.ProviderVersion); pin != "" {
			variant := step.VariantFor(pin)
			sc.Steps[i].Files, notes = variant.Files, noteRenames(notes, pin, variant.Renames)
		}
	}
	return sc, notes
}
