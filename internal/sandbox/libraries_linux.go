package sandbox

import (
	"debug/elf"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Inside, all libraries lie in one folder.
const (
	libraryFolder = "/lib"
	libraryPath   = "LD_LIBRARY_PATH=" + libraryFolder
)

var systemLibraryFolders = []string{
	"/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/lib64", "/usr/lib64", "/lib", "/usr/lib",
}

// linkage is what an ELF file asks of the loader.
type linkage struct {
	machine elf.Machine
	shared  bool
	loader  string
	needed  []string
	folders []string
}

func readLinkage(file string) (linkage, error) {
	f, err := elf.Open(file)
	if err != nil {
		return linkage{}, fmt.Errorf("%s is no Linux program: %w", file, err)
	}
	defer f.Close()
	l := linkage{machine: f.Machine, shared: f.Type == elf.ET_DYN}
	for _, segment := range f.Progs {
		if segment.Type == elf.PT_INTERP {
			name, err := io.ReadAll(io.LimitReader(segment.Open(), 4096))
			if err != nil {
				return l, fmt.Errorf("reading %s: %w", file, err)
			}
			l.loader = strings.TrimRight(string(name), "\x00")
		}
	}
	if l.needed, err = f.ImportedLibraries(); err != nil {
		return l, fmt.Errorf("reading %s: %w", file, err)
	}
	for _, tag := range []elf.DynTag{elf.DT_RPATH, elf.DT_RUNPATH} {
		lists, _ := f.DynString(tag) // The same table was just read without fault.
		for _, list := range lists {
			l.folders = append(l.folders, filepath.SplitList(strings.ReplaceAll(list, "$ORIGIN", filepath.Dir(file)))...)
		}
	}
	return l, nil
}

// addLibraries adds the loader and libraries that a program links to mounts.
// It reads the file where ldd would run it. A program chooses these names, so
// nothing is added that is not itself a shared library.
func addLibraries(mounts map[string]string, program string) error {
	l, err := readLinkage(program)
	if err != nil || l.loader == "" {
		return err
	}
	loader, err := filepath.EvalSymlinks(l.loader)
	if err != nil || !path.IsAbs(l.loader) || !strings.HasPrefix(path.Base(l.loader), "ld") || !isLibrary(loader, l.machine) {
		return fmt.Errorf("%s needs the loader %s, which this machine lacks: use a static build", program, l.loader)
	}
	mounts[path.Clean(l.loader)] = loader
	return addNeeded(mounts, program, l, append([]string{filepath.Dir(loader)}, systemLibraryFolders...))
}

func addNeeded(mounts map[string]string, file string, l linkage, system []string) error {
	folders := slices.Concat(l.folders, system)
	for _, name := range l.needed {
		inside := path.Join(libraryFolder, path.Base(name))
		if mounts[inside] != "" {
			continue
		}
		i := slices.IndexFunc(folders, func(folder string) bool {
			return isLibrary(filepath.Join(folder, path.Base(name)), l.machine)
		})
		if i < 0 || !strings.Contains(name, ".so") {
			return fmt.Errorf("%s needs the library %s, which this machine lacks: install it, or use a static build", file, name)
		}
		library := filepath.Join(folders[i], path.Base(name))
		mounts[inside] = library
		next, err := readLinkage(library)
		if err == nil {
			err = addNeeded(mounts, library, next, system)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isLibrary(file string, machine elf.Machine) bool {
	l, err := readLinkage(file)
	return err == nil && l.shared && l.machine == machine
}
