package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/version"
)

// product is what a version number in prose is a version of.
type product int

const (
	unnamed product = iota
	ofProvider
	ofEngine
	ofOther
)

// standing is the role that a sentence gives to a version.
type standing int

const (
	neutral standing = iota
	// origin is the version that created the state. source and target are the two ends of an upgrade.
	origin
	source
	target
	good
	// fixed is a version that is said to have a fix. The reporter did not run it.
	fixed
)

type mention struct {
	version  string
	product  product
	standing standing
	// whole is set where all three numbers are given, or a "v".
	whole bool
}

var (
	versionToken = regexp.MustCompile(`(?i)\bv?(\d{1,3})(?:\.(\d{1,4}|x)(?:\.(\d{1,4}|x))?(-(?:alpha|beta|rc)\.?\d*)?)?\b`)
	wordToken    = regexp.MustCompile(`[a-z][a-z0-9_-]*`)
	clauseBreak  = regexp.MustCompile(`(?i)[,;()]| but | while | whereas | and (?:it|then|now|fails|breaks) `)
	engineWords  = []string{"terraform", "tf", "tofu", "opentofu", "cli", "core"}
	// otherWords are the products, other than providers, whose versions appear in reports.
	otherWords = []string{"terragrunt", "golang", "python", "node", "pulumi", "ubuntu", "macos", "windows", "openssl", "module", "sdk",
		"framework", "api", "postgres", "postgresql", "mysql", "cloud-init"}
	fillers = []string{"v", "version", "versions", "is", "at", "of", "the", "to", "from", "on", "with", "release", "hashicorp", "using",
		"and", "or", "in"}
)

const link = `(?: (?:the|a|an|our|this|provider|versions?|release|[a-z/]+ provider|[a-z/]+))?(?: (?:provider|versions?))*[ :\x60"=~>]*$`

// standings lists the words before or after a version that show its standing. The first row that matches wins.
var standings = []struct {
	standing      standing
	before, after *regexp.Regexp
}{
	{fixed, regexp.MustCompile(`(?i)\b(fixed|released|resolved|shipped) (in|with|by)` + link), nil},
	{target, regexp.MustCompile(`(?i)\bstarting (with|in|from)` + link),
		regexp.MustCompile(`(?i)^\W*(onwards?|on[.,]|on$|(and|or) (later|up|newer|above))`)},
	{origin, regexp.MustCompile(`(?i)\b((creat|generat|provision|deploy)(e|ed|ing)?|made|built|written|issued|dates? from|state)` +
		`\b[^.;]{0,50}\b(with|on|by|under|using|in|from|since)` + link),
		regexp.MustCompile(`(?i)^\W*(where|which|when)\b[^.;]{0,30}\b(created|made|deployed)\b|^\x60? (created|made|wrote|generated)\b`)},
	{source, regexp.MustCompile(`(?i)\b(from|(?:previously|earlier|formerly|before that|old)(?: on| using| used)?|` +
		`(?:was|were) (?:on|using|running))` + link), regexp.MustCompile(`^[\x60"]? *(->|=>|to) *[\x60"]?v?\d`)},
	{good, regexp.MustCompile(`(?i)\b((?:downgrad|revert|roll|pinn|hold|stay|stopp)\w*\b[^.;]{0,30}\b(?:to|at|on)|back to|up to|until|` +
		`last (?:working|good)[\w ]*)` + link), nil},
	{target, regexp.MustCompile(`(?i)(\b(to|since|as of|introduced in)|->|=>)` + link), nil},
}

var (
	works  = words(`work(s|ed|ing)?|fine|ok(ay)?|succe\w+|clean(ly)?|green|correct(ly)?|good|unaffected`)
	breaks = words(`fail\w*|broke\w*|breaks?|errors?|crash\w*|happen\w*|occur\w*|affected|trouble|problems?|issues?|bug|present|reproduc\w+`)
	halted = words(`stop(ped|s)? working|no longer`)
)

// mentions returns the version numbers in a line of prose.
func (r *reader) mentions(text string) []mention {
	var all []mention
	for _, at := range versionToken.FindAllStringSubmatchIndex(text, 40) {
		before, token, after := text[:at[0]], strings.ToLower(text[at[0]:at[1]]), text[at[1]:]
		prefixed, dots := token[0] == 'v', strings.Count(token, ".")
		// Addresses, paths and parts of names are no versions.
		if !prefixed && dots == 0 || strings.HasSuffix(before, ".") && len(before) > 1 && before[len(before)-2] != 'v' ||
			strings.HasSuffix(before, "/") && strings.Contains(before, "://") ||
			len(after) > 1 && after[0] == '.' && after[1] >= '0' && after[1] <= '9' {
			continue
		}
		whole := prefixed || dots == 2 || strings.HasSuffix(token, "x")
		m := mention{product: r.productBefore(before), standing: standingOf(before, after), whole: whole}
		if m.version, _ = version.Parse(strings.TrimSuffix(token, ".x")); m.version == "" {
			m.version = text[at[2]:at[3]] + ".x"
		}
		if n := len(all); m.product == unnamed && n > 0 && (m.standing == target || strings.HasSuffix(before, " or ")) {
			m.product = all[n-1].product
		}
		if n := len(all); n > 0 && m.standing == target && all[n-1].standing == neutral && all[n-1].product == m.product &&
			version.Less(all[n-1].version, m.version) {
			all[n-1].standing = source
		}
		all = append(all, m)
	}
	return all
}

func (r *reader) productBefore(before string) product {
	before = strings.ToLower(before[max(0, len(before)-80):])
	previous := wordToken.FindAllString(before[strings.LastIndexAny(before, "0123456789,;")+1:], -1)
	saysProvider := false
	for _, word := range slices.Backward(previous) {
		word = strings.TrimPrefix(strings.Trim(word, "-_"), "terraform-provider-")
		switch {
		// "Kubernetes version" is the server's, and "Kubernetes provider version" the provider's.
		case (word == r.name || word == "kubernetes") && !strings.Contains(strings.Join(previous, " "), "provider") &&
			slices.Contains(previous, "version") && provider.Of(r.Provider).Server != nil:
			return ofOther
		case word == r.name || r.Pulumi != nil && word == r.Pulumi.Package || r.name == "azurerm" && word == "azure":
			return ofProvider
		case slices.Contains(official, word) || r.OtherProviders["hashicorp/"+word] != "":
			return ofOther
		case word == "provider" || word == "providers" || word == "plugin":
			saysProvider = true
		case slices.Contains(fillers, word):
		case saysProvider:
			return ofProvider
		case slices.Contains(engineWords, word):
			return ofEngine
		case slices.Contains(otherWords, word):
			return ofOther
		default:
			return unnamed
		}
	}
	if saysProvider {
		return ofProvider
	}
	return unnamed
}

func standingOf(before, after string) standing {
	before, after = before[max(0, len(before)-120):], after[:min(len(after), 120)]
	for _, row := range standings {
		if row.before.MatchString(before) || row.after != nil && row.after.MatchString(after) {
			return row.standing
		}
	}
	left, right := clauseBreak.Split(before, -1), clauseBreak.Split(after, 2)
	clause := left[len(left)-1] + " " + right[0]
	if len(right) > 1 && strings.TrimSpace(right[0]) == "" && strings.HasPrefix(strings.TrimSpace(after), "(") &&
		!anyNumber.MatchString(right[1]) {
		clause += clauseBreak.Split(right[1], 2)[0]
	}
	if at := works.FindStringIndex(clause); at != nil && !negated(clause, at[0]) && !halted.MatchString(clause) {
		return good
	}
	if at := breaks.FindStringIndex(clause); at != nil && negated(clause, at[0]) {
		return good
	}
	return neutral
}

// engineLike reports whether a number could be one of the engine's releases.
func engineLike(v string) bool {
	return strings.HasPrefix(v, "1.") || version.Major(v) == 0 && !version.Less(v, "0.11.0")
}
