// Package scenario holds what is run: ordered steps and the symptom to look for.
// A scenario is a value. An edit makes a new one, with a new hash.
package scenario

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reprodesk/reprodesk/internal/version"
)

// Format is the number of the scenario format that this release writes.
const Format = 1

// MainFile is the name under which a report's configuration is kept.
const MainFile = "main.tf"

// Scenario is a reproduction that can run on any build of one provider.
type Scenario struct {
	Format int `json:"format"`
	// Provider is the provider under test, as "namespace/name".
	Provider string `json:"provider"`
	Steps    []Step `json:"steps"`
	// Pins holds the version of each other provider, by "namespace/name".
	Pins    map[string]string `json:"pins,omitempty"`
	Symptom Symptom           `json:"symptom"`
	// CloudRules are assumptions about the cloud's answers, for this scenario alone.
	CloudRules []CloudRule `json:"cloud_rules,omitempty"`
}

// Action is what a step does.
type Action string

// The actions.
const (
	// Apply plans, applies that plan, and plans again.
	Apply Action = "apply"
	// Plan only plans.
	Plan Action = "plan"
	// Import imports Step.Imports into the state, and does not plan.
	Import  Action = "import"
	Destroy Action = "destroy"
	// Cloud changes a simulated object behind the engine's back.
	Cloud Action = "cloud"
)

// Step is one action on one set of files. It must list all of its files, because those of the step before are removed. The state, and any
// files that providers wrote, are kept.
type Step struct {
	Action Action `json:"action"`
	// ProviderVersion pins the provider for this step. Empty means the build under test.
	ProviderVersion Pin `json:"provider_version" required:"false"`
	// Files maps relative slash paths to content. They hold no terraform block:
	// the required providers follow from Provider, Pins and the build.
	Files   map[string]string `json:"files" required:"false"`
	Folders []string          `json:"folders,omitempty"`
	// Links maps a symbolic link's path to its relative target.
	Links     map[string]string `json:"links,omitempty"`
	NoRefresh bool              `json:"no_refresh,omitempty"`
	// Outside marks an apply or a destroy that stands for a change made outside Terraform. The state is put back after it.
	Outside bool           `json:"outside,omitempty"`
	Imports []ImportTarget `json:"imports,omitempty"`
	Cloud   *CloudChange   `json:"cloud,omitempty"`
	// Variants replace Files on some versions. The first variant that covers the version is used.
	Variants []Variant `json:"variants,omitempty"`
}

// ImportTarget is one object to import.
type ImportTarget struct {
	Address string `json:"address"`
	ID      string `json:"id"`
}

// Variant is a step's files for a range of versions, which includes From and excludes Before. An empty bound means no limit.
type Variant struct {
	From    string            `json:"from,omitempty"`
	Before  string            `json:"before,omitempty"`
	Files   map[string]string `json:"files"`
	Renames []Rename          `json:"renames,omitempty"`
}

// Rename is one change that made a variant. Paths are dotted and have no
// indexes. An empty From is an addition, an empty To a removal.
type Rename struct {
	Resource string `json:"resource"`
	From     string `json:"from,omitempty"`
	To       string `json:"to,omitempty"`
}

// Newest stands for a build that is newer than every release, when a variant is chosen.
const Newest = "9999.0.0"

// Covers reports whether the variant is meant for a provider version.
func (v Variant) Covers(release string) bool {
	return (v.From == "" || !version.Less(release, v.From)) && (v.Before == "" || version.Less(release, v.Before))
}

// Version returns the provider version that the step runs on.
func (s Step) Version(underTest string) string { return cmp.Or(string(s.ProviderVersion), underTest) }

// VariantFor returns the files and renames that the step has on a provider version.
func (s Step) VariantFor(release string) Variant {
	for _, v := range s.Variants {
		if v.Covers(release) {
			return v
		}
	}
	return Variant{Files: s.Files}
}

// UpgradeFrom returns the version that the first pinned step runs on, or "".
func (s Scenario) UpgradeFrom() string {
	for _, step := range s.Steps {
		if step.ProviderVersion != "" {
			return string(step.ProviderVersion)
		}
	}
	return ""
}

// JudgedStep returns the index of the step in which the symptom is to show.
func (s Scenario) JudgedStep() int {
	if s.Symptom.Step > 0 {
		return min(len(s.Steps), s.Symptom.Step) - 1
	}
	return len(s.Steps) - 1
}

// Clone returns a copy that shares nothing editable with s.
func (s Scenario) Clone() Scenario {
	s.Pins = maps.Clone(s.Pins)
	s.CloudRules = slices.Clone(s.CloudRules)
	s.Symptom.Attributes = slices.Clone(s.Symptom.Attributes)
	s.Steps = slices.Clone(s.Steps)
	for i := range s.Steps {
		s.Steps[i] = s.Steps[i].Clone()
	}
	return s
}

// Clone returns a copy that shares nothing editable with s.
func (s Step) Clone() Step {
	s.Files, s.Links = maps.Clone(s.Files), maps.Clone(s.Links)
	s.Folders, s.Imports = slices.Clone(s.Folders), slices.Clone(s.Imports)
	if s.Cloud != nil {
		s.Cloud = &CloudChange{Address: s.Cloud.Address, Set: maps.Clone(s.Cloud.Set), Delete: s.Cloud.Delete}
	}
	s.Variants = slices.Clone(s.Variants)
	for i, v := range s.Variants {
		s.Variants[i].Files, s.Variants[i].Renames = maps.Clone(v.Files), slices.Clone(v.Renames)
	}
	return s
}
