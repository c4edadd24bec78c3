package redact

import (
	"regexp"
	"strings"
)

// A rule finds one kind of secret.
type rule struct {
	name, kind string
	// hints are lower-case words, one of which stands on a match's first line.
	hints []string
	// reach is how many bytes past a hint a match of several lines can end.
	reach int
	// pattern holds the secret in a group.
	pattern *regexp.Regexp
	// isSecret, if set, tells a secret from a name or a placeholder in its place.
	isSecret func(string) bool
	// id marks a GUID.
	id bool
}

const (
	guid       = `[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`
	guidLength = 36
	// toDefault is the reach from a variable's name to its default, and toEnd that of a key.
	toDefault, toEnd = 320, 16 << 10
	zeroGUID         = "00000000-0000-0000-0000-"
	// start is a word's start, also after an escaped line end.
	start = `(?:\b|\\[nt])`
	// quoted is a string, or a string inside a JSON string.
	quoted = `(?:"((?:[^"\\\n]|\\.)+)"|\\"((?:[^"\\\n]|\\[^"\n])+)\\")`
	// given joins a name to its value in HCL, JSON, a plan, or a variable's block.
	given = `(?:\\?"?[ \t]*[=:][ \t]*|"\s*\{[^{}]{0,300}?\bdefault\s*=\s*)`

	// secretArguments hold a secret whatever their value looks like.
	secretArguments = `(?:\w_wo|\bsecret_(?:string|binary|data|value))`
	keyNames        = `(?:secret|token|(?:api|access|secret|account|shared|storage|primary|secondary|license|private|master)_?key)`
)

var (
	re   = regexp.MustCompile
	list = strings.Fields
)

var rules = []rule{
	{name: "private key", kind: "private key", hints: list("-----begin"), reach: toEnd,
		pattern: re(`-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----((?:\s|\\+[nr])*[A-Za-z0-9+/]{20}(?:[A-Za-z0-9+/=\s]|\\+[nr])*)-----END`)},
	{name: "cut private key", kind: "private key", hints: list("-----begin"), reach: toEnd,
		pattern: re(`-----BEGIN [A-Z ]*PRIVATE KEY-----((?:(?:\s|\\+[nr])+[A-Za-z0-9+/]{40,}=*)+)`)},
	{name: "subscription in an id", kind: "subscription id", hints: list("subscription"), id: true, isSecret: realID,
		pattern: re(`(?:ubscriptions|UBSCRIPTIONS)(?:/|%2[Ff])(` + guid + `)`)},
	{name: "subscription by name", kind: "subscription id", hints: spellings("subscription"), reach: toDefault, id: true, isSecret: realID,
		pattern: namedID("subscription")},
	{name: "tenant", kind: "tenant id", hints: spellings("tenant"), reach: toDefault, id: true, isSecret: realID,
		pattern: namedID("tenant")},
	{name: "AWS key id", kind: "access key", hints: list("akia asia"), pattern: re(start + `A[KS]IA([A-Z0-9]{16})\b`)},
	{name: "Google API key", kind: "access key", hints: list("aiza"), pattern: re(start + `AIza([\w-]{35})`)},
	{name: "Entra client secret", kind: "access key", hints: list("q~"), pattern: re(start + `[\w~.-]{3}\dQ~([\w~.-]{31,34})`)},
	{name: "prefixed token", kind: "token", hints: list("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox hvs. atlasv1. dop_v1_ _live_ ya29."),
		pattern: re(`(?:` + start + `(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hvs\.|dop_v1_|[sr]k_live_|ya29\.)|\.atlasv1\.)([\w-]{20,})`)},
	{name: "JSON web token", kind: "token", hints: list("eyj"), pattern: re(start + `eyJ([\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`)},
	{name: "authorization header", kind: "token", hints: list("bearer basic"), isSecret: randomLooking,
		pattern: re(`\b(?:Bearer|Basic) ([\w.~+/-]{16,}=*)`)},
	{name: "Slack webhook", kind: "token", hints: list("hooks.slack.com"), pattern: re(`hooks\.slack\.com/services/([\w/]{20,})`)},
	{name: "signed URL", kind: "token", hints: list("sig= signature= security-token="),
		pattern: re(`(?i)(?:[?&; ]|\\u0026)(?:sig|x-amz-signature|x-amz-security-token|x-goog-signature)=([\w%+/=-]{16,})`)},
	{name: "connection string", kind: "connection string", hints: list("key= password= pwd="), isSecret: literal,
		pattern: re(`(?i)(?:\b(?:AccountKey|SharedAccessKey|AccessKey|InstrumentationKey)|[;,] ?(?:Password|Pwd))=([^;,"'\s\\]{6,})`)},
	{name: "password in a URL", kind: "connection string", hints: list("://"), isSecret: literal,
		pattern: re(`://[\w.%+-]*:([^@/\s"'\\]{3,})@[\w\[$]`)},
	{name: "password argument", kind: "password", hints: list("password passwd passphrase"), reach: toDefault, isSecret: passwordLike,
		pattern: re(`(?i)(?:password|passwd|passphrase)` + given + quoted)},
	{name: "key argument", kind: "access key", hints: list("secret token key"), reach: toDefault, isSecret: randomLooking,
		pattern: re(`(?i)` + keyNames + given + quoted)},
	{name: "write-only or secret argument", kind: "secret", hints: list("_wo secret_"), reach: toDefault, isSecret: literal,
		pattern: re(secretArguments + given + quoted)},
	{name: "write-only or secret heredoc", kind: "secret", hints: list("_wo secret_"), reach: toEnd, isSecret: noTemplate,
		pattern: re(secretArguments + `[ \t]*=[ \t]*<<-?\w+\n((?s).*?)\n[ \t]*[A-Z_]+(?:\n|$)`)},
	{name: "environment variable", kind: "access key", hints: list("secret token key password"), isSecret: randomLooking,
		pattern: re(`(?:[A-Z]_(?:SECRET|TOKEN|KEY|PASSWORD)=|aws_(?:secret_access_key|session_token) ?= ?)'?([\w~.+/=-]{16,})(?:[\s"'\\]|$)`)},
}

// spellings are the hints of namedID. They leave out the plural, which is in every line of a log.
func spellings(name string) (hints []string) {
	for _, next := range []string{"_id", "id", " ", "\t", ":", "=", `"`, `\`} {
		hints = append(hints, name+next)
	}
	return hints
}

// namedID matches a GUID that is assigned to a name, or follows it in a message or a command.
func namedID(name string) *regexp.Regexp {
	name += `(?:[_ ]?id)?`
	return re(`(?i)(?:` + name + given + `|(?:^|[ (-])` + name + ` )\\?["']?(` + guid + `)`)
}

// realID spares stand-ins and the ids that documentation uses.
func realID(id string) bool {
	distinct := map[rune]bool{}
	for _, c := range id {
		distinct[c] = true
	}
	return len(distinct) > 6 && !strings.HasPrefix(id, zeroGUID) && !strings.HasPrefix(id, "12345678-")
}

var notLiteral = re(`(?i)[$%]\{|\{\{|^[<(\[$]|\.\.\.|\*\*\*|redacted|sensitive|^%[sv]$`)

// literal spares templates, whose names must stay, and what the reporter has already hidden.
func literal(value string) bool { return !notLiteral.MatchString(value) }

func passwordLike(value string) bool {
	return literal(value) && len(value) >= 8 && !strings.Contains(value, " ") && strings.ContainsAny(value, "0123456789!@#$%^&*+=?~")
}

var (
	address   = re(`^(?:[a-z]+://|arn:|/subscriptions/|projects/|[.~]*/[a-z.]+/|-----|@Microsoft\.|(?:var|local|data|module)\.)|\s`)
	plainName = re(`^(?:[A-Za-z]+\d{0,4}|\d{1,4})(?:[-_./](?:[A-Za-z]+\d{0,4}|\d{1,4}))*$`)
)

// randomLooking tells a key from the name or the address of one.
func randomLooking(value string) bool {
	return literal(value) && len(value) >= 16 && !address.MatchString(value) &&
		(!plainName.MatchString(value) || len(value) >= 32 && !strings.ContainsAny(value, "-_."))
}

// noTemplate spares a text with interpolations, whose names must stay.
func noTemplate(value string) bool {
	return !strings.Contains(value, "${") && !strings.Contains(value, "%{")
}
