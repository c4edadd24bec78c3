package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/prose"
)

const maxVocabulary = 400

var (
	assigned = regexp.MustCompile(`(?m)(?:^|[{,])[ \t#/+-]*(?:dynamic +|variable +)?"?([A-Za-z_][\w-]*)"? *(?:=[^=>]|\{)|` +
		`\b(?:var|local)\.(\w+)`)
	ticked        = regexp.MustCompile("`([a-z][a-z0-9_]*)(?: *=[^`]*)?`")
	settingsBlock = regexp.MustCompile(`(?s)\b(terraform|provider "\w+") *\{.*?\n\}`)
	// keywords holds the words of the language itself, which are no provider's arguments.
	keywords = []string{
		"terraform", "required_providers", "required_version", "locals", "features", "lifecycle", "provider", "default", "true", "false",
		"null", "plan", "apply", "init", "destroy", "import", "refresh", "resource", "data", "output", "module", "depends_on", "for_each",
		"ignore_changes",
	}
	conjunctions = []string{"and", "or", "not", "all", "for"}
	// everyday are argument names that are also ordinary words, so their use in prose does not usually name the argument.
	everyday = []string{"name", "type", "value", "version", "source", "id", "description", "enabled", "key", "count", "location", "result",
		"error", "state", "status", "time", "file", "create", "update", "delete"}
)

// readNamed collects the argument names in the configuration and the plans, and records those that the prose mentions.
func (r *reader) readNamed() {
	known := func(name string) {
		if len(r.vocabulary) < maxVocabulary && !slices.Contains(keywords, name) && name != r.name {
			r.vocabulary = appendNew(r.vocabulary, name)
		}
	}
	for _, m := range assigned.FindAllStringSubmatch(settingsBlock.ReplaceAllString(r.config(), ""), 4*maxVocabulary) {
		known(m[1] + m[2])
	}
	if IsCloud(r.Provider) {
		known("tags")
	}
	for _, c := range r.Changes {
		c.Walk(func(_ string, d Diff) bool {
			if d.Mark != "" && c.Action != Create {
				known(d.Name)
			}
			return true
		})
	}
	for _, s := range r.sentences {
		if !s.own() || s.section == inReferences || s.section == inResources || s.section == inVersions || s.section == inWorkaround {
			continue
		}
		r.readSettings(s)
		for _, n := range r.namesIn(s.text, false) {
			if len(r.Named) < maxPasted {
				r.Named = appendNew(r.Named, n.name)
			}
		}
	}
}

// nameAt is a name in a sentence.
type nameAt struct {
	name     string
	from, to int
}

// namesIn finds the arguments that a sentence names, in order, whether as code or as separate words. If loose is set and it finds none,
// one distinctive word of a longer name is enough.
func (r *reader) namesIn(text string, loose bool) []nameAt {
	var found []nameAt
	add := func(name string, from, to int) {
		if !r.owns(name) || slices.Contains(r.vocabulary, name) {
			if !slices.Contains(keywords, name) && !slices.ContainsFunc(found, func(n nameAt) bool { return from < n.to && n.from < to }) {
				found = append(found, nameAt{name, from, to})
			}
		}
	}
	for _, at := range ticked.FindAllStringSubmatchIndex(text, 20) {
		add(text[at[2]:at[3]], at[2], at[3])
	}
	for _, at := range typeName.FindAllStringIndex(text, 20) {
		name, afterDot := text[at[0]:at[1]], at[0] > 0 && text[at[0]-1] == '.'
		if (r.owns(name) || afterDot) && !slices.Contains(r.vocabulary, name) {
			found = append(found, nameAt{"", at[0], at[1]})
		} else {
			add(name, at[0], at[1])
		}
	}
	lower := prose.Lower(text)
	for _, name := range r.vocabulary {
		spelt := strings.ReplaceAll(strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(name), "_enabled"), "enable_"), "_", " ")
		if at := wordIndex(lower, spelt); at >= 0 && !slices.Contains(conjunctions, spelt) &&
			(!slices.Contains(everyday, spelt) || loose && len(found) == 0) {
			add(name, at, at+len(spelt))
		}
	}
	found = slices.DeleteFunc(found, func(n nameAt) bool { return n.name == "" })
	if loose && len(found) == 0 {
		r.partialNames(lower, add)
	}
	slices.SortStableFunc(found, func(a, b nameAt) int { return a.from - b.from })
	return found
}

func (r *reader) partialNames(lower string, add func(name string, from, to int)) {
	for _, name := range r.vocabulary {
		for part := range strings.SplitSeq(name, "_") {
			if at := wordIndex(lower, part); at >= 0 && len(part) > 5 && !slices.Contains(everyday, part) && !slices.Contains(keywords, part) {
				add(name, at, at+len(part))
			}
		}
	}
}

// wordIndex finds a word, in the singular or the plural.
func wordIndex(text, word string) int {
	if len(word) > 3 {
		word = strings.TrimSuffix(word, "s")
	}
	letter := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] >= 'a' && text[i] <= 'z' || text[i] == '_' || text[i] >= '0' && text[i] <= '9')
	}
	for from := 0; len(word) > 1; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		from += at
		if end := from + len(word); !letter(from-1) && (!letter(end) || text[end] == 's' && !letter(end+1)) {
			return from
		}
	}
	return -1
}
