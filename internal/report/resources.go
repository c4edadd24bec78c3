package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

const maxResources = 12

// programName matches a provider's binary, such as terraform-provider-aws_v5.0.0_x5, whose middle looks like a type.
var programName = regexp.MustCompile(`terraform-provider-\S+`)

// typeMention is one sign that the report concerns a resource type.
type typeMention struct {
	typ, sign string
	weight    float64
	// sure is false for a word that only looks like a type.
	sure  bool
	place thread.Place
}

func (r *reader) typeMentions() []typeMention {
	var all []typeMention
	add := func(address, sign string, weight float64, at thread.Place) {
		if typ := scenario.ResourceType(address); typ != "" && typ != "var" && typ != "output" && typ != "module" {
			if at.Post > 0 {
				weight /= 4
			}
			all = append(all, typeMention{typ, sign, weight, true, at})
		}
	}
	for _, f := range r.failures {
		add(f.Address, "failure", 9, f.at.place)
	}
	for _, c := range r.Changes {
		if c.Action == Update || c.Action == Replace {
			add(c.Address, "change", 6, c.Place)
		} else {
			add(c.Address, "plan", 1.5, c.Place)
		}
	}
	for _, s := range r.Snippets {
		for _, address := range s.Blocks {
			add(address, "declared", 2, s.Place)
		}
	}
	for _, s := range r.sentences {
		sign, weight := "prose", 3.0
		switch {
		case !s.own():
			sign, weight = "comment", 0.3
		case s.section == inTitle:
			sign, weight = "title", 8
		case s.section == inResources:
			sign, weight = "listed", 10
		}
		for _, word := range typeName.FindAllString(programName.ReplaceAllString(s.text, " "), 20) {
			all = append(all, typeMention{word, sign, weight, false, s.place})
		}
	}
	return all
}

func (r *reader) readResources() {
	var types tally
	seen, sure := map[[2]string]bool{}, map[string]bool{}
	config := r.config()
	for _, m := range r.typeMentions() {
		if key := [2]string{m.typ, m.sign}; r.owns(m.typ) && !seen[key] && !strings.Contains(m.typ, "xxx") {
			seen[key], sure[m.typ] = true, sure[m.typ] || m.sure
			types.add(m.typ, m.weight, m.place)
		}
	}
	if r.Pulumi != nil {
		for _, token := range r.Pulumi.Resources {
			guesses := r.Pulumi.terraformTypes(token)
			types.add(guesses[max(0, slices.IndexFunc(guesses, func(typ string) bool { return sure[typ] }))], 10, thread.Place{})
		}
	}
	if len(types.keys) == 0 {
		r.guessUnprefixed(&types)
	}
	story := r.story()
	for _, typ := range types.keys[:min(len(types.keys), 200)] {
		noun := strings.ReplaceAll(strings.TrimPrefix(typ, r.name+"_"), "_", " ")
		switch {
		// An argument can begin with the provider's name too.
		case !sure[typ] && regexp.MustCompile(`\b`+typ+` *=`).MatchString(config):
			types.weight[typ] = 0
		// A name that differs from a declared type only in its last letters is taken for a typing error.
		case !sure[typ] && slices.ContainsFunc(types.keys, func(other string) bool {
			return sure[other] && len(other) > 8 && strings.HasPrefix(typ, other[:len(other)-3]) && len(typ) <= len(other)+1
		}):
			types.weight[typ] = 0
		case strings.Contains(strings.ToLower(r.sentences[0].text), noun):
			types.weight[typ] += 3
		case strings.Contains(story, noun):
			types.weight[typ]++
		}
	}
	r.Resources = append([]string{}, types.ranked()...)
	r.Resources = r.Resources[:min(len(r.Resources), maxResources)]
	// A type that is declared or pasted comes before one that the prose only mentions.
	if i := slices.IndexFunc(r.Resources, func(typ string) bool { return sure[typ] }); i > 0 && !seen[[2]string{r.Resources[0], "listed"}] {
		r.Resources[0], r.Resources[i] = r.Resources[i], r.Resources[0]
	}
	if len(r.Resources) > 0 {
		r.Places["resources"] = types.place[r.Resources[0]]
	}
}

var bareType = regexp.MustCompile(`^\W*([a-z][a-z0-9]*(?:_[a-z0-9]+)*)\W*$`)

// guessUnprefixed reads a single word under "Affected resources" as a resource type that lacks its provider's prefix.
func (r *reader) guessUnprefixed(types *tally) {
	for _, s := range r.sentences {
		if m := bareType.FindStringSubmatch(s.text); m != nil && s.section == inResources && r.name != "" {
			types.add(r.name+"_"+m[1], 1, s.place)
		}
	}
}

// story returns the reporter's prose in lower case.
func (r *reader) story() string {
	var text strings.Builder
	for _, s := range r.sentences {
		if s.own() {
			text.WriteString(strings.ToLower(s.text) + "\n")
		}
	}
	return text.String()
}

// address returns the address of a block of the likeliest resource type, or the bare type if none is declared. Among several blocks it
// prefers the one that the report names, or whose arguments it names.
func (r *reader) address(pasted string) string {
	typ := scenario.ResourceType(pasted)
	if typ == "" && len(r.Resources) > 0 {
		typ = r.Resources[0]
	}
	var blocks tally
	story, config := r.story(), r.config()
	for _, address := range r.declared() {
		if scenario.ResourceType(address) != typ || len(blocks.keys) > maxResources {
			continue
		}
		name := address[strings.LastIndexByte(address, '.')+1:]
		blocks.add(address, 1, thread.Place{})
		if address == pasted {
			return address
		}
		if strings.Contains(story, strings.ToLower(address)) || strings.Contains(story, "`"+strings.ToLower(name)+"`") {
			blocks.add(address, 5, thread.Place{})
		}
		_, body, _ := strings.Cut(config, `"`+typ+`" "`+name+`"`)
		body, _, _ = strings.Cut(body, "\n}")
		for _, argument := range r.Named {
			if strings.Contains(body, argument) {
				blocks.add(address, 1, thread.Place{})
			}
		}
	}
	return cmp.Or(blocks.best(), pasted, typ)
}
