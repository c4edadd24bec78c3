// Package facts reads what a thread says about a bug. It does no I/O.
package facts

import (
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// Facts is what a thread says.
type Facts struct {
	// NotABug says why the thread is no bug report. It is empty for one that is.
	NotABug string `json:"not_a_bug,omitempty"`
	// Provider is "namespace/name", or empty where the thread does not tell.
	Provider        string `json:"provider"`
	ReportedVersion string `json:"reported_version"`
	EngineVersion   string `json:"engine_version,omitempty"`
	// UpgradeFrom is the version that made the state, in a bug that needs an upgrade.
	UpgradeFrom string `json:"upgrade_from,omitempty"`
	// GoodVersions are those on which somebody says that it works.
	GoodVersions []string `json:"good_versions,omitempty"`
	// OtherProviders holds the other providers that are named, by "namespace/name",
	// with their versions or "".
	OtherProviders map[string]string `json:"other_providers,omitempty"`
	// Resources are the provider's resource types that the report concerns, the
	// likeliest first.
	Resources []string `json:"resources"`
	// Symptom has no Kind where the thread describes none.
	Symptom scenario.Symptom `json:"symptom"`
	// Named are the arguments that the reporter names in title or prose.
	Named []string `json:"named,omitempty"`
	// Pasted is the engine's output as the reporter gave it.
	Pasted []Pasted `json:"pasted,omitempty"`
	// SecondBugs describe other symptoms in the thread, a sentence each.
	SecondBugs []string `json:"second_bugs,omitempty"`
	// Places says where the single facts above stand, by their JSON names.
	Places map[string]thread.Place `json:"places,omitempty"`
}

// Pasted is a plan, an error or a panic that somebody pasted.
type Pasted struct {
	Text  string       `json:"text"`
	Place thread.Place `json:"place"`
}
