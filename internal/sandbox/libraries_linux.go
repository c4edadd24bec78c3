package sandbox

import (
	"debug/elf"
	"fmt"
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
