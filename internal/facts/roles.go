package facts

import (
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/thread"
)

// leads lists how the words above a snippet give away its role. The first row that matches wins.
var leads = []struct {
	role    Role
	pattern interface{ MatchString(string) bool }
}{
	{Reproduction, words(`(does ?n[o']t|did ?n[o']t|not|no longer|never) work\w*|fails?|failing|repro\w*`)},
	{Workaround, words(`work(ed|ing|s)?[ -]?arounds?|g[eo]t(ting|s)? around|(to|can|could) (avoid|fix|solve|mitigate)|(fixed|solved|resolved) (it|this|by)|for now|in the meantime|` +
		`(this|these|following|below|which|that|version|one|it) (\w+ )?(works|work fine|does work|succeeds)|working (example|config\w*|code|version)|ended up`)},
	{StateDump, words(`state show|(in|from) (the |my |our )?(tf)?state( file)?|has it stored`)},
	{SecondBug, words(`(another|second|separate|different|unrelated) (bug|issue|problem|error)`)},
}

// assignRoles leaves the role of Reproduction to the snippets of one post: the
// first that declares one of the provider's resources.
func (r *reader) assignRoles() {
	for i := range r.Snippets {
		s := &r.Snippets[i]
		if s.Role == StateDump {
			continue
		}
		if r.sectionAt(s.Place) == inWorkaround {
			s.Role = Workaround
			continue
		}
		for _, lead := range leads {
			if lead.pattern.MatchString(s.Lead) {
				if lead.role != Reproduction && (lead.role != StateDump || stateID.MatchString(s.Text)) {
					s.Role = lead.role
				}
				break
			}
		}
	}
	post := r.reproducingPost()
	for i, s := range r.Snippets {
		if s.Place.Post != post && (s.Role == Reproduction || s.Role == Arguments) {
			r.Snippets[i].Role = Aside
		}
	}
}

func (r *reader) reproducingPost() int {
	for i, s := range r.Snippets {
		if !slices.ContainsFunc(s.Blocks, func(address string) bool { return r.owns(typeOf(address)) }) {
			continue
		}
		// The template's own place for the configuration outweighs a stray word above it.
		if s.Role == Workaround && r.sectionAt(s.Place) == inConfig && !r.reproducedElsewhere(i) {
			r.Snippets[i].Role = Reproduction
		}
		if r.Snippets[i].Role == Reproduction {
			return s.Place.Post
		}
	}
	return 0
}

func (r *reader) reproducedElsewhere(i int) bool {
	return slices.ContainsFunc(r.Snippets[i+1:], func(s Snippet) bool {
		return s.Role == Reproduction && s.Place.Post == r.Snippets[i].Place.Post
	})
}

func (r *reader) sectionAt(at thread.Place) section {
	i, _ := slices.BinarySearchFunc(r.lines, at, func(l line, at thread.Place) int { return comparePlaces(l.place, at) })
	return r.lines[min(i, len(r.lines)-1)].section
}

func comparePlaces(a, b thread.Place) int {
	if a.Post != b.Post {
		return a.Post - b.Post
	}
	return a.Line - b.Line
}

// typeOf returns the resource type in an address.
func typeOf(address string) string {
	typ, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(address, "data."), "ephemeral."), ".")
	return typ
}

// owns reports whether a resource type is the provider's.
func (r *reader) owns(typ string) bool {
	prefix := strings.TrimSuffix(r.name, "-beta")
	return prefix != "" && (typ == prefix || strings.HasPrefix(typ, prefix+"_"))
}

// config returns the text of the snippets that make the reproduction.
func (r *reader) config() string {
	var text strings.Builder
	for _, s := range r.Snippets {
		if (s.Role == Reproduction || s.Role == Arguments) && text.Len() < maxSnippetBytes {
			text.WriteString(s.Text)
		}
	}
	return text.String()
}

// declared returns the addresses that the reproduction declares.
func (r *reader) declared() []string {
	var addresses []string
	for _, s := range r.Snippets {
		if s.Role == Reproduction && len(addresses) < maxChanges*5 {
			addresses = appendNew(addresses, s.Blocks...)
		}
	}
	return addresses
}
