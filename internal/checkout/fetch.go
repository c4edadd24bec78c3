package checkout

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Remote is a repository on a server.
type Remote struct {
	URL string
	// Authorization is the value of that HTTP header, or empty.
	Authorization string
}

// Mirror makes the folder a bare copy of a remote's branches and tags, and of the further refs. What
// the repository in the folder reference has is not downloaded. reference may be empty.
func (r Repository) Mirror(ctx context.Context, from Remote, reference string, refs ...string) error {
	if _, err := r.git(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	if reference != "" {
		objects, err := Repository{Dir: reference}.git(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
		if err == nil {
			err = os.WriteFile(filepath.Join(r.Dir, "objects", "info", "alternates"), objects, 0o600)
		}
		if err != nil {
			return err
		}
	}
	args := []string{"fetch", "--quiet", "--prune", "--no-auto-gc", "--no-recurse-submodules", "--", from.URL}
	for _, ref := range append([]string{"refs/heads/*", "refs/tags/*"}, refs...) {
		args = append(args, "+"+ref+":"+ref)
	}
	// The credentials go in variables, which other users cannot list, and follow no redirect.
	settings := "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=http.followRedirects GIT_CONFIG_VALUE_0=false"
	cmd := r.command(ctx, args...)
	if cmd.Env = append(cmd.Env, strings.Fields(settings)...); from.Authorization != "" {
		cmd.Env = append(cmd.Env,
			"GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_1=http.extraHeader", "GIT_CONFIG_VALUE_1=Authorization: "+from.Authorization)
	}
	_, err := r.output(ctx, "fetch", cmd)
	return err
}
