package toolchain

import (
	"cmp"
	"debug/elf"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
)

// product is a provider as one engine sees it or, with no provider, the engine itself.
type product struct {
	engine   record.Engine
	provider string
}

func (p product) name() string { return cmp.Or(p.provider, string(p.engine)) }

// providerType returns "random" for "hashicorp/random".
func (p product) providerType() string {
	_, typ, _ := strings.Cut(p.provider, "/")
	return typ
}

// isBinary reports whether a file of that name is the product's program.
func (p product) isBinary(name string) bool {
	if p.provider == "" {
		return name == string(p.engine)
	}
	rest, ok := strings.CutPrefix(name, "terraform-provider-"+p.providerType())
	return ok && (rest == "" || rest[0] == '_') && !notBinary.MatchString(rest)
}

var notBinary = regexp.MustCompile(`(\.(zip|json|sig|txt|md|pem)|SHA256SUMS)$`)

var providerName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}/[a-z0-9][a-z0-9_-]{0,63}$`)

func engineProduct(engine record.Engine) (product, error) {
	engine = cmp.Or(engine, record.Tofu)
	if _, ok := engines[engine]; !ok {
		return product{}, fmt.Errorf("unknown engine %q: choose tofu or terraform", engine)
	}
	return product{engine: engine}, nil
}

func providerProduct(engine record.Engine, provider string) (product, error) {
	p, err := engineProduct(engine)
	if err != nil {
		return p, err
	}
	if p.provider = strings.ToLower(provider); !providerName.MatchString(p.provider) {
		return p, fmt.Errorf("%w %q: write it like hashicorp/random", ErrUnknownProvider, provider)
	}
	return p, nil
}

// Builds run only in the sandbox, so they are Linux's on every system: a server on
// macOS must list the versions that its workers in a container can get.
const (
	buildOS  = "linux"
	platform = buildOS + "_" + runtime.GOARCH
)

// processor holds the names that conda and ELF have for this machine's processor. It is empty for a
// processor that Reprodesk is not released for.
var processor = map[string]struct {
	condaPlatform string
	machine       elf.Machine
}{
	"amd64": {"linux-64", elf.EM_X86_64},
	"arm64": {"linux-aarch64", elf.EM_AARCH64},
}[runtime.GOARCH]

// runsHere reports whether a file is a program that this machine's sandbox could start.
func runsHere(binary string) bool {
	f, err := elf.Open(binary)
	if err != nil {
		return false
	}
	defer f.Close()
	return processor.machine == elf.EM_NONE || f.Machine == processor.machine
}
