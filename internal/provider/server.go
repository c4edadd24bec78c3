package provider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// The protocols in which a server's traffic can be recorded. That of TCP is only passed on.
const (
	HTTP     = "http"
	HTTPS    = "https"
	Postgres = "postgres"
	TCP      = "tcp"
)

// Server describes a real server, of which each run gets an empty one. docs/servers.md explains each field.
type Server struct {
	// Name is the product with its version. A stored run is not reused once it changes.
	Name     string `hcl:"name,label"`
	Port     int    `hcl:"port"`
	Protocol string `hcl:"protocol"`
	// Env and Home are given to the provider, Files to the server, and Headers to each request on its way.
	Env     map[string]string `hcl:"env,optional"`
	Home    map[string]string `hcl:"home,optional"`
	Files   map[string]string `hcl:"files,optional"`
	Headers map[string]string `hcl:"headers,optional"`
	// Shell gives the server's sandbox /bin/sh.
	Shell bool `hcl:"shell,optional"`
	// Spare keeps the next run's server started, for one that is slow to start.
	Spare bool `hcl:"spare,optional"`
	// Plumbing matches the paths or statements that are not recorded.
	Plumbing string `hcl:"plumbing,optional"`
	// Gaps maps words of an error to what this server lacks.
	Gaps     map[string]string `hcl:"gaps,optional"`
	Programs []Program         `hcl:"program,block"`
	Older    []Older           `hcl:"older,block"`
}

// Older is an earlier release of a server, for the configurations that need what the usual one has dropped.
type Older struct {
	Name string `hcl:"name,label"`
	// For lists texts, such as resource types. A configuration that has one of them in quotes gets this release.
	For []string `hcl:"for"`
	// Packages maps a program's usual package to this release's.
	Packages map[string]string `hcl:"packages"`
}

// For returns the release of the server on which a scenario runs. It is the same for every version of the provider.
func (s Server) For(sc scenario.Scenario) Server {
	for _, older := range s.Older {
		if slices.ContainsFunc(older.For, func(text string) bool { return quotes(sc, text) }) {
			s.Name, s.Programs = older.Name, slices.Clone(s.Programs)
			for i, program := range s.Programs {
				s.Programs[i].Package = cmp.Or(older.Packages[program.Package], program.Package)
			}
			break
		}
	}
	return s
}

func quotes(sc scenario.Scenario, text string) bool {
	for _, step := range sc.Steps {
		for _, content := range step.Files {
			if strings.Contains(content, `"`+text+`"`) {
				return true
			}
		}
	}
	return false
}

// IsOlder reports whether a run's server was one of the earlier releases.
func (s *Server) IsOlder(name string) bool {
	return s != nil && slices.ContainsFunc(s.Older, func(older Older) bool { return older.Name == name })
}

// Borrowed reports whether a block reads or changes an object of a real server that its configuration does not make.
func (p Profile) Borrowed(file *hcledit.Node, address string) bool {
	block := file.Find(address)
	if p.Evidence != record.Server || block == nil {
		return false
	}
	reads := block.Name == "data" && scenario.Owns(p.Address, block.Type())
	isMade := func(ref hcledit.Ref) bool {
		other := file.Find(ref.Address)
		return other != nil && other.Name == "resource"
	}
	return (reads || slices.Contains(p.Borrows, block.Type())) && !slices.ContainsFunc(block.Refs(), isMade)
}

// Program is one process of a server. With neither sign of readiness, it is run to its end.
type Program struct {
	// Name is a program of the conda-forge package, or else one on PATH or an absolute path.
	Name    string            `hcl:"name,label"`
	Package string            `hcl:"package,optional"`
	Args    []string          `hcl:"args,optional"`
	Env     map[string]string `hcl:"env,optional"`
	// ReadyPath answers 200 on the server's port, or ReadyText is printed, once it is ready.
	ReadyPath string `hcl:"ready_path,optional"`
	ReadyText string `hcl:"ready_text,optional"`
}

// Missing says what to do about an error that tells of a missing object.
type Missing struct {
	// Error matches the error, and its one group the object's name.
	Error string `hcl:"error"`
	// Types limits it to the resource types that start so.
	Types string `hcl:"types,optional"`
	// Create is the type of a resource that makes the object, and Body its arguments, in which NAME stands for the name.
	// Without Create, the arguments go into the block that failed.
	Create string `hcl:"create,optional"`
	Body   string `hcl:"body"`
}

// Remote replaces something that would be downloaded by a folder.
type Remote struct {
	Types    []string `hcl:"types"`
	Argument string   `hcl:"argument"`
	// Drops are the other arguments that say where it comes from.
	Drops  []string          `hcl:"drops"`
	Folder string            `hcl:"folder"`
	Files  map[string]string `hcl:"files"`
}

// Disconnect removes from the provider's blocks all that says where the reporter's server is. It returns the names of those settings.
func (p Profile) Disconnect(file *hcledit.Node) (removed []string) {
	for _, block := range p.blocks(file) {
		block.Remove(func(setting *hcledit.Node) bool {
			drop := setting.Name != "alias" && !slices.Contains(p.Keeps, setting.Name)
			if drop {
				removed = append(removed, setting.Name)
			}
			return drop
		})
	}
	return removed
}

// Connect points the provider's blocks at the run's own server, and reports whether that changed any.
func (p Profile) Connect(file *hcledit.Node) bool {
	changed := len(p.Disconnect(file)) > 0
	settings, _ := hcledit.Parse(p.Settings) // Parse has checked it.
	for _, block := range p.blocks(file) {
		for _, ours := range p.blocks(settings) {
			block.Body, changed = append(block.Body, ours.Clone().Body...), true
		}
	}
	return changed
}

func (p Profile) blocks(file *hcledit.Node) (blocks []*hcledit.Node) {
	for _, top := range file.Body {
		if p.Server != nil && top.Name == "provider" && slices.Equal(top.Labels, []string{scenario.ProviderName(p.Address)}) {
			blocks = append(blocks, top)
		}
	}
	return blocks
}
