package claim

import (
	"regexp"
	"strings"
)

// A wording is one way of making a claim. It is matched against a clause in
// lower case, in which every version is "§" and every pull request "¶".
type wording struct {
	name string
	kind Kind
	// pattern's first group holds the versions or pull requests that are claimed.
	// With no group, all the versions in the clause are.
	pattern *regexp.Regexp
	// negative marks a wording that itself contains a negation, so a "not" does not cancel it.
	negative bool
}

var shorthand = strings.NewReplacer(
	"VERSION", `(?:(?:the|a|our|new|newest|latest|recent|current|today's|provider|release|version|tag|of)[ :,]+)*\(?`+
		`(§(?:(?:,| and| or|, and|/) ?§)*)`,
	"PULL", `(?:(?:the|a|this|my|pr|pull request|pull)[ :]+)*\(?(¶)`,
	"FIXED", `(?:fixed|resolved|solved|addressed|corrected|patched)`,
	"SHIPPED", `(?:released|shipped|published|included|available|landed|delivered|out)`,
	"IN", `(?:in|with|as of|since|by|via|as part of|from|starting (?:with|from|in))`,
	"BUG", `(?:issue|problem|bug|error|behaviou?r|thing|crash|panic|diff)`,
)

func says(name string, kind Kind, pattern string) wording {
	return wording{name: name, kind: kind, pattern: regexp.MustCompile(shorthand.Replace(pattern))}
}

func denies(name string, kind Kind, pattern string) wording {
	w := says(name, kind, pattern)
	w.negative = true
	return w
}

// wordings are tried in order, and each version or pull request goes to the
// first that takes it.
var wordings = []wording{
	says("will be released", Pending,
		`(?:\bwill|'ll|\bgoing to) (?:be |go |ship |land |release (?:this |it )?)(?:FIXED |SHIPPED )?IN (?:the )?(?:next |upcoming )?VERSION`),
	says("in the upcoming", Pending, `\b(?:FIXED|SHIPPED|release) IN (?:the )?(?:next|upcoming|coming|forthcoming) VERSION`),
	says("scheduled for", Pending, `\bfix\b.{0,30}\b(?:scheduled|planned|slated) for VERSION`),
	denies("still not fixed", Affected, `\bstill (?:not|isn't|doesn't|does not|is not) (?:FIXED|work(?:ing)?) (?:in|on|with|as of) VERSION`),
	denies("no longer happens", Works, `\b(?:no longer (?:happens|occurs|see|get|reproduce|reproducible|able to reproduce)|`+
		`(?:can't|cannot|can not|unable to|couldn't) reproduce)\b[^§]{0,30}\b(?:in|on|with|using) VERSION`),
	says("confirmed fixed", Works, `\bconfirm(?:ed|ing)?\b[^§]{0,30}\bFIXED (?:in|on|with) VERSION`),
	says("introduced in", Introduced, `\b(?:(?:this|it|BUG|regression)(?: (?:was|is|got|has been|seems to have been))? introduced|`+
		`regression|regressed|broke|(?:started|began)(?: \w+ing)?|first (?:appeared|seen)) (?:in|with|by|at) VERSION`),
	says("broken since", Introduced, `\b(?:broken|failing|happening) (?:since|starting (?:with|from|in)) VERSION`),
	says("fixed in", Fixed, `\bFIXED(?: (?:this|it|now|upstream))? IN VERSION`),
	says("released in", Fixed, `(?:^|\b(?:this|it|fix|functionality|change|patch|and|which)\b|¶)(?:'s)? ?`+
		`(?:(?:has|have|was|is|been|now|just|already|got|for this|for that) )*SHIPPED (?:in|with|as|as part of) VERSION`),
	says("went out with", Fixed, `\b(?:this|it|fix) went out (?:in|with) VERSION`),
	says("the fix is in", Fixed, `\bfix (?:is|went|made it) in(?:to)? VERSION`),
	says("version has the fix", Fixed, `(§) (?:(?:has been|was|is) (?:just )?(?:released|out),? (?:and |which )?)?`+
		`(?:(?:contains|includes|has|with) (?:the|a|this) fix|(?:fixes|resolves) (?:this|it|the BUG))`),
	says("fixed by", Pending, `\b(?:FIXED|closed|closing)(?: (?:this|it))? (?:by|in|via|with|through) PULL`),
	says("opened to fix", Pending,
		`\b(?:opened|raised|submitted|created|sent|filed|merged) PULL\)?,? (?:to|which|that) (?:should |will )?(?:fix|address|resolve)`),
	says("pull request fixes", Pending, `(¶) (?:should |will )?(?:fix(?:es)?|resolves?|address(?:es)?) (?:this|it|the BUG)`),
	says("the fix is", Pending,
		`\b(?:fix|(?:pr|pull request) to fix (?:this|it))(?: is)?(?: (?:up|here|merged|submitted|proposed))?(?::| in| at) PULL`),
	says("going back helps", Works, `\b(?:downgrad|revert|roll(?:ing|ed)? back|pinn|hold|go(?:ing)? back|upgrad|updat)\w* (?:[^§]{0,30} )?`+
		`(?:to|at) VERSION\)? (?:\w+ )?(?:works|worked|helps|helped|fixe[sd]|FIXED|resolves|solves|got .{0,30}(?:green|working))`),
	says("works on", Works,
		`\b(?:works|worked|working)(?: (?:fine|well|ok|okay|correctly|again|for me|for us|as expected))* (?:in|on|with|using|under) VERSION`),
	says("version works", Works, `(§) (?:still )?(?:works|worked|is fine|was fine|is ok)\b`),
	says("last good", Works, `\blast (?:known )?(?:good|working) (?:version|release)(?: is| was|:)? VERSION`),
	says("still happens", Affected, `\bstill (?:\w+ )?(?:happen|occur|see|seen|present|exist|persist|reproduc|fail|broken|get|hit|`+
		`experienc|affect|there|crash|fac|hav|an? BUG|the case)|\bBUG persists`),
	says("same here", Affected, `\bsame (?:BUG|here|for (?:me|us))|^(?:same|\+1|me too)\b`),
	says("also see", Affected, `\b(?:also (?:see|seeing|hit|hitting|get|getting|experienc\w+|happen\w+|occur\w+|affect\w+|fac\w+)|`+
		`(?:seeing|hitting|hit|getting|experiencing|facing|ran into|running into) (?:this|it)|(?:can|could|able to) (?:also )?reproduce|`+
		`reproduced|reproducible)\b`),
	says("workaround", Workaround, `\b(?:(?:my|our|the|a|one|another|current|temporary|only) work-?around\b[^.]{0,40}(?:\bis\b|\bwas\b|:)|`+
		`as a (?:temporary )?work-?around|^work-?around ?(?::|$)|worked around (?:this|it)|can work around (?:this|it)|`+
		`to work around (?:this|it))`),
}

var (
	negation = regexp.MustCompile(`\b(?:not|no|never|nor|neither|cannot|unable|nothing|none|without|isnt|wasnt|doesnt|didnt|hasnt|` +
		`stopped)\b|n't\b`)
	// doubt matches the words that turn a statement into a wish, a condition, hearsay or talk of another bug.
	doubt = regexp.MustCompile(`\b(?:if|whether|unless|once|until|might|maybe|perhaps|may|would|could be|hope|hoping|hoped|hopefully|wish|` +
		`wonder|wondering|thought|supposed|supposedly|allegedly|claims?|claimed|says|said|should have|please|needs? to|similar|unrelated|` +
		`(?:another|other|different|separate|related) (?:issue|bug|problem|resource)|partially|partly)\b`)
	// question matches the start of a question, for those that are written without a question mark.
	question = regexp.MustCompile(`^(?:@[\w-]+,? )*(?:(?:is|was|has|does|did|will|are) (?:this|it|that|there|the|any\w*|you|§|¶)|` +
		`(?:can|could|do|have) (?:you|we|some\w+|any\w+)|when (?:will|is|can)|any (?:chance|idea|update|news|eta))(?:\W|$)`)
	clauseBreak = regexp.MustCompile(`^no, |;| - |—|,? \b(?:but|however|although|though|whereas|while|yet|so|because)\b,? `)
)
