package probe

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// crashBudget is the number of further runs for a crash that identifies itself, and linesAbove how far above its line the source is read.
const crashBudget, linesAbove = 30, 25

// providerLine matches a stack frame's place in a provider's repository.
var providerLine = regexp.MustCompile(`terraform-provider-[\w-]+(?:/v\d+)?/((?:[\w.-]+/)*[\w.-]+\.go):(\d{1,6})\b`)

// sweep looks for the reported crash on the arguments that the report does not speak of. Its trace tells it from any other.
func (s *search) sweep(ctx context.Context) error {
	s.until = s.Spent() + crashBudget
	// Other faults of arguments that nobody spoke of are not this report's business.
	defer func(also []string) { s.found.Also = also }(s.found.Also)
	message, function, _ := strings.Cut(s.Symptom.Signature, "\n")
	weights := s.traced(function, s.crashedSource(ctx))
	arguments := slices.DeleteFunc(slices.Clone(s.arguments), func(a argument) bool {
		return slices.ContainsFunc(s.about, func(told argument) bool { return told.path == a.path })
	})
	slices.SortStableFunc(arguments, func(a, b argument) int { return cmp.Compare(weights[b.path], weights[a.path]) })
	for _, a := range arguments {
		if s.spent() {
			break
		}
		var shapes []shape
		switch {
		case strings.Contains(message, "unknown"):
			shapes = []shape{unknown}
		case weights[a.path] >= 1:
			shapes = []shape{empty, add, remove, update, omit}
		case strings.Contains(message, "is nil") && a.Block != nil: // That is how the SDK hands over an empty block.
			shapes = []shape{empty}
		default:
			continue
		}
		on := setting{argument: a}
		base, err := s.begin(ctx, []setting{on})
		if base != nil {
			err = s.explore(ctx, *base, on, shapes, func(t trial) error { return s.consider(ctx, t) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// crashedSource returns the lines of the reported release that end in the one that crashed, if the repository is at hand.
func (s *search) crashedSource(ctx context.Context) []string {
	for _, pasted := range s.Pasted {
		for _, m := range providerLine.FindAllStringSubmatch(pasted.Text, -1) {
			if strings.HasPrefix(m[1], "vendor/") {
				continue
			}
			lines := strings.Split(s.Source(s.Provider).File(ctx, m[1], s.ReportedVersion), "\n")
			if at, _ := strconv.Atoi(m[2]); at <= len(lines) {
				return lines[max(0, at-linesAbove):at]
			}
			return nil
		}
	}
	return nil
}

// traced weighs each argument by what a crash tells: 1 or more where its function or source names it. Of the rest, outer blocks come first.
func (p *prober) traced(function string, source []string) map[string]float64 {
	resource, called := stems(scenario.ResourceType(p.address)), stems(splitCamel(function))
	weights := map[string]float64{}
	for _, a := range p.arguments {
		if own := stems(a.name()); share(own, called) == 1 && share(own, resource) < 1 {
			weights[a.path] = float64(len(own))
		}
		for i, line := range source {
			if slices.Contains(namesInCode(line), strings.ReplaceAll(a.name(), "_", "")) {
				weights[a.path] = max(weights[a.path], 1+3*float64(i)/linesAbove)
			}
		}
		if weights[a.path] == 0 && a.Block != nil {
			weights[a.path] = 0.5 / float64(1+strings.Count(a.path, "."))
		}
	}
	return weights
}
