package localpg

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// minMajor is the oldest Postgres that River and the schema work on.
const minMajor = 14

// debianFolders is where Debian keeps the server's programs, off PATH.
var debianFolders = "/usr/lib/postgresql/*/bin"

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// findBinaries returns the folder of a Postgres that can open data of that major
// version, or of any recent one where major is empty.
func findBinaries(ctx context.Context, major string, install func(context.Context, string) (string, error)) (string, error) {
	debian, _ := filepath.Glob(debianFolders)
	slices.Reverse(debian)
	for _, dir := range append(filepath.SplitList(os.Getenv("PATH")), debian...) {
		if bin, ok := fitting(ctx, dir, major); ok {
			return bin, nil
		}
	}
	wanted, pkg := fmt.Sprintf("Postgres %d or later", minMajor), "postgresql"
	if major != "" {
		wanted, pkg = "Postgres "+major+", which made this data folder,", "postgresql-"+major
	}
	missing := fmt.Errorf("%s is not installed: install it (apt-get install %s), put micromamba "+
		"on PATH to have it fetched, or set DATABASE_URL", wanted, pkg)
	if install == nil {
		return "", missing
	}
	prefix, err := install(ctx, major)
	if err != nil {
		return "", fmt.Errorf("%w. Fetching it from conda-forge failed: %w", missing, err)
	}
	if bin, ok := fitting(ctx, filepath.Join(prefix, "bin"), major); ok {
		return bin, nil
	}
	return "", fmt.Errorf("%w. The one in %s does not run, or is of another version", missing, prefix)
}

func fitting(ctx context.Context, dir, major string) (bin string, ok bool) {
	postgres, err := filepath.EvalSymlinks(filepath.Join(dir, "postgres"))
	if err != nil || !filepath.IsAbs(postgres) {
		return "", false
	}
	out, _ := exec.CommandContext(ctx, postgres, "--version").Output()
	found := versionLine.FindSubmatch(out)
	if found == nil {
		return "", false
	}
	number, _ := strconv.Atoi(string(found[1]))
	return filepath.Dir(postgres), string(found[1]) == major || (major == "" && number >= minMajor)
}

// FromConda makes a Config.Install of a function that installs a conda-forge
// package and returns the path of one of its programs.
func FromConda(program func(ctx context.Context, pkg, binary string) (string, error)) func(context.Context, string) (string, error) {
	return func(ctx context.Context, major string) (string, error) {
		pkg := "postgresql"
		if major != "" {
			pkg += "=" + major
		}
		path, err := program(ctx, pkg, "postgres")
		return filepath.Dir(filepath.Dir(path)), err
	}
}
