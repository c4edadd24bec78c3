// Package provider holds each known provider's profile: the facts that are particular to it.
// It does no I/O, so every package may use it.
//
// A provider's folder has its profile.hcl, its recipes, and the code of its backend if it needs one.
package provider

import (
	"cmp"
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
)

// Profile is what is known of one provider.
type Profile struct {
	// Address is "namespace/name".
	Address string `hcl:"address,label"`
	// Evidence is what a run of this provider amounts to.
	Evidence record.Evidence `hcl:"evidence"`
	// HelperVersion is set for a provider that can run beside any other. It is pinned,
	// so that a scenario's hash does not change with that provider's releases.
	HelperVersion string `hcl:"helper_version,optional"`
	// Companions are the other providers that its backend serves too, each with its version.
	Companions map[string]string `hcl:"companions,optional"`
	// Settings is the provider block that it cannot start without, if there is one.
	Settings string `hcl:"settings,optional"`
	// Plainest is a resource type that needs nothing else. It is added to a configuration that has only the provider's block.
	Plainest string `hcl:"plainest,optional"`
	// Server is the real server that it talks to, if any. ServerOf names a provider whose server it shares.
	Server   *Server `hcl:"server,block"`
	ServerOf string  `hcl:"server_of,optional"`
	// Keeps are the settings that stay in the block of a provider with a server. All others would lead it elsewhere.
	Keeps []string `hcl:"keeps,optional"`
	// Borrows are the resource types that change an object which the server already has.
	Borrows []string `hcl:"borrows,optional"`
	// Missing and Remote say how repair gets past what the reporter's server has, and an empty one lacks.
	Missing []Missing `hcl:"missing,block"`
	Remote  []Remote  `hcl:"remote,block"`
	// Renames maps the start of resource types' names to their arguments' old and new names.
	Renames map[string]map[string]string `hcl:"renames,optional"`
}

// Beside returns the version at which a companion or a helper runs beside the provider, or "".
func (p Profile) Beside(other string) string {
	return cmp.Or(p.Companions[other], Of(other).HelperVersion)
}

// HasBackend reports whether the provider's objects live in a simulator or a server, which starts empty.
func (p Profile) HasBackend() bool {
	return p.Evidence == record.Simulated || p.Evidence == record.Server
}

// Renamed reports whether two names are one argument of the resource type, before and after a rename or the other way round.
func (p Profile) Renamed(resourceType, a, b string) bool {
	for prefix, names := range p.Renames {
		if strings.HasPrefix(resourceType, prefix) && (names[a] == b || names[b] == a) {
			return true
		}
	}
	return false
}

// The files are part of the program, so reading them cannot fail.
//
//go:embed */profile.hcl */recipes/*.tf
var files embed.FS

func read(pattern string, visit func(name string, content []byte)) {
	names, _ := fs.Glob(files, pattern)
	for _, name := range names {
		content, _ := files.ReadFile(name)
		visit(name, content)
	}
}

var profiles = func() (all []Profile) {
	read("*/profile.hcl", func(name string, content []byte) {
		more, err := Parse(name, content)
		if err != nil {
			panic(err)
		}
		all = append(all, more...)
	})
	return shareServers(all)
}()

// All returns every profile. Callers must not change them.
func All() []Profile { return profiles }

// Add puts an operator's profiles before the built-in ones. It must be called before any profile is used.
func Add(own ...Profile) { profiles = shareServers(slices.Concat(own, profiles)) }

func shareServers(all []Profile) []Profile {
	for i, p := range all {
		if at := slices.IndexFunc(all, func(other Profile) bool { return other.Address == p.ServerOf }); at >= 0 {
			all[i].Server = all[at].Server
		}
	}
	return all
}

// Of returns a provider's profile. An unknown provider may need a service that
// no run can reach, so its evidence is record.Offline.
func Of(address string) Profile {
	for _, profile := range All() {
		if profile.Address == address {
			return profile
		}
	}
	return Profile{Address: address, Evidence: record.Offline}
}

// Named returns the address of the known provider with that local name, or "".
func Named(name string) string {
	if i := slices.IndexFunc(profiles, func(p Profile) bool { return path.Base(p.Address) == name }); i >= 0 {
		return profiles[i].Address
	}
	return ""
}

// Recipes returns, as configuration files by name, every provider's settings and a
// smallest working block of each resource type that reports often leave out.
func Recipes() map[string]string {
	recipes := map[string]string{}
	read("*/recipes/*.tf", func(name string, content []byte) { recipes[path.Base(name)] = string(content) })
	for _, profile := range All() {
		// Where a server is, is no part of a scenario. Each run says so itself.
		if profile.Server == nil {
			recipes["settings.tf"] += profile.Settings + "\n"
		}
	}
	return recipes
}
