// Package report reads what a thread says about a bug, once, for everything else to use. It does no I/O.
package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// Report is what a thread says.
type Report struct {
	// NotABug says why the thread is no bug report. It is empty for one that is.
	NotABug string `json:"not_a_bug,omitempty"`
	// Provider is "namespace/name", or empty where the thread does not tell.
	Provider        string `json:"provider"`
	ReportedVersion string `json:"reported_version"`
	EngineVersion   string `json:"engine_version,omitempty"`
	// UpgradeFrom is the version that made the state, in a bug that needs an upgrade.
	UpgradeFrom string `json:"upgrade_from,omitempty"`
	// Upgrade says what part an upgrade plays in the report. Even if it is set, UpgradeFrom may be empty or name only a major version, as in
	// "3.x".
	Upgrade Upgrade `json:"upgrade,omitempty"`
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
	// OtherKinds are further kinds that the reporter's words would fit.
	OtherKinds []scenario.Kind `json:"other_kinds,omitempty"`
	// Named are the arguments that the reporter names in title or prose.
	Named []string `json:"named,omitempty"`
	// Settings are the arguments that the prose gives a value, as HCL.
	Settings map[string]string `json:"settings,omitempty"`
	// Variables are the values given with -var or TF_VAR_, as HCL.
	Variables map[string]string `json:"variables,omitempty"`
	// Snippets are the pieces of configuration, in the order in which they stand.
	Snippets []Snippet `json:"snippets,omitempty"`
	// Files are the other files, folders and links that the report shows.
	Files []File `json:"files,omitempty"`
	// Disk is what the report says of the files that the provider writes.
	Disk Disk `json:"disk,omitzero"`
	// Changes are the resources in the pasted plans.
	Changes []Change `json:"changes,omitempty"`
	// Edits are the changes to the configuration that the reporter describes.
	Edits []Edit `json:"edits,omitempty"`
	// Imports are the import commands. Address or ID is empty where it is not given.
	Imports []scenario.ImportTarget `json:"imports,omitempty"`
	// Steps are the other things that the reporter did.
	Steps Steps `json:"steps,omitzero"`
	// Circumstances are what else the bug may depend on.
	Circumstances Circumstances `json:"circumstances,omitzero"`
	// Pulumi is set for a report on a bridged Pulumi provider.
	Pulumi *Pulumi `json:"pulumi,omitempty"`
	// Pasted is the engine's output as the reporter gave it.
	Pasted []Pasted `json:"pasted,omitempty"`
	// Quoted are the single lines of a plan that stand in sentences.
	Quoted []Diff `json:"quoted,omitempty"`
	// Answers are what the cloud answered in a debug log.
	Answers []record.Exchange `json:"answers,omitempty"`
	// SecondBugs describe other symptoms in the thread, a sentence each.
	SecondBugs []string `json:"second_bugs,omitempty"`
	// Prose holds the title, and then the sentences in which the reporter tells what happened.
	Prose []string `json:"prose,omitempty"`
	// Unread names the parts of the thread that lie past a limit of the reader.
	Unread []string `json:"unread,omitempty"`
	// Places says where in the thread each of the single facts above was found, by its JSON name.
	Places map[string]thread.Place `json:"places,omitempty"`
}

// Pasted is a plan, an error or a panic that somebody pasted.
type Pasted struct {
	Text  string       `json:"text"`
	Place thread.Place `json:"place"`
}

// Upgrade is the part that a change of provider version plays.
type Upgrade string

// The parts that an upgrade can play. The zero value means that the report mentions none.
const (
	// UpgradeMentioned means that the report mentions an upgrade, perhaps only to say when the bug began.
	UpgradeMentioned Upgrade = "mentioned"
	// UpgradeNeeded means that reproducing the bug needs a state that the older version created.
	UpgradeNeeded Upgrade = "needed"
)

// Steps are the things, besides edits, upgrades and imports, that a report says were done.
type Steps struct {
	SecondApply bool `json:"second_apply,omitempty"`
	Destroy     bool `json:"destroy,omitempty"`
	NoRefresh   bool `json:"no_refresh,omitempty"`
	// Edited is set where the reporter changed something, even if Edits cannot say what.
	Edited bool `json:"edited,omitempty"`
	// Repeated is set where the steps run the engine twice with nothing between.
	Repeated bool `json:"repeated,omitempty"`
	// Deleted is set where the object was deleted behind the engine's back.
	Deleted bool `json:"deleted,omitempty"`
	// Drifted is set where the object was changed behind the engine's back.
	Drifted bool `json:"drifted,omitempty"`
	// Outside is set where something was changed behind the engine's back, or time had to pass.
	Outside bool `json:"outside,omitempty"`
}

// Circumstances are conditions that the bug may depend on, and that a scenario's steps cannot express.
type Circumstances struct {
	// Platform is set where the prose names a system other than Linux on amd64.
	Platform bool `json:"platform,omitempty"`
	// Abridged is set where the reporter says that they ran more than they show.
	Abridged bool `json:"abridged,omitempty"`
	// Threshold is set if the bug is said to need a number beyond some limit, and no number in the configuration is beyond it.
	Threshold bool `json:"threshold,omitempty"`
}

// Snippet is a piece of configuration as it was written, which may not parse.
type Snippet struct {
	Text string `json:"text"`
	Role Role   `json:"role"`
	// Lead is the prose or comment just above it.
	Lead string `json:"lead,omitempty"`
	// Earlier and Later are set where the lead presents it as the form before or after an edit.
	Earlier bool `json:"earlier,omitempty"`
	Later   bool `json:"later,omitempty"`
	// Blocks are the addresses that it declares: "type.name", "data.type.name",
	// "var.name", "output.name" and "module.name".
	Blocks []string     `json:"blocks,omitempty"`
	Place  thread.Place `json:"place"`
}

// Role is the purpose that a snippet has in the thread.
type Role string

// The roles.
const (
	Reproduction Role = "reproduction"
	Workaround   Role = "workaround"
	StateDump    Role = "state_dump"
	SecondBug    Role = "second_bug"
	// Arguments marks a snippet of arguments with no block around them.
	Arguments Role = "arguments"
	// Aside is a commenter's own configuration, or one that the reporter wishes for.
	Aside Role = "aside"
)

// File is a file, a folder or a symbolic link.
type File struct {
	// Name is a path as the report gives it. For an entry of a listing it is the bare
	// name, and "." stands for the folder that the configuration reads.
	Name    string `json:"name"`
	Content string `json:"content,omitempty"`
	Folder  bool   `json:"folder,omitempty"`
	// Target is set for a link.
	Target string `json:"target,omitempty"`
	// Listed marks an entry of a directory listing, whose content is unknown.
	Listed bool         `json:"listed,omitempty"`
	Place  thread.Place `json:"place"`
}

// Edit is one change to the configuration, as told in prose.
type Edit struct {
	Verb Verb `json:"verb"`
	// Name is an argument, nested block, map key, variable or resource type.
	Name string `json:"name"`
	// Inside marks the addition or removal of an element, and not of the whole.
	Inside bool `json:"inside,omitempty"`
	// From and To are HCL expressions, or empty where the prose gives none.
	From  string       `json:"from,omitempty"`
	To    string       `json:"to,omitempty"`
	Place thread.Place `json:"place"`
}

// Verb is what an edit does.
type Verb string

// The verbs.
const (
	Add    Verb = "add"
	Remove Verb = "remove"
	Set    Verb = "set"
)

// Corrections are a maintainer's fixes to facts that were misread. An empty field corrects nothing.
type Corrections struct {
	// Provider must be passed to Read, because all other facts depend on it. Apply does not use it.
	Provider        string        `json:"provider,omitempty"`
	ReportedVersion string        `json:"reported_version,omitempty"`
	UpgradeFrom     string        `json:"upgrade_from,omitempty"`
	Resource        string        `json:"resource,omitempty"`
	Symptom         scenario.Kind `json:"symptom,omitempty"`
}

// Apply returns the corrected report. A corrected symptom also means that the thread is a bug report.
func (c Corrections) Apply(f Report) Report {
	f.ReportedVersion, f.UpgradeFrom = cmp.Or(c.ReportedVersion, f.ReportedVersion), cmp.Or(c.UpgradeFrom, f.UpgradeFrom)
	if c.Resource != "" {
		others := slices.DeleteFunc(slices.Clone(f.Resources), func(r string) bool { return r == c.Resource })
		f.Resources = append([]string{c.Resource}, others...)
		if f.Symptom.ResourceType() != c.Resource {
			f.Symptom.Address, f.Symptom.Attributes = c.Resource, nil
		}
	}
	if c.Symptom != "" {
		if f.NotABug, f.OtherKinds = "", nil; f.Symptom.Kind != c.Symptom {
			f.Symptom = scenario.Symptom{Kind: c.Symptom, Address: f.Symptom.Address, Attributes: f.Symptom.Attributes}
		}
	}
	return f
}

// Asserting returns the report with a wrong-value symptom, whose assertion is a condition that holds on a healthy build.
// An empty assertion changes nothing.
func (r Report) Asserting(assertion string) Report {
	if assertion != "" {
		r.NotABug, r.OtherKinds, r.Places = "", nil, maps.Clone(r.Places)
		delete(r.Places, "assertion")
		r.Symptom.Kind, r.Symptom.Assertion, r.Symptom.Signature = scenario.WrongValue, assertion, ""
	}
	return r
}

// AssertionIsRead reports whether the assertion is our reading of the prose, and not a maintainer's own.
func (r Report) AssertionIsRead() bool {
	_, read := r.Places["assertion"]
	return read
}
