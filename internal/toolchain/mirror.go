package toolchain

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/reprodesk/reprodesk/internal/version"
)

// mirror is a local folder, laid out as `tofu providers mirror` writes it or more
// simply. It is read anew each time, so that a file counts as soon as it is there.
type mirror struct{ dir string }

func (m mirror) name() string { return Mirror }

func (m mirror) origin(product) string { return m.dir }

func (m mirror) local(product) bool { return true }

func (m mirror) list(_ context.Context, p product) ([]release, error) {
	top, err := os.ReadDir(m.dir)
	if err != nil {
		return nil, err
	}
	folders := []string{m.dir, filepath.Join(m.dir, p.name())}
	if p.provider != "" {
		// A zip in the top folder has no namespace, and could be anybody's.
		folders = []string{descend(m.dir, p.provider)}
		for _, host := range top {
			if strings.Contains(host.Name(), ".") {
				folders = append(folders, descend(filepath.Join(m.dir, host.Name()), p.provider))
			}
		}
	}
	var releases []release
	for _, folder := range folders {
		for _, e := range entries(folder) {
			if r, ok := mirrored(p, filepath.Join(folder, e.Name())); ok {
				releases = append(releases, r)
			}
		}
	}
	return releases, nil
}

// mirrored reads an entry of a product's folder: a release's zip, or a folder
// named for the version with the binary in it or in its platform's folder.
func mirrored(p product, path string) (release, bool) {
	prefix := string(p.engine) + "_"
	if p.provider != "" {
		prefix = "terraform-provider-" + p.providerType() + "_"
	}
	name := filepath.Base(path)
	if rest, ok := strings.CutPrefix(name, prefix); ok {
		rest, ok = strings.CutSuffix(rest, "_"+platform+".zip")
		v, err := version.Parse(rest)
		return release{Version: v, Location: path}, ok && err == nil
	}
	v, err := version.Parse(name)
	if err != nil {
		return release{}, false
	}
	binary := cmp.Or(binaryIn(p, filepath.Join(path, platform)), binaryIn(p, path))
	return release{Version: v, Location: binary}, binary != ""
}

func binaryIn(p product, folder string) string {
	for _, e := range entries(folder) {
		if !e.IsDir() && p.isBinary(e.Name()) {
			return filepath.Join(folder, e.Name())
		}
	}
	return ""
}

// descend follows a provider's name below dir. Namespaces such as "Azure" are
// written in either case.
func descend(dir, provider string) string {
	for part := range strings.SplitSeq(provider, "/") {
		for _, e := range entries(dir) {
			if strings.EqualFold(e.Name(), part) {
				part = e.Name()
			}
		}
		dir = filepath.Join(dir, part)
	}
	return dir
}

// entries lists a folder that need not exist.
func entries(folder string) []fs.DirEntry {
	list, _ := os.ReadDir(folder)
	return list
}

func (m mirror) fetch(_ context.Context, p product, r release, dir string) (string, error) {
	return unpack(p, r.Location, dir)
}
