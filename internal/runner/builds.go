package runner

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/version"
)

// unreleased is the number under which the engine sees a local binary. It is
// newer than any release, and never the version that a step is pinned to.
const unreleased = "9999.0.0"

// registries holds the host that each engine assumes in a provider's address.
var registries = map[record.Engine]string{
	record.Tofu:      "registry.opentofu.org",
	record.Terraform: "registry.terraform.io",
}

// plugin is a provider's build, with the version under which the engine sees it.
type plugin struct {
	*toolchain.Lease
	number string
}

// builds are the binaries of one run, held in the cache until released.
type builds struct {
	engine    *toolchain.Lease
	underTest plugin
	// variant is the version that chooses among the variants of unpinned steps.
	variant string
	// pinned holds the versions that steps are pinned to, others the other providers.
	pinned map[string]plugin
	others []plugin
	// cloud is the provider whose backend the run needs, or "".
	cloud string
	all   []*toolchain.Lease
}

func (r *Runner) lease(ctx context.Context, req Request) (_ *builds, err error) {
	sc, engine := req.Scenario, req.engine()
	if err := sc.Validate(); err != nil {
		return nil, err
	}
	if registries[engine] == "" {
		return nil, fmt.Errorf("the engine is %q, and must be tofu or terraform", engine)
	}
	b := &builds{pinned: map[string]plugin{}}
	defer func() {
		if err != nil {
			b.release()
		}
	}()
	hold := func(lease *toolchain.Lease, err error) (plugin, error) {
		if err != nil {
			return plugin{}, err
		}
		b.all = append(b.all, lease)
		if b.cloud == "" && serviceOf(r.services, lease.Name) != nil {
			b.cloud = lease.Name
		}
		return plugin{lease, lease.Version}, nil
	}
	if req.Binary != "" {
		b.underTest, err = hold(r.toolchain.File(sc.Provider, req.Binary))
		b.underTest.number = unreleased
	} else {
		b.underTest, err = hold(r.toolchain.Provider(ctx, engine, sc.Provider, req.Version))
	}
	if err != nil {
		return nil, err
	}
	if b.variant, err = version.Parse(req.Version); err != nil {
		b.variant = unreleased
	}
	for _, step := range sc.Steps {
		if pin := string(step.ProviderVersion); pin != "" && b.pinned[pin].Lease == nil {
			if b.pinned[pin], err = hold(r.toolchain.Provider(ctx, engine, sc.Provider, pin)); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sc.Pins)) {
		if name == sc.Provider {
			continue
		}
		other, err := hold(r.toolchain.Provider(ctx, engine, name, sc.Pins[name]))
		if err != nil {
			return nil, err
		}
		b.others = append(b.others, other)
	}
	held, err := hold(r.toolchain.Engine(ctx, engine))
	b.engine = held.Lease
	return b, err
}

func (b *builds) release() {
	for _, lease := range b.all {
		lease.Release()
	}
}

func (b *builds) header(req Request) record.Run {
	run := record.Run{
		Scenario: req.Scenario.Hash(), Engine: b.engine.Build, Provider: b.underTest.Build,
		Attempt: max(req.Attempt, 1), Evidence: provider.Of(b.underTest.Name).Evidence,
	}
	if b.cloud != "" && (run.Evidence == record.Local || b.servesUnderTest()) {
		run.Evidence = record.Simulated
		if server := b.server(); server != nil {
			run.Evidence, run.Server = record.Server, server.For(req.Scenario).Name
		}
	}
	for _, lease := range b.all {
		if lease != b.engine && lease != b.underTest.Lease {
			run.Others = append(run.Others, lease.Build)
		}
	}
	return run
}

// server returns the real server that the run needs, or nil.
func (b *builds) server() *provider.Server { return provider.Of(b.cloud).Server }

func (b *builds) servesUnderTest() bool {
	return b.cloud == b.underTest.Name || provider.Of(b.cloud).Companions[b.underTest.Name] != ""
}

// forStep returns the step's providers, the one under test first.
func (b *builds) forStep(step scenario.Step) []plugin {
	first := b.underTest
	if step.ProviderVersion != "" {
		first = b.pinned[string(step.ProviderVersion)]
	}
	return append([]plugin{first}, b.others...)
}

// filesFor returns what a step has in its folder on these builds.
func (b *builds) filesFor(sc scenario.Scenario, step scenario.Step) map[string]string {
	files := map[string]string{}
	maps.Copy(files, step.VariantFor(step.Version(b.variant)).Files)
	if b.server() != nil {
		b.connect(files)
	}
	constraint := b.forStep(step)[0].number
	if constraint == unreleased {
		constraint = ""
	}
	files[scenario.VersionsFile] = sc.VersionsTF(constraint) + b.missingSettings(files)
	return files
}

// connect replaces what the provider blocks say of a server by the run's own.
func (b *builds) connect(files map[string]string) {
	for name, content := range files {
		if file, err := hcledit.Parse(content); err == nil && strings.HasSuffix(name, ".tf") {
			for _, lease := range b.all {
				if provider.Of(lease.Name).Connect(file) {
					files[name] = file.String()
				}
			}
		}
	}
}

// missingSettings returns the block that the cloud's provider cannot start without, if the files have none for it.
func (b *builds) missingSettings(files map[string]string) string {
	settings := provider.Of(b.cloud).Settings
	if settings == "" {
		return ""
	}
	if config, err := hcledit.ParseFiles(files); err != nil || config.Find("provider."+scenario.ProviderName(b.cloud)) != nil {
		return ""
	}
	return "\n" + settings
}

// address returns a provider's full address, as the engine spells it.
func (b *builds) address(p plugin) string {
	return registries[record.Engine(b.engine.Name)] + "/" + p.Name
}

// inside returns a provider's file in the sandbox, laid out as init would leave it.
func (b *builds) inside(p plugin) string {
	return path.Join(providersDir, b.address(p), p.number, "linux_"+runtime.GOARCH,
		"terraform-provider-"+scenario.ProviderName(p.Name)+"_v"+p.number)
}

func (b *builds) enginePath() string { return "/engine/" + b.engine.Name }

// programs maps paths in the sandbox to the host's files.
func (b *builds) programs() map[string]string {
	programs := map[string]string{b.enginePath(): b.engine.Path}
	for _, p := range slices.Concat([]plugin{b.underTest}, b.others, slices.Collect(maps.Values(b.pinned))) {
		programs[b.inside(p)] = p.Path
	}
	return programs
}

// cloudPrograms returns the host's files of every version of the cloud's provider.
func (b *builds) cloudPrograms() (files []string) {
	for _, lease := range b.all {
		if lease.Name == b.cloud {
			files = append(files, lease.Path)
		}
	}
	return files
}

// memory guesses a run's peak from its binaries, which grow with their schemas.
// The versions of one provider run one after another, so only one counts.
func (b *builds) memory() int64 {
	sizes := map[string]int64{}
	for _, lease := range b.all {
		if info, err := os.Stat(lease.Path); err == nil {
			sizes[lease.Name] = max(sizes[lease.Name], info.Size())
		}
	}
	total := int64(100 << 20)
	for _, size := range sizes {
		total += size * 3 / 2
	}
	return total
}
