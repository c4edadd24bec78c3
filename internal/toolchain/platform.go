package toolchain

import (
	"debug/elf"
	"runtime"
)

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
