package report

import (
	"regexp"
	"strings"
	"unicode"
)

// section is the part of an issue template that a line stands in.
type section int

const (
	noSection section = iota
	inTitle
	inEngineVersion
	inProviderVersion
	inVersions
	inResources
	inConfig
	inOutput
	inExpected
	inActual
	inSteps
	inWorkaround
	inProposal
	inDocumentation
	inReferences
	inOther
)

// headings lists the templates' headings, in lower case and without punctuation.
// The first row that matches wins.
var headings = []struct {
	section section
	pattern string
}{
	{inVersions, `(terraform|opentofu|tofu)[\w ]* (and|&) [\w ]*provider versions?|versions?( info(rmation)?)?|environment|` +
		`output of pulumi about|terraform provider versions|terraform[\w ]* provider[\w ]* and [\w ]* versions?`},
	{inEngineVersion, `(terraform|opentofu|tofu)( core| cli)? versions?`},
	{inProviderVersion, `([\w ]+ )?provider versions?`},
	{inProposal, `use ?cases?( or problem statement)?|proposal|proposed (solution|change|feature)|` +
		`new or affected (resources?|data sources?).*|potential terraform configuration|requested resources?.*|feature (request|description)|` +
		`attempted solutions?|describe the (solution|feature).*|is your feature request.*|what new functionality.*`},
	{inDocumentation, `documentation links?|(link to|affected) (the )?documentation.*`},
	{inResources, `affected (resources?|data ?sources?).*`},
	{inConfig, `(sample |example |minimal )?((terraform|opentofu) )?(config(uration)?|code)( files?)?|example|sample program`},
	{inOutput, `(relevant )?(debug|panic|error|log|crash|plan)( output| panic)*( output| logging| logs?| messages?)( snippet)?|logs?|output`},
	{inExpected, `expected( behaviou?r| results?| output| outcome)?|what (should have happened|did you expect.*|i expected)`},
	{inActual, `(actual|current|observed)( behaviou?r| results?| output| outcome)?|(describe )?what (actually )?(happened|happens)|` +
		`what went wrong|(what i )?(got|get)|describe the bug|(the )?problem|bug description`},
	{inSteps, `(steps|how) to reproduce.*|to reproduce|repro(duction)?( steps)?|steps`},
	{inWorkaround, `(possible |current |temporary |known )?work ?arounds?`},
	{inReferences, `references?|related( issues)?`},
	{inOther, `description|summary|important fact(oid)?s.*|additional (information|context)|community note|code of conduct|` +
		`\w+ server versions?|is there an existing issue for this|how much impact.*|would you like to implement.*|genai .*|contributing`},
}

var headingPatterns = func() []*regexp.Regexp {
	var patterns []*regexp.Regexp
	for _, h := range headings {
		patterns = append(patterns, regexp.MustCompile(`^(?:`+h.pattern+`)$`))
	}
	return patterns
}()

var headingMarks = strings.NewReplacer(
	"(s)", "s", "#", " ", "*", " ", "_", " ", "`", "", ":", " ", "?", " ", "/", " ", "-", " ", "(", " ", ")", " ")

func sectionOf(text string) section {
	// Thread.Attach puts what a link leads to under such a heading.
	if name, ok := strings.CutPrefix(text, "### Linked file "); ok && strings.Contains(name, ".tf") {
		return inConfig
	} else if ok {
		return inOutput
	}
	if len(text) > 4 && text[0] == 'h' && text[2:4] == ". " { // Jira's "h3. "
		text = text[4:]
	}
	if len(text) > 90 || len(text) < 3 || strings.ContainsAny(text, `={}"0123456789`) {
		return noSection
	}
	// Templates like to open a heading with an emoji.
	name := strings.TrimLeftFunc(headingMarks.Replace(strings.ToLower(text)), func(c rune) bool {
		return c == ' ' || c > unicode.MaxLatin1 && !unicode.IsLetter(c)
	})
	name = strings.Join(strings.Fields(name), " ")
	for i, pattern := range headingPatterns {
		if pattern.MatchString(name) {
			return headings[i].section
		}
	}
	return noSection
}

// labelled matches a heading with its content on the same line.
var labelled = regexp.MustCompile(`^[*_ -]*([A-Za-z][A-Za-z ()]{2,40}?)[*_]*:[*_]* +(\S.*)$`)

func (r *reader) markSections() {
	current, post := noSection, 0
	for i := range r.lines {
		l := &r.lines[i]
		if l.place.Post != post {
			current, post = noSection, l.place.Post
		}
		if l.fence == 0 && l.use == unused && !strings.HasPrefix(l.text, "  ") {
			s := sectionOf(l.text)
			switch {
			// A command, or a comment in unfenced code, can read like a heading.
			case s != noSection && !isCommand(l.text) && (!strings.HasPrefix(l.text, "# ") || !r.thread.Plain):
				current, l.use = s, heading
			case strings.HasPrefix(l.text, "### ") && !r.thread.Plain && !strings.Contains(l.text, ".tf"):
				current = inOther
			case len(l.text) < 400 && strings.Contains(l.text, ":"):
				if m := labelled.FindStringSubmatch(l.text); m != nil {
					if s = sectionOf(m[1]); s == inExpected || s == inActual || s == inSteps || s == inWorkaround || s == inResources {
						current = s
					}
				}
			}
		}
		l.section = current
	}
}

func isCommand(text string) bool {
	text = strings.Trim(text, "`$ ")
	return text == "terraform version" || text == "tofu version"
}
