package claim

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/version"
)

// mark puts these signs in place of versions and pull requests, so that one pattern matches any of them. Each is two bytes long.
const (
	versionSign = "§"
	pullSign    = "¶"
)

// A mention is a version or a pull request that a sentence names.
type mention struct {
	// at is the offset of its sign in the marked sentence.
	at      int
	product string
	version string
	pull    int
	taken   bool
}

var (
	mentioned = regexp.MustCompile(`https?://[^/\s]+/([\w.-]+/[\w.-]+)/pull/(\d{1,9})\S*|` +
		`https?://[^/\s]+/([\w.-]+/[\w.-]+)/releases/tag/(v?\d+\.\d+\.\d+)\S*|https?://\S+|([\w.-]+/[\w.-]+)?(?:#|\bgh-)(\d{1,9})\b|` +
		`\b(v?\d+(?:\.\d+)+(?:-(?:alpha|beta|rc|pre)[\w.]*\b)?)(\.?[a-z%*]+)?`)
	// productBefore matches a product's name at the end of the text before a version, as in "AzureRM Provider version:".
	productBefore = regexp.MustCompile(`(?:^|[^\w@./-])` +
		`((?:terraform )??([@a-z][\w./-]*)((?: (?:provider|core|cli|plugin))?)(?: (?:version|release))?[ :=@"(]*)$`)
	productAfter = regexp.MustCompile(`^ of (?:the )?(?:(?:terraform )?(?:([\w-]+) )?provider|([\w./-]+))`)
	repoProduct  = regexp.MustCompile(`^(?:terraform-provider-(.+)|(pulumi(?:-.+)?|terraform|opentofu))$`)
	noName       = regexp.MustCompile(`ing$|ed$|^(?:azure|issue|problem|error|bug|same|old|older|previous|recent|next)$`)
	pulumiSigns  = regexp.MustCompile(`@pulumi/|\bpulumi (?:about|up|preview)\b|pulumi:pulumi:Stack`)
)

// products are the names that mean a product even with no "provider" after them.
var products = map[string]string{
	"terraform": "terraform", "tf": "terraform", "core": "terraform", "opentofu": "opentofu", "tofu": "opentofu",
	"terragrunt": "terragrunt", "pulumi": "pulumi", "cdktf": "cdktf", "go": "go", "sdk": "sdk", "framework": "framework",
	"azurerm": "azurerm", "azuread": "azuread", "azapi": "azapi", "aws": "aws", "awscc": "awscc", "google": "google",
	"kubernetes": "kubernetes", "k8s": "kubernetes", "helm": "helm", "random": "random", "tls": "tls", "archive": "archive",
	"module": "module", "python": "python", "node": "node", "ubuntu": "ubuntu", "macos": "macos", "postgres": "postgres",
}

// filler are the words that may stand around a version without naming anything.
var filler = strings.Fields(`a also am and are as at both current currently for from here i i'm in is it latest linux my new newest now
	of on or our provider providers release running since still terraform the this to too tried use using v version versions
	we we're well with`)

// ProductOf returns the product that a repository ("owner/name") releases, or ""
// where its name does not tell.
func ProductOf(repository string) string {
	m := repoProduct.FindStringSubmatch(strings.ToLower(repository[strings.LastIndexByte(repository, '/')+1:]))
	if m == nil {
		return ""
	}
	return m[1] + m[2]
}

// ownProduct returns the product that a version belongs to if the thread names no product beside it.
func ownProduct(t thread.Thread) string {
	if t.Repository == "" && len(t.Posts) > 0 && pulumiSigns.MatchString(t.Posts[0].Text) {
		return "pulumi"
	}
	return ProductOf(t.Repository)
}

// mark replaces each version, together with its product's name, and each pull request in a lower-case sentence by a sign.
func (r *reader) mark(sentence string) (string, []mention) {
	var marked string
	var mentions []mention
	from := 0
	for _, m := range mentioned.FindAllStringSubmatchIndex(sentence, -1) {
		if m[0] < from {
			continue
		}
		group := func(n int) string { return sentence[max(m[2*n], 0):max(m[2*n+1], 0)] }
		before := sentence[from:m[0]]
		from = m[1]
		found, sign := mention{product: r.productIn(group(1) + group(3) + group(5))}, pullSign
		found.pull, _ = strconv.Atoi(group(2) + group(6))
		// "3.x", "1.5s" and "10.0.0.1" are no releases.
		if v, err := version.Parse(group(4) + group(7)); err == nil && group(8) == "" {
			found.version, sign = v, versionSign
			before, found.product = takeProduct(before, found.product)
			if after := productAfter.FindStringSubmatch(sentence[from:]); after != nil {
				found.product = named(after[1]+after[2], after[2] == "", found.product)
				from += len(after[0])
			}
		}
		marked += before
		if found.version == "" && (found.pull == 0 || found.pull == r.thread.Number) {
			marked += "_"
			continue
		}
		found.at = len(marked)
		marked += sign
		mentions = append(mentions, found)
	}
	return marked + sentence[from:], mentions
}

func (r *reader) productIn(repository string) string {
	switch {
	case repository == "" || strings.EqualFold(repository, r.thread.Repository):
		return r.product
	case ProductOf(repository) != "":
		return ProductOf(repository)
	}
	return repository
}

func takeProduct(before, own string) (rest, product string) {
	m := productBefore.FindStringSubmatchIndex(before)
	if m == nil {
		return before, own
	}
	word, kind := before[m[4]:m[5]], before[m[6]:m[7]]
	if word == "provider" || word == "terraform" && kind == " provider" {
		return before[:m[2]], own
	}
	if kind == " cli" && products[word] != "terraform" && products[word] != "opentofu" {
		return before[:m[2]], word + "-cli"
	}
	if product = named(word, kind == " provider", ""); product == "" {
		return before, own
	}
	return before[:m[2]], product
}

// named returns the product that a word names, or else own.
func named(word string, isProvider bool, own string) string {
	word = strings.TrimRight(word, ".")
	last := word[strings.LastIndexByte(word, '/')+1:]
	switch {
	case strings.HasPrefix(word, "@pulumi/"):
		return "pulumi-" + last
	case word == "" || isProvider && (slices.Contains(filler, word) || noName.MatchString(word)):
		return own
	case products[word] != "":
		return products[word]
	case ProductOf(last) != "":
		return ProductOf(last)
	case isProvider || strings.ContainsAny(word, "/-"):
		return last
	}
	return own
}
