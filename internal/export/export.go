// Package export writes a scenario for use outside Reprodesk: as a zip that runs
// with a plain engine and leaves a record, and as a regression test for the
// provider's own suite. It does no I/O.
package export

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/version"
)

// ErrUnsupported means that this scenario has no such export. The error says why.
var ErrUnsupported = errors.New("cannot export this scenario")

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnsupported, fmt.Sprintf(format, args...))
}

// Options say which bug is exported, and for what. All may be left out.
type Options struct {
	// Result is the zip's result.json, from which `run` learns the scenario's report and caveats.
	Result string
	// Version is the provider version that the zip pins, and that chooses among
	// variants. With none, the newest is meant.
	Version string
	// Title, URL and Issue are the report's.
	Title, URL string
	Issue      int
	// Report is the desk's id for a report that has no number.
	Report int64

	// Package is the test's Go package.
	Package string
	// Factories is the Go expression for the provider's factories, such as
	// testAccProtoV6ProviderFactories. With "V5" in it, it is for protocol 5.
	Factories string
	// Fixed is a run on a build without the bug. The test then expects what that
	// run did, as when the fix is to refuse the configuration.
	Fixed *record.Run
}

// prepare checks the inputs, and returns the scenario with its variants resolved.
func prepare(sc scenario.Scenario, opts *Options) (scenario.Scenario, error) {
	if err := sc.Validate(); err != nil {
		return sc, err
	}
	target := scenario.Newest
	if opts.Version != "" {
		var err error
		if target, err = version.Parse(opts.Version); err != nil {
			return sc, err
		}
		opts.Version = target
	}
	opts.Title, opts.URL = oneLine(opts.Title), oneLine(opts.URL)
	sc = sc.Clone()
	for i, step := range sc.Steps {
		files := step.VariantFor(step.Version(target)).Files
		sc.Steps[i].Files, sc.Steps[i].Variants = files, nil
		// An export runs outside the sandbox, so forbidden blocks are refused here.
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if !strings.HasSuffix(name, ".tf") {
				continue
			}
			if _, err := hcledit.Parse(files[name]); err != nil {
				return sc, unsupported("%s of step %d does not parse: %v", name, i+1, err)
			}
			if found := hcledit.Forbidden(name, files[name]); len(found) > 0 {
				return sc, unsupported("%s", found[0])
			}
		}
	}
	return sc, nil
}

// oneLine makes a stranger's text fit for a comment.
func oneLine(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.400s", strings.Join(words, " "))
}

var symptomWords = map[scenario.Kind]string{
	scenario.Error:              "fails with an error",
	scenario.Crash:              "crashes the provider",
	scenario.InconsistentResult: "gets an inconsistent plan or result from the provider",
	scenario.ForcedReplacement:  "plans to replace the resource",
	scenario.PerpetualDiff:      "leaves a plan that is never empty",
	scenario.IgnoredChange:      "plans nothing, though an argument has changed",
	scenario.UnexpectedUpdate:   "plans an update that nothing asked for",
	scenario.WrongValue:         "yields a wrong value",
}

// describe says in a sentence what a build with the bug does.
func describe(sc scenario.Scenario) string {
	text := fmt.Sprintf("With the bug, step %d %s", sc.JudgedStep()+1, symptomWords[sc.Symptom.Kind])
	if where := strings.TrimSpace(sc.Symptom.Address + " " + strings.Join(sc.Symptom.Attributes, ", ")); where != "" {
		text += " (" + where + ")"
	}
	return oneLine(text) + "."
}

var idReference = regexp.MustCompile(`\$\{\s*([A-Za-z_][\w-]*\.[\w-]+(?:\[\d+\])?)\.(\w+(?:\.\w+|\[\d+\])*)\s*\}`)

// idParts splits an import's id, which may refer to the state as ${type.name.attribute}.
func idParts(id string, literal func(string) string, reference func(address, attribute string) string) []string {
	var parts []string
	at := 0
	for _, m := range idReference.FindAllStringSubmatchIndex(id, -1) {
		if m[0] > at {
			parts = append(parts, literal(id[at:m[0]]))
		}
		parts, at = append(parts, reference(id[m[2]:m[3]], id[m[4]:m[5]])), m[1]
	}
	if at < len(id) {
		parts = append(parts, literal(id[at:]))
	}
	return parts
}
