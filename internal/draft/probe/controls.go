package probe

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/draft"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// counts reports whether a finding reproduces the report: it has the report's symptom, is on the report's
// argument, and is not the simulator's doing. It may give the finding the report's own signature.
func (s *search) counts(ctx context.Context, f *finding) (bool, error) {
	if !s.sameKind(*f) {
		return false, nil
	}
	switch f.symptom().Kind {
	case scenario.Error:
		return s.sameError(ctx, f)
	case scenario.Crash:
		reported := s.Symptom.Signature
		if !verdict.SameCrash(reported, f.symptom().Signature) {
			return false, nil
		}
		// The same function or a rare message settles it. One of Go's own messages needs the argument to be named as code.
		if !verdict.AnyCrash(reported) {
			return true, nil
		} else if !s.exact[f.path] {
			return false, nil
		}
	case scenario.WrongValue:
		if a, _ := s.argument(f.path); f.byDefault != "" {
			return s.tellsOfDefault(a, f.byDefault), nil
		}
		if f.field != "" && share(stems(splitCamel(f.field))[1:], stems(strings.Join(s.Prose, " "))) < 0.5 {
			return false, nil
		}
	case scenario.InconsistentResult:
		told := cmp.Or(s.Symptom.Signature, strings.Join(s.Prose, "\n"))
		_, failed, _ := f.Run.Failure()
		if !s.onAttribute(*f) || !slices.ContainsFunc(failed.Errors(), func(d record.Diagnostic) bool { return verdict.SameStage(told, d) }) {
			return false, nil
		}
	case scenario.ForcedReplacement, scenario.PerpetualDiff, scenario.IgnoredChange, scenario.UnexpectedUpdate:
		if !s.onAttribute(*f) {
			return false, nil
		}
	}
	// With no word of a change, the report may be of a replacement that needs none. A version that has neither ends both.
	// But an edit says nothing of a replacement that an upgrade brought.
	if f.symptom().Kind == scenario.ForcedReplacement && f.shape.edits() && !s.Steps.Edited && len(s.Edits) == 0 {
		if s.Upgrade != "" {
			return false, nil
		}
		return s.vanishesElsewhere(ctx, *f)
	}
	if a, _ := s.argument(f.path); f.certain || f.unsent && s.givesZero(a) {
		return true, nil
	}
	// Versions differ in much that nobody reported, so what is left must have the report's likeliest symptom.
	if !s.fitsKind(*f, s.Symptom.Kind) {
		return false, nil
	}
	return s.vanishesElsewhere(ctx, *f)
}

// onAttribute reports whether a finding shows in an attribute that the report speaks of. A pasted plan or error says exactly which.
func (s *search) onAttribute(f finding) bool {
	pasted := (len(s.Changes) > 0 || s.Symptom.Signature != "") && len(s.Symptom.Attributes) > 0
	return slices.ContainsFunc(f.symptom().Attributes, func(path string) bool {
		return s.speaksOf(path) && (!pasted || s.Symptom.Names(path))
	})
}

// sameKind reports whether a finding is what the reporter's words describe. Those who say that
// a change does nothing cannot tell whether it was not planned, not sent or sent in part.
func (s *search) sameKind(f finding) bool {
	// Words alone often fit more than one kind.
	kinds := []scenario.Kind{s.Symptom.Kind}
	// But nobody mistakes a change that does nothing for a replacement.
	opposite := s.Symptom.Kind == scenario.ForcedReplacement && f.symptom().Kind == scenario.IgnoredChange
	if len(s.Pasted) == 0 && s.Symptom.Signature == "" && !opposite {
		kinds = append(kinds, s.OtherKinds...)
	}
	return slices.ContainsFunc(kinds, func(reported scenario.Kind) bool { return s.fitsKind(f, reported) })
}

func (s *search) fitsKind(f finding, reported scenario.Kind) bool {
	kind := f.symptom().Kind
	silent := []scenario.Kind{scenario.IgnoredChange, scenario.PerpetualDiff, scenario.WrongValue}
	switch reported {
	case scenario.Error, scenario.Crash, scenario.InconsistentResult:
		return kind == reported
	case scenario.ForcedReplacement:
		// Many arguments replace their resource by design, so the reporter must name this one.
		byEdit := f.shape.edits() && f.touches(f.symptom().Attributes)
		return kind == reported && (!byEdit || s.exact[f.path]) ||
			kind == scenario.PerpetualDiff && s.planned(f.Run, record.PhaseReplan).Action == record.Replace
	case scenario.PerpetualDiff, scenario.UnexpectedUpdate:
		return kind == scenario.PerpetualDiff || kind == scenario.UnexpectedUpdate
	case scenario.IgnoredChange, scenario.WrongValue:
	}
	// A computed argument that is removed keeps its value. That is the report's bug only if nothing else was edited.
	if kind == scenario.IgnoredChange && f.shape.edits() && f.shape != update && f.shape != add {
		return !slices.ContainsFunc(s.Edits, func(e report.Edit) bool { return e.Verb != report.Remove && e.To != "" }) &&
			len(s.about) > 0 && s.about[0].path == f.path && s.tellsOfRemoving(s.about[0])
	}
	return slices.Contains(silent, kind)
}

// sameError reports whether a provider's error is the reported one. A value of our own that is refused proves nothing.
func (s *search) sameError(ctx context.Context, f *finding) (bool, error) {
	a, _ := s.argument(f.path)
	var values []string
	tied := 0
	if f.path != "" {
		values, tied = s.values(a)
	}
	at := slices.Index(values, f.value)
	for _, fault := range draft.Faults(f.sc, f.Run) {
		onArgument := len(f.sc.Steps) == 1 && f.touches([]string{fault.Path})
		theirs := onArgument && at >= 0
		if reported := s.Symptom.Signature; reported != "" && verdict.SameError(reported, fault.Diagnostic) {
			f.sc.Symptom.Signature = reported
			// The shapes that edit nothing are tried only where the report tells of them.
			told := len(f.sc.Steps) > 1 && (f.certain || !f.shape.edits()) || f.shape == lookUp || f.shape == unknown ||
				f.shape == omit && s.needless(a)
			// A provider may demand the argument by design, in the very words that the reporter gets in spite of giving it.
			if !told && f.shape == omit && f.certain {
				return s.vanishesElsewhere(ctx, *f)
			}
			return theirs || told || f.base.Shown() && !onArgument, nil
		} else if reported != "" {
			continue
		}
		switch {
		case len(f.sc.Steps) > 1 && f.certain && draft.Describes(s.Report, fault), f.shape == omit && s.needless(a):
			return true, nil
		case !theirs || !s.refuses || !f.certain:
		case at < tied:
			return true, nil
		default:
			// The report only quotes the value. That another version takes it shows that it is one for this argument.
			return s.vanishesElsewhere(ctx, *f)
		}
	}
	return false, nil
}

// vanishesElsewhere reports whether the newest or the previous build runs a finding's steps without its symptom, under the same rules.
func (p *prober) vanishesElsewhere(ctx context.Context, f finding) (bool, error) {
	older := slices.DeleteFunc(slices.Clone(p.Selected()), func(v string) bool { return !version.Less(v, f.release) })
	for _, v := range []string{p.Newest(), version.Newest(older)} {
		if v == "" || v == f.release || v == f.sc.UpgradeFrom() {
			continue
		}
		if other, err := p.VerdictOn(ctx, f.sc, f.release, v); err != nil || other.Kind == verdict.NotAffected && other.Instead == "" {
			return err == nil, err
		}
	}
	return false, nil
}

// isFault reports whether a finding is a fault of the provider's with no report to say so.
// Replacing for an edit, refusing a value and keeping a computed argument's value are often by design.
func (p *prober) isFault(f finding) bool {
	a, _ := p.argument(f.path)
	switch f.symptom().Kind {
	case scenario.ForcedReplacement, scenario.Error:
		return false
	case scenario.IgnoredChange:
		return f.shape == update || f.shape == add || a.Attribute != nil && !a.Attribute.Computed
	case scenario.WrongValue:
		return f.certain && f.field == "" && f.Run.Evidence == record.Simulated
	case scenario.PerpetualDiff:
		// An entry that names another argument says when this one applies, so it is no fault that it is not always sent.
		return f.certain && !slices.ContainsFunc(p.arguments, func(other argument) bool {
			return !f.shape.edits() && other.path != a.path && strings.Contains(a.doc, "`"+other.name()+"`")
		})
	case scenario.Crash, scenario.InconsistentResult, scenario.UnexpectedUpdate:
	}
	return f.certain
}

var camelHump = regexp.MustCompile(`([a-z])([A-Z])`)

func splitCamel(name string) string { return camelHump.ReplaceAllString(name, "$1 $2") }
