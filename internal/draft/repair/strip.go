package repair

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
)

var (
	// account matches the provider settings that choose an account or an endpoint. They are removed, because a run has its own.
	account = regexp.MustCompile(`^(version|environment|metadata_host|profile|token|endpoints|allowed_account_ids|forbidden_account_ids|` +
		`(use|oidc|msi|client|auxiliary|shared|assume_role|ado)(_\w+)?|\w*(subscription|tenant)_id|\w+_key|https?_proxy|` +
		`credentials|access_token|impersonate_\w+|universe_domain|\w+_custom_endpoint|skip_provider_registration|resource_provider\w+)$`)
	credential     = regexp.MustCompile(`^(version|profile|(access_)?token|credentials|(use|oidc|msi|client|shared|ado)(_\w+)?|\w+_key)$`)
	writesConstant = regexp.MustCompile(`^(echo(?: -n)?|printf)\s+(?:"([^"$\\]*)"|'([^']*)'|([\w .:-]+?))\s*>\s*(?:\./)?([\w./-]+)$`)
	// topLevel lists the kinds of top-level block that are kept. The terraform block is not, because each run writes its own.
	topLevel = []string{"resource", "data", "ephemeral", "variable", "locals", "output", "provider", "import", "moved", "removed", "check",
		"action"}
)

// strip removes what cannot run in the sandbox. References to it become holes, which are filled later.
func (w *Work) strip() {
	for i, file := range w.steps {
		w.moveQueries(i)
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
		w.disconnect(file)
		w.stripSettings(file)
		w.replaceRemote(file)
	}
}

// moveQueries puts a step's list blocks into the only kind of file in which an engine reads them.
func (w *Work) moveQueries(step int) {
	w.steps[step].Remove(func(top *hcledit.Node) bool {
		if top.Name == "list" {
			w.sc.Steps[step].Files["main.tfquery.hcl"] += top.String()
		}
		return top.Name == "list"
	})
}

func (w *Work) stripSettings(file *hcledit.Node) {
	for _, top := range file.Body {
		// A setting that the reported error names stays, unless it is a credential: with none here, that would fail on every build.
		ofAccount := func(c *hcledit.Node) bool {
			named := slices.Contains(mention.FindAllString(w.sc.Symptom.Signature, -1), c.Name) || slices.Contains(w.in.Named, c.Name)
			blamed := named && w.sc.Symptom.Kind.IsFailure() && w.sc.Symptom.Address == "" && !credential.MatchString(c.Name)
			return account.MatchString(c.Name) && !w.sc.Symptom.Names(c.Name) && !blamed
		}
		if top.Name == "provider" && top.Remove(ofAccount) {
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

// replaceProvisioner adds the file that a provisioner would write, if all it does is write a constant, and reports whether it did.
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
