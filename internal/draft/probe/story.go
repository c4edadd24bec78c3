package probe

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// story is what a report says, in the terms of one resource's arguments.
type story struct {
	report.Report
	// about are the arguments that it speaks of, the likeliest trigger first.
	about []argument
	// exact holds the paths of those that it names as code.
	exact map[string]bool
	// changes, removes, refuses, reorders and resets are set by its verbs.
	changes, removes, refuses, reorders, resets bool
	// failure is the text of the pasted errors that are the symptom.
	failure string
	// ofData is set for a report on the data source.
	ofData bool
}

// maxAbout bounds the arguments that are probed for one report.
const maxAbout = 4

var (
	changing = regexp.MustCompile(`(?i)\b(chang(ed?|ing)|updat(ed?|ing)|rais|increas|decreas|lower|modif|switch|mov(ed?|ing)|swap|bump|` +
		`edit|toggl|enabl(ed?|ing)|disabl|add(ed|ing)?\b)`)
	removing   = regexp.MustCompile(`(?i)\b(remov|delet|unset|clear|empty|comment(ed|ing)? out|drop|to null)`)
	refusing   = regexp.MustCompile(`(?i)\b(reject|refus|invalid|validat|not (accept|allow|support))`)
	reordering = regexp.MustCompile(`(?i)\b(re-?)?order`)
	resetting  = regexp.MustCompile(`(?i)\b(reset|wip|overwrit|revert|lost|los(es|ing)|(is|are|gets?) (\w+ )?(cleared|removed|dropped))`)
	dataSource = regexp.MustCompile(`(?i)\bdata[ .:]?(source|store)|\bdata[.: ]+` + "`?" + `[a-z]+_|^d/`)
	wordPart   = regexp.MustCompile(`[a-z][a-z0-9]*`)
	snakeCase  = regexp.MustCompile(`[a-z][a-z0-9]*(_[a-z0-9]+)+`)
	codeWord   = regexp.MustCompile(`[a-z][a-z0-9_]*`)
	// objectName matches a part of an id that an error spells out, such as `Resource Group Name: "a"`. That says which object failed.
	objectName = regexp.MustCompile(`([A-Z]\w* )+Name:? "[^"]*"`)
	// filler are the parts of arguments' names that say nothing by themselves.
	filler = []string{"enabl", "id", "in", "is", "of", "on", "to", "for", "use", "description", "config", "configuration", "setting", "profil"}
)

// stems returns a text's words with their endings cut, so that "resolvers" meets "resolver" and "captured" meets "capture".
func stems(text string) (all []string) {
	for _, word := range wordPart.FindAllString(strings.ToLower(text), -1) {
		for _, ending := range []string{"ing", "ies", "ed", "es", "s", "e", "y"} {
			if stem, found := strings.CutSuffix(word, ending); found && len(stem) > 2 {
				word = stem
				break
			}
		}
		all = append(all, word)
	}
	return all
}

// resourceOf returns the resource type that a report is about. With none named that the schema has,
// it takes the longest type whose every word is in the title.
func resourceOf(r report.Report, schema *tfjson.ProviderSchema) string {
	for _, resourceType := range append([]string{r.Symptom.ResourceType()}, r.Resources...) {
		if schema.ResourceSchemas[resourceType] != nil {
			return resourceType
		}
	}
	best, title := "", stems(cmp.Or(r.Prose...))
	for _, resourceType := range slices.Sorted(maps.Keys(schema.ResourceSchemas)) {
		words := stems(resourceType)[1:]
		if len(words) > 0 && len(resourceType) > len(best) && share(words, title) == 1 {
			best = resourceType
		}
	}
	return best
}

// share returns the part of the words that are among those said.
func share(words, said []string) float64 {
	found := 0
	for _, word := range words {
		if slices.Contains(said, word) {
			found++
		}
	}
	return float64(found) / float64(max(1, len(words)))
}

func (p *prober) readStory() story {
	r := p.Report
	told := strings.Join(r.Prose, "\n")
	s := story{
		Report: r, exact: map[string]bool{}, changes: r.Steps.Edited || changing.MatchString(told),
		removes: removing.MatchString(told), refuses: refusing.MatchString(told), reorders: reordering.MatchString(told),
		resets: resetting.MatchString(told), ofData: strings.HasPrefix(r.Symptom.Address, "data.") || dataSource.MatchString(cmp.Or(r.Prose...)),
	}
	for _, pasted := range r.Pasted {
		for _, d := range tfoutput.Diagnostics(pasted.Text) {
			if verdict.SameError(r.Symptom.Signature, d) {
				s.failure += strings.Join(strings.Fields(d.Summary+" "+d.Detail), " ") + "\n"
			}
		}
	}
	named := slices.Concat(r.Named, r.Symptom.Attributes, slices.Collect(maps.Keys(r.Settings)))
	for _, e := range r.Edits {
		named = append(named, e.Name)
	}
	if slices.ContainsFunc(r.Prose, func(sentence string) bool { return strings.Contains(sentence, "chmod") }) {
		named = append(named, map[bool]string{false: "file_permission", true: "directory_permission"}[r.Disk.OfFolder])
	}
	named = append(named, snakeCase.FindAllString(told+" "+s.failure, -1)...)
	scores := map[string]float64{}
	for _, a := range p.arguments {
		s.exact[a.path] = slices.Contains(named, a.path) || slices.Contains(named, a.name()) ||
			a.path != a.name() && strings.Contains(told, a.path)
		if scores[a.path] = s.score(a, stems(scenario.ResourceType(p.address))); scores[a.path] > 0 {
			s.about = append(s.about, a)
		}
	}
	slices.SortStableFunc(s.about, func(a, b argument) int { return cmp.Compare(scores[b.path], scores[a.path]) })
	// One name can stand in several blocks, and a block beside its own argument. The likeliest stands for them all.
	var kept []argument
	for _, a := range s.about {
		twin := func(k argument) bool { return k.name() == a.name() || strings.HasPrefix(k.path, a.path+".") }
		if len(kept) < maxAbout && !slices.ContainsFunc(kept, twin) {
			kept = append(kept, a)
		}
	}
	s.about = kept
	return s
}

// score says how likely an argument is to be the report's trigger. It is 0 for one that the report does not speak of.
func (s story) score(a argument, resource []string) float64 {
	telling := func(name string) []string {
		return slices.DeleteFunc(stems(name), func(word string) bool { return slices.Contains(filler, word) })
	}
	own, parents := telling(a.name()), telling(strings.TrimSuffix(a.path, a.name()))
	// An argument such as `enabled` has no telling word. The title may name it all the same.
	if len(own) == 0 && len(parents) == 0 && slices.Contains(strings.Fields(cmp.Or(s.Prose...)), a.name()) {
		own = stems(a.name())
	}
	// The resource's own name is in every report on it, and so points at no argument.
	vague := share(own, resource) == 1
	best := 0.0
	for i, sentence := range s.Prose {
		// The words inside another argument's name do not speak of this one.
		said := stems(snakeCase.ReplaceAllString(sentence, " "))
		inBlock := share(parents, said) > 0 || share(parents, stems(sentence)) == 1
		spoken := !vague && share(own, said) == 1 && (len(own) > 1 || len(parents) == 0 || inBlock)
		if !spoken && (!s.exact[a.path] || !strings.Contains(sentence, a.name())) {
			continue
		}
		here := float64(len(own)) + 2*share(parents, said) - 0.5*float64(strings.Count(a.path, "."))
		if i == 0 {
			here++
		}
		if verb := changing.FindStringIndex(sentence); verb != nil && share(own, stems(clauseAt(sentence, verb[0]))) == 1 {
			here += 3
		}
		best = max(best, here, 0.1)
	}
	// A cloud's error has its own spelling of the argument.
	if !vague && len(own) > 1 && share(own, stems(splitCamel(objectName.ReplaceAllString(s.failure, " ")))) == 1 {
		best += float64(len(own))
	}
	if s.exact[a.path] {
		best += 5 + share(parents, stems(strings.Join(s.Prose, " ")))
	}
	if slices.Contains(s.Symptom.Attributes, a.path) {
		best += 3
	}
	return best
}

// clauseAt returns the part of a sentence between commas that holds an offset.
func clauseAt(sentence string, at int) string {
	rest, _, _ := strings.Cut(sentence[strings.LastIndex(sentence[:at], ",")+1:], ",")
	return rest
}

// needless reports whether the report complains that an argument is required.
func (s story) needless(a argument) bool {
	complains := s.Symptom.Signature == "" && slices.ContainsFunc(s.Prose, func(sentence string) bool {
		return report.Optional.MatchString(sentence) && strings.Contains(sentence, a.name())
	})
	// A signature masks the argument's name, so that is looked for in the pasted error itself.
	demanded := strings.Contains(s.failure, `"`+a.name()+`" is required`) || strings.Contains(s.failure, `"`+a.name()+`" block`)
	return a.Required() && (complains || demanded)
}

// tellsOfRemoving reports whether the argument is named as code, or in a sentence that tells of a removal.
func (s story) tellsOfRemoving(a argument) bool {
	return s.exact[a.path] || slices.ContainsFunc(s.Prose, func(sentence string) bool {
		return removing.MatchString(sentence) && share(stems(a.name()), stems(sentence)) > 0
	})
}

// givesZero reports whether the report gives an argument the value 0 or false.
func (s story) givesZero(a argument) bool {
	if len(s.about) == 0 {
		return false
	}
	values, tied := s.values(a)
	return slices.ContainsFunc(values[:tied], isZero)
}

// speaksOf reports whether a path is one of the story's arguments, lies inside one or holds one.
func (s story) speaksOf(path string) bool {
	return slices.ContainsFunc(s.about, func(a argument) bool { return within(a.path, path) || within(path, a.path) })
}

func within(path, outer string) bool { return strings.HasPrefix(path+".", outer+".") }

var (
	fromTo = regexp.MustCompile("\\bfrom [`\"']?([^\\s`\"']+)[`\"']? to [`\"']?([^\\s`\"']*[^\\s`\"'.,;])")
	// literal matches what is quoted in a sentence, or looks like no English word.
	literal = regexp.MustCompile("[`\"']([^`\"'\\s]{1,80})[`\"']|\\b(\\w*\\d[\\w:./-]*[-:A-Za-z][\\w:./-]*\\w|[A-Za-z][\\w-]*\\d[\\w-]*)")
)

// values returns the values that the report gives an argument, as HCL: first those that it ties to it, then, for the
// likeliest argument, any other that it quotes. tied says how many are of the first kind.
func (s story) values(a argument) (values []string, tied int) {
	add := func(exprs ...string) {
		for _, expr := range exprs {
			if expr = fit(expr, a); expr != "" && !slices.Contains(values, expr) {
				values = append(values, expr)
			}
		}
	}
	for _, e := range s.Edits {
		if scenario.Overlap(e.Name, a.path) {
			add(e.From, e.To)
		}
	}
	for _, c := range s.Changes {
		c.Walk(func(path string, d report.Diff) bool {
			if path == a.path {
				add(d.Before, d.After)
			}
			return true
		})
	}
	add(s.Settings[a.name()])
	for _, sentence := range s.Prose {
		if m := fromTo.FindStringSubmatch(sentence); m != nil && a.path == s.about[0].path && share(stems(a.name()), stems(sentence)) == 1 {
			add(hcledit.Quote(m[1]), hcledit.Quote(m[2]))
		}
	}
	for _, m := range ticked.FindAllStringSubmatch(a.doc, -1) {
		if camelHump.MatchString(m[1]) && slices.Contains(strings.Fields(strings.Join(s.Prose, " ")), m[1]) {
			add(hcledit.Quote(m[1]))
		}
	}
	if strings.HasSuffix(a.path, "_permission") {
		for _, mode := range slices.Concat(s.Disk.WantedModes, s.Disk.SeenModes) {
			add(hcledit.Quote(mode))
		}
	}
	tied = len(values)
	for _, m := range literal.FindAllStringSubmatch(strings.Join(s.Prose, "\n"), -1) {
		word := m[1] + m[2]
		if _, err := version.Parse(word); err != nil && a.path == s.about[0].path && codeWord.FindString(word) != word {
			add(hcledit.Quote(word))
		}
	}
	return values, tied
}
