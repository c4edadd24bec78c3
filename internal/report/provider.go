package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// official lists HashiCorp's providers whose names a report may use with no address.
var official = []string{
	"archive", "aws", "awscc", "azuread", "azurerm", "azurestack", "cloudinit", "consul", "dns", "external", "google", "helm", "http",
	"kubernetes", "local", "nomad", "null", "random", "template", "tfe", "time", "tls", "vault", "vsphere",
}

// IsCloud reports whether a provider's objects exist outside the state.
func IsCloud(address string) bool {
	return provider.Of(address).HasBackend() ||
		slices.Contains([]string{"aws", "awscc", "azuread", "azurerm", "google", "google-beta"}, scenario.ProviderName(address))
}

const number = `v?(\d{1,4}\.\d{1,4}(?:\.\d{1,4})?(?:-(?:alpha|beta|rc)\.?\d*)?)`

var (
	// installed is a provider in the output of `version` or `init`.
	installed = regexp.MustCompile(`(?:provider[ .]|Install(?:ed|ing) |previously-installed |Using )(?:registry\.[a-z.]+/)?` +
		`((?:[\w-]+/)?[a-z][\w-]*):? +v(\d+\.\d+\.\d+)`)
	sourceOf = regexp.MustCompile(`(?:source *= *"(?:registry\.[a-z.]+/)?|registry\.(?:terraform\.io|opentofu\.org)/(?:providers/)?)` +
		`([\w-]+/[\w-]+)["\\\] /]`)
	binaryName = regexp.MustCompile(`terraform-provider-([a-z0-9]+(?:-beta)?)(?:_v(\d+\.\d+\.\d+))?`)
	typeName   = regexp.MustCompile(`\b[a-z][a-z0-9]*(?:_[a-z0-9]+)+\b`)
)

// readProvider sets the provider. Unless it is given or follows from the repository, it is the one with the most signs in the thread.
func (r *reader) readProvider(given string) {
	var names tally
	sources, versions := r.listedProviders(&names)
	r.weighProviders(&names)
	address := func(name string) string {
		if source, ok := sources[name]; ok && !strings.HasPrefix(source, "-/") && !strings.HasPrefix(source, "terraform-providers/") {
			name = source
		} else if known := provider.Named(name); known != "" {
			name = known
		}
		parsed, _ := scenario.ParseProvider(name)
		return parsed
	}
	if r.Provider, _ = scenario.ParseProvider(given); r.Provider == "" && strings.Contains(r.thread.Repository, "/terraform-provider-") {
		r.Provider, _ = scenario.ParseProvider(strings.Replace(r.thread.Repository, "terraform-providers/", "hashicorp/", 1))
	}
	if best := names.best(); r.Provider == "" && best != "" {
		r.Provider, r.Places["provider"] = address(best), names.place[best]
	}
	if r.Provider != "" {
		r.name = scenario.ProviderName(r.Provider)
	}
	for _, name := range names.keys {
		listed := versions[name] != "" || sources[name] != ""
		if other := address(name); name != r.name && other != "" && listed && len(r.OtherProviders) < maxPasted {
			if r.OtherProviders == nil {
				r.OtherProviders = map[string]string{}
			}
			r.OtherProviders[other] = versions[name]
		}
	}
}

// weighProviders adds up the signs of each provider. Each kind of sign counts once, however often it occurs.
func (r *reader) weighProviders(names *tally) {
	seen := map[[2]string]bool{}
	sign := func(kind, name string, weight float64, at thread.Place) {
		if key := [2]string{kind, name}; !seen[key] {
			seen[key] = true
			names.add(name, weight, at)
		}
	}
	mentions, config := r.typeMentions(), r.config()
	declared := slices.ContainsFunc(mentions, func(m typeMention) bool { return m.sure })
	for _, m := range mentions {
		name, _, _ := strings.Cut(m.typ, "_")
		// A word such as "dns_names" may be an argument and not a type, so it counts only for a likely provider that nothing contradicts.
		likely := slices.Contains(official, name) || provider.Named(name) != ""
		known := names.weight[name] > 0 || likely && (!declared || m.sign == "listed")
		if m.sure || known && !seen[[2]string{m.sign, name}] && !strings.Contains(config, " "+m.typ+" ") {
			sign(m.sign, name, m.weight, m.place)
		}
	}
	r.signsInLines(sign)
	if r.Pulumi != nil && r.Pulumi.bridges() != "" {
		sign("pulumi", r.Pulumi.bridges(), 30, thread.Place{})
	}
}

// listedProviders returns the addresses and versions that source lines and pasted output give, by the providers' names.
func (r *reader) listedProviders(names *tally) (sources, versions map[string]string) {
	sources, versions = map[string]string{}, map[string]string{}
	for _, l := range r.lines {
		if l.place.Post > 0 && r.Pulumi == nil || len(l.text) > maxSentenceBytes {
			continue
		}
		if strings.Contains(l.text, "source") || strings.Contains(l.text, "registry.") {
			if m := sourceOf.FindStringSubmatch(l.text); m != nil {
				sources[scenario.ProviderName(m[1])] = m[1]
				names.raise(scenario.ProviderName(m[1]), 1, l.place)
			}
		}
		if !strings.Contains(l.text, " v") {
			continue
		}
		// A template's "provider version: v1.2.3" names no provider.
		if m := installed.FindStringSubmatch(l.text); m != nil && m[1] != "version" {
			name := scenario.ProviderName(m[1])
			if names.raise(name, 1, l.place); strings.Contains(m[1], "/") {
				sources[name] = m[1]
			}
			versions[name] = m[2]
		}
	}
	return sources, versions
}

// signsInLines finds providers in the template's headings, and in the names of binaries and repositories.
func (r *reader) signsInLines(sign func(kind, name string, weight float64, at thread.Place)) {
	for _, l := range r.lines {
		if l.use == heading && (l.section == inProviderVersion || l.section == inVersions) {
			for _, word := range strings.Fields(strings.ToLower(l.text)) {
				if slices.Contains(official, word) {
					sign("heading", word, 30, l.place)
				}
			}
		} else if strings.Contains(l.text, "terraform-provider-") && l.place.Post == 0 {
			if m := binaryName.FindStringSubmatch(l.text); m != nil && m[2] != "" {
				sign("binary", m[1], 12, l.place)
			} else if m != nil {
				sign("link", m[1], 2, l.place)
			}
		}
	}
}
