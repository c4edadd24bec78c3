package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var packageSpec = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]*( ?[=<>!]{1,2}[0-9][0-9a-z.*]*(,[=<>!]{1,2}[0-9][0-9a-z.*]*)*)?$`)

var specInFileName = strings.NewReplacer(" ", "", "=", "-", "<", "-lt", ">", "-gt", "!", "-ne", "*", "x", ",", "")

// Program installs a conda-forge package with its dependencies, once, and returns
// the path of one of its programs. The package may have a version, as in
// "postgresql=17". Programs are never evicted and do not count against the cap.
func (t *Toolchain) Program(ctx context.Context, condaPackage, binary string) (string, error) {
	if !packageSpec.MatchString(condaPackage) {
		return "", fmt.Errorf("%q is not the name of a conda package", condaPackage)
	}
	prefix := filepath.Join(t.cache.dir, "programs", specInFileName.Replace(condaPackage))
	if err := t.installProgram(ctx, condaPackage, prefix); err != nil {
		return "", fmt.Errorf("installing %s from conda-forge: %w", condaPackage, err)
	}
	path := filepath.Join(prefix, "bin", binary)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("the package %s has no program %s: %w", condaPackage, binary, err)
	}
	return path, nil
}

// installProgram installs in place, since a prefix cannot be moved, and marks
// the prefix once it is whole.
func (t *Toolchain) installProgram(ctx context.Context, spec, prefix string) error {
	mark := filepath.Join(prefix, ".installed")
	if exists(mark) {
		return nil
	}
	if !slices.Contains(t.cfg.Sources, Conda) {
		return errors.New("REPRODESK_SOURCES leaves out conda")
	}
	dir, done, err := t.cache.stage(ctx, "program "+spec)
	if err != nil {
		return err
	}
	defer done()
	if exists(mark) {
		return nil
	}
	if err := errors.Join(makeShared(filepath.Dir(prefix)), os.RemoveAll(prefix)); err != nil {
		return err
	}
	stop := watchDownload(t.say, spec+" from conda-forge", dir, 0)
	_, err = micromamba(ctx, dir, 2, "create", "--yes", "--override-channels", "--channel", t.conda.channel, "--prefix", prefix, spec)
	stop()
	if err != nil {
		return errors.Join(err, os.RemoveAll(prefix))
	}
	return os.WriteFile(mark, nil, 0o644)
}
