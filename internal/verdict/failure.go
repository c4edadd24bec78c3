package verdict

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// failure judges the symptoms in which a step fails.
func (t trial) failure() Verdict {
	last, c, failed := t.run.Failure()
	switch {
	case last > t.at || (!failed && last == t.at):
		return t.clean("Every step ran without the reported failure.")
	case !failed:
		return t.unrelated()
	case last < t.at && (t.want.Step > 0 || t.sc.Steps[last].ProviderVersion != ""):
		return t.unrelated()
	}

	var v Verdict
	switch {
	case t.want.Kind == scenario.Crash:
		v = t.crash(last, c)
	case c.Panic != "":
	case t.want.Kind == scenario.InconsistentResult:
		v = t.inconsistency(last, c)
	default:
		v = t.refusal(last, c)
	}
	switch {
	case v.Kind != "":
		return v
	case t.want.Kind != scenario.Error && last == t.at && t.refusesClearly(c):
		return Verdict{Kind: NotAffected, Instead: scenario.Error,
			Reason: "The provider refuses the configuration with an error of its own: " + Explain(c)}
	}
	return t.unrelated()
}

func (t trial) crash(step int, c record.Command) Verdict {
	seen := scenario.CrashSignature(c.Panic)
	if seen == "" || !SameCrash(t.want.Signature, seen) {
		return Verdict{}
	}
	// If the report has no signature, the crash counts only if all of the engine's errors can be about the symptom's resource.
	if t.want.Signature == "" && slices.ContainsFunc(c.Errors(), func(d record.Diagnostic) bool { return !t.locates(d) }) {
		return Verdict{}
	}
	if errs := c.Errors(); AnyCrash(t.want.Signature) && len(errs) > 0 && !slices.ContainsFunc(errs, t.locates) {
		return Verdict{}
	}
	address := ""
	if errs := c.Errors(); len(errs) == 1 {
		address = errs[0].Address // with more, the crash took other resources with it
	}
	v := t.affected(step, address, t.sc.Symptom.Attributes, "In step %d, %s", step+1, Explain(c))
	v.Seen.Signature = seen
	return v
}

func (t trial) refusal(step int, c record.Command) Verdict {
	for _, d := range c.Errors() {
		argument := scenario.RefusedArgument(d.Summary)
		switch {
		case !t.locates(d) || t.misfit(d) || !SameError(t.want.Signature, d):
		// A signature masks quoted names, so all arguments with the same validator share it. The refused one must be the report's.
		case argument != "" && len(t.want.Attributes) > 0 && !t.want.Names(argument):
		case t.run.Evidence != record.Live && confinement.MatchString(d.Summary+" "+d.Detail):
			return untestable("The sandbox, which has no network and no programs, causes this error on any build: %s", quote(d))
		default:
			return t.affected(step, d.Address, t.sc.Symptom.Attributes, "Step %d fails as reported: %s", step+1, quote(d))
		}
	}
	return Verdict{}
}

var (
	inconsistent = regexp.MustCompile(`^Provider (produced|returned) (inconsistent|invalid|unexpected|null|non-null)`)
	// The engine names a resource first, and then the path within it.
	faultyResource = regexp.MustCompile(`\b(?:for|to|of) ((?:module\.[\w-]+(?:\[[^\]]*\])?\.)*` +
		`(?:data\.)?[a-z0-9]+_\w+\.[\w-]+(?:\[[^\]]*\])?)((?:\.\w+|\[[^\]]*\])*)`)
	faultyPath = regexp.MustCompile(`value(?: for|:) ((?:\.\w+|\[[^\]]*\])+)`)
	index      = regexp.MustCompile(`\["([^"]*)"\]|\[[^\]]*\]`)
)

// stage matches the engine's names for the three points at which a provider can contradict itself.
var stage = regexp.MustCompile(`(?i)invalid plan|inconsistent final plan|inconsistent result`)

// SameStage reports whether an inconsistency is found at a point that a text names, if it names any. At another it is another bug.
func SameStage(text string, d record.Diagnostic) bool {
	named := stage.FindAllString(strings.ToLower(text), -1)
	return len(named) == 0 || slices.Contains(named, stage.FindString(strings.ToLower(d.Summary)))
}

func (t trial) inconsistency(step int, c record.Command) Verdict {
	for _, d := range c.Errors() {
		if !inconsistent.MatchString(d.Summary) || !SameStage(t.want.Signature, d) {
			continue
		}
		detail := strings.Join(strings.Fields(d.Detail), " ")
		address, path := d.Address, ""
		if m := faultyResource.FindStringSubmatch(detail); m != nil {
			address, path = m[1], m[2]
		}
		if m := faultyPath.FindStringSubmatch(detail); m != nil {
			path = m[1]
		}
		path = strings.Trim(strings.ReplaceAll(index.ReplaceAllString(path, ".$1"), "..", "."), ".")
		// A report that names no attribute in its error is matched by that error's words.
		matches := t.names(path) || (len(t.want.Attributes) == 0 && t.want.Signature == "") ||
			((path == "" || len(t.want.Attributes) == 0) && SameError(t.want.Signature, d))
		if matches && t.locates(record.Diagnostic{Address: address}) {
			return t.affected(step, address, slices.DeleteFunc([]string{path}, func(p string) bool { return p == "" }),
				"Step %d fails as reported: %s", step+1, quote(d))
		}
	}
	return Verdict{}
}

// locates reports whether a diagnostic can be about the symptom's resource, or is about the provider as a whole.
func (t trial) locates(d record.Diagnostic) bool {
	return d.Address == "" || strings.HasPrefix(d.Address, "provider[") || t.concerns(scenario.ResourceType(d.Address))
}

// misfit reports whether a diagnostic says that the configuration does not fit
// this version. A missing argument can be the bug itself, if the report names it.
func (t trial) misfit(d record.Diagnostic) bool {
	if name := MissingArgument(d); name != "" {
		return !t.want.Names(name)
	}
	return IsMisfit(d)
}

// refusesClearly reports whether every error of a command is the provider itself refusing the symptom's resource. Errors that may have
// come from a cloud or from the sandbox do not count.
func (t trial) refusesClearly(c record.Command) bool {
	if c.Panic != "" || len(c.Errors()) == 0 || (c.Phase != record.PhasePlan && c.Phase != record.PhaseApply) {
		return false
	}
	if c.Phase == record.PhaseApply && t.run.Evidence != record.Local {
		return false
	}
	return !slices.ContainsFunc(c.Errors(), func(d record.Diagnostic) bool {
		return d.Address == "" || !t.locates(d) || !IsProviders(d) || unsupportedValue.MatchString(d.Summary+" "+d.Detail) ||
			environment.MatchString(d.Summary+" "+d.Detail)
	})
}
