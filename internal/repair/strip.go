package repair

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// helpers are the providers that need no cloud and no network, and so can run beside any other.
var helpers = []string{"archive", "cloudinit", "local", "null", "random", "template", "time", "tls"}

// Helpers returns the other providers that the scenario uses and that can run, as "namespace/name".
func Helpers(sc scenario.Scenario) []string {
	steps, _ := hcledit.ParseSteps(sc) // New reports what does not parse
	names := steps.Providers()
	for _, file := range steps {
		for _, ref := range file.Refs() {
			if builtIn(ref.Root()) != nil {
				names = append(names, hcledit.ProviderName(ref.Root()))
			}
		}
	}
	var used []string
	for _, name := range helpers {
		if slices.Contains(names, name) && name != scenario.ProviderName(sc.Provider) {
			used = append(used, "hashicorp/"+name)
		}
	}
	return used
}

var (
	// A run has its own account. These arguments would lead the provider elsewhere.
	account = regexp.MustCompile(`^(version|environment|metadata_host|profile|token|endpoints|allowed_account_ids|forbidden_account_ids|` +
		`(use|oidc|msi|client|auxiliary|shared|assume_role|ado)(_\w+)?|\w*(subscription|tenant)_id|\w+_key|https?_proxy|` +
		`skip_provider_registration|resource_provider\w+)$`)
	writesConstant = regexp.MustCompile(`^(echo(?: -n)?|printf)\s+(?:"([^"$\\]*)"|'([^']*)'|([\w .:-]+?))\s*>\s*(?:\./)?([\w./-]+)$`)
	// topLevel is what a configuration may hold, the terraform block aside.
	topLevel = []string{"resource", "data", "ephemeral", "variable", "locals", "output", "provider", "import", "moved", "removed", "check"}
)

// strip removes what cannot run in the sandbox. What referred to it is filled in later.
func (w *Work) strip() {
	for _, file := range w.steps {
		for _, p := range file.Forbidden() {
			if !w.replaceProvisioner(file, p) && p.Top.Name != "terraform" {
				w.assume(p.Top.Address(), "Removed %s, which cannot run in the sandbox.", hcledit.Describe(p))
			}
			p.Cut()
		}
		seen := map[string]bool{}
		file.Remove(func(top *hcledit.Node) bool {
			address := top.Address()
			repeated := seen[address] && len(top.Labels) > 0
			seen[address] = true
			switch name := hcledit.ProviderName(top.Type()); {
			case top.Name == "terraform":
			case !top.IsBlock() || !slices.Contains(topLevel, top.Name):
				w.assume(address, "Removed %s, which is not part of this configuration.", address)
			case repeated:
				w.assume(address, "Removed a second declaration of %s.", address)
			case top.Name == "provider":
				return len(top.Labels) != 1 || top.Labels[0] != w.provider()
			case name != "" && name != "terraform" && w.in.Schemas[name] == nil && name != w.provider():
				w.assume(address, "Removed %s: its provider cannot run here.", address)
			default:
				return false
			}
			return true
		})
		w.stripSettings(file)
	}
}

func (w *Work) stripSettings(file *hcledit.Node) {
	for _, top := range file.Body {
		if top.Name == "provider" && top.Remove(func(c *hcledit.Node) bool { return account.MatchString(c.Name) && !w.sc.Symptom.Names(c.Name) }) {
			w.note("Removed the account settings from the provider block: the run has its own.")
		}
		if top.Name == "variable" {
			top.Delete("validation")
		}
		if top.Type() == "" {
			continue
		}
		top.Delete("connection")
		if alias := strings.Trim(top.Get("provider"), `"`); alias != "" && file.Find("provider."+alias) == nil {
			top.Delete("provider")
			w.note("%s uses the default provider, since %s is not shown.", top.Address(), alias)
		}
	}
}

// replaceProvisioner stands in for a provisioner whose whole work is to write a constant to a file.
func (w *Work) replaceProvisioner(file *hcledit.Node, p hcledit.Place) bool {
	command, _ := constantPath(file, p.Node.Get("command"))
	m := writesConstant.FindStringSubmatch(strings.TrimSpace(command))
	if p.Node.Name != "provisioner" || m == nil {
		return false
	}
	content := m[2] + m[3] + m[4]
	if m[1] == "echo" {
		content += "\n"
	}
	if !w.addFile(m[5], content) {
		return false
	}
	w.assume(p.Top.Address(), "Replaced %s by the file that it writes, %s.", hcledit.Describe(p), m[5])
	return true
}

// configureProvider adds the provider block where the provider cannot start without one.
func (w *Work) configureProvider() {
	for _, file := range w.configs() {
		if Configure(file, w.provider()) {
			w.note("Added the settings that the %s provider cannot start without.", w.provider())
		}
	}
}

// Configure gives a provider's blocks what it cannot start without, and reports whether any lacked it.
func Configure(file *hcledit.Node, provider string) bool {
	want := builtIns().Find("provider." + provider)
	if want == nil {
		return false
	}
	changed := file.Find(want.Address()) == nil
	if changed {
		file.Body = slices.Insert(file.Body, 0, &hcledit.Node{Name: want.Name, Labels: []string{provider}})
	}
	for _, top := range file.Body {
		for _, setting := range want.Body {
			if top.Name == want.Name && slices.Equal(top.Labels, want.Labels) && top.Child(setting.Name) == nil {
				top.Add(setting.Clone())
				changed = true
			}
		}
	}
	return changed
}
