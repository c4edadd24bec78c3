package report

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// leads lists the words above a snippet that show its role. The first row that matches wins.
var leads = []struct {
	role    Role
	pattern *regexp.Regexp
}{
	{Reproduction, words(`(does ?n[o']t|did ?n[o']t|not|no longer|never) work\w*|fails?|failing|repro\w*`)},
	{Workaround, words(`work(ed|ing|s)?[ -]?arounds?|g[eo]t(ting|s)? around|(to|can|could) (avoid|fix|solve|mitigate)|` +
		`(fixed|solved|resolved) (it|this|by)|for now|in the meantime|(this|these|following|below|which|that|version|one|it) (\w+ )?` +
		`(works|work fine|does work|succeeds)|working (example|config\w*|code|version)|ended up`)},
	{StateDump, words(`state show|(in|from) (the |my |our )?(tf)?state( file)?|has it stored`)},
	{SecondBug, words(`(another|second|separate|different|unrelated) (bug|issue|problem|error)`)},
}

var (
	earlier = words(`before|previous\w*|original\w*|old|initial\w*|first|step ?1|start\w* (with|from)|used to`)
	later   = words(`after\w*|then|step ?2|second|updat(e|ed|ing)|chang(e|ed|ing)|modif\w+|edit\w*|new|now|next`)
)

// assignRoles gives each snippet its role. Only one post's snippets count as the reproduction: the first post that declares one of the
// provider's resources.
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
		s.Earlier = earlier.MatchString(s.Lead) && !later.MatchString(s.Lead)
		s.Later = later.MatchString(s.Lead)
		if i > 0 && r.sectionAt(s.Place) == inExpected {
			s.Role = Aside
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
		if !slices.ContainsFunc(s.Blocks, func(address string) bool { return r.owns(scenario.ResourceType(address)) }) {
			continue
		}
		// A snippet under the template's heading for the configuration is the reproduction, even if the text above suggests a workaround.
		if s.Role == Workaround && r.sectionAt(s.Place) == inConfig && !r.reproducedElsewhere(i) {
			r.Snippets[i].Role = Reproduction
		}
		if r.Snippets[i].Role == Reproduction {
			return s.Place.Post
		}
	}
	return 0
}

// byReporter reports whether the reporter wrote a post. If the reporter's name is unknown, a post counts as theirs when it follows a
// request for versions or code.
func (r *reader) byReporter(post int) bool {
	posts := r.thread.Posts
	if post <= 0 || posts[0].Author != "" {
		return post <= 0 || posts[post].Author == posts[0].Author
	}
	asked := posts[post-1].Text
	return post > 1 && len(asked) < 4*maxSentenceBytes && asksForMore.MatchString(asked)
}

var asksForMore = regexp.MustCompile(`(?i)\b(which|what|could|can|please)\b[^.]{0,80}\b(version|config\w*|code|output)\b`)

func (r *reader) reproducedElsewhere(i int) bool {
	return slices.ContainsFunc(r.Snippets[i+1:], func(s Snippet) bool {
		return s.Role == Reproduction && s.Place.Post == r.Snippets[i].Place.Post
	})
}

func (r *reader) sectionAt(at thread.Place) section {
	i, _ := slices.BinarySearchFunc(r.lines, at, func(l line, at thread.Place) int {
		return cmp.Or(l.place.Post-at.Post, l.place.Line-at.Line)
	})
	return r.lines[min(i, len(r.lines)-1)].section
}
