package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/version"
)

// Pulumi holds the Pulumi-specific facts of a report about a Pulumi provider that wraps a Terraform one.
// Its versions are the Pulumi package's, never the Terraform provider's.
type Pulumi struct {
	// Package is the name after "pulumi-", such as "azure".
	Package     string `json:"package"`
	Version     string `json:"version,omitempty"`
	UpgradeFrom string `json:"upgrade_from,omitempty"`
	// Tried are the versions on which the reporter saw it, oldest first. Version is the last of them.
	Tried []string `json:"tried,omitempty"`
	// Resources are written like "azure.storage.Account".
	Resources []string `json:"resources,omitempty"`
	// Properties are those that the pasted previews change or, if some are said to force a replacement, only those.
	Properties []string `json:"properties,omitempty"`
	// Upstream lists the Terraform provider's issues that are linked, as "owner/repository#number".
	Upstream []string `json:"upstream,omitempty"`
}

// bridged names the Terraform providers whose Pulumi package is called otherwise.
var bridged = map[string]string{"azure": "azurerm", "gcp": "google"}

var (
	pulumiSign = regexp.MustCompile(`(?i)@pulumi/|\bpulumi[ _-](up|preview|about|refresh|import|destroy|wants)\b|\bimport pulumi|` +
		`pulumi:pulumi:Stack|github\.com/pulumi/`)
	// pulumiPackage is a package in package.json, requirements.txt, go.mod, an import or `pulumi about`.
	pulumiPackage = regexp.MustCompile(`(?:@pulumi/|\bpulumi[-_]|^resource +)([a-z][a-z0-9]+)` +
		`(?:(?:/sdk)?(?:/v\d+)?["@=:^~> ]+` + number + `)?`)
	typeToken     = regexp.MustCompile(`\b([a-z][a-z0-9]+)(?:\.(?:([a-z][a-z0-9]+)\.)?|:([a-z][a-zA-Z0-9]*)(?:/\w+)?:)([A-Z][A-Za-z0-9]+)`)
	upstreamIssue = regexp.MustCompile(`([\w-]+/terraform-provider-[\w-]+)(?:#|/issues/)(\d+)`)
	previewDiff   = regexp.MustCompile(`\[diff: ([-+~\w,]+)\]|^\s*[~+-] +([a-z]\w*) *: .* => `)
	// replacing is a property in the detailed diff of a debug log.
	replacing = regexp.MustCompile(`"(\w+)": ?\{\s*"kind": ?"\w+_REPLACE"`)
	capital   = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

func (r *reader) readPulumi() {
	is := strings.HasPrefix(r.thread.Repository, "pulumi/")
	for _, l := range r.lines {
		is = is || l.place.Post == 0 && strings.Contains(l.text, "ulumi") && pulumiSign.MatchString(l.text)
	}
	if !is || strings.Contains(r.thread.Repository, "terraform-provider-") {
		return
	}
	p := &Pulumi{}
	var packages tally
	pinned := map[string]string{}
	if name, ok := strings.CutPrefix(r.thread.Repository, "pulumi/pulumi-"); ok {
		packages.add(name, 100, r.sentences[0].place)
	}
	for _, l := range append([]line{{text: r.thread.Title}}, r.lines[:min(len(r.lines), 2000)]...) {
		text := l.text[:min(len(l.text), 4*maxSentenceBytes)]
		for _, m := range pulumiPackage.FindAllStringSubmatch(text, 8) {
			if m[1] != "pulumi" && l.place.Post == 0 {
				packages.add(m[1], 1, l.place)
				pinned[m[1]] = cmp.Or(pinned[m[1]], m[2])
			}
		}
		for _, m := range typeToken.FindAllStringSubmatch(text, 8) {
			if m[1] != "pulumi" && l.place.Post == 0 && len(p.Resources) < maxChanges {
				// A bare "name.Word" is as likely a variable's field, so it only counts for a package that is known.
				if m[2]+m[3] != "" {
					packages.add(m[1], 1, l.place)
				}
				p.Resources = appendNew(p.Resources, strings.NewReplacer(".index.", ".", "..", ".").Replace(m[1]+"."+m[2]+m[3]+"."+m[4]))
			}
		}
		if m := upstreamIssue.FindStringSubmatch(text); m != nil && len(p.Upstream) < maxResources {
			p.Upstream = appendNew(p.Upstream, m[1]+"#"+m[2])
		}
	}
	p.Package, p.Properties = packages.best(), r.previewProperties()
	tokens := slices.Clone(p.Resources)
	p.Resources = slices.DeleteFunc(p.Resources, func(token string) bool {
		// A saved page can join a token to the next word. Such a longer copy of another token is dropped.
		return !strings.HasPrefix(token, p.Package+".") || slices.ContainsFunc(tokens, func(other string) bool {
			rest, ok := strings.CutPrefix(token, other)
			return ok && rest != "" && rest == strings.ToLower(rest)
		})
	})
	p.Version, _ = version.Parse(pinned[p.Package])
	r.Pulumi = p
}

func (r *reader) previewProperties() []string {
	var changed, forcing []string
	for i, l := range r.lines[:min(len(r.lines), 2000)] {
		if len(l.text) > maxSentenceBytes || len(changed)+len(forcing) > maxPasted {
			continue
		}
		if m := replacing.FindStringSubmatch(strings.Join(r.texts(i, min(i+2, len(r.lines))), "")); m != nil {
			forcing = appendNew(forcing, m[1])
		} else if m := previewDiff.FindStringSubmatch(l.text); m != nil && l.place.Post == 0 {
			changed = appendNew(changed, strings.FieldsFunc(m[1]+m[2], func(c rune) bool { return strings.ContainsRune("-+~,", c) })...)
		}
	}
	if len(forcing) > 0 {
		return forcing
	}
	return changed
}

func snakeCase(name string) string { return strings.ToLower(capital.ReplaceAllString(name, "${1}_$2")) }

func (p *Pulumi) bridges() string { return cmp.Or(bridged[p.Package], p.Package) }

// terraformTypes guesses at a resource's Terraform name, with its module and without.
func (p *Pulumi) terraformTypes(token string) []string {
	parts := strings.Split(snakeCase(token), ".")
	name := strings.TrimPrefix(parts[len(parts)-1], p.Package+"_")
	if len(parts) == 3 {
		return []string{p.bridges() + "_" + parts[1] + "_" + name, p.bridges() + "_" + name}
	}
	return []string{p.bridges() + "_" + name}
}
