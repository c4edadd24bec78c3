package work

import (
	"context"

	"github.com/reprodesk/reprodesk/internal/store"
)

// useGitHub gives the job on an issue from GitHub its repository's documentation
// and default version floor. A saved thread causes no fetch.
func (j *job) useGitHub(ctx context.Context, issue store.Issue, repository store.Repository) {
	if issue.GithubID == nil {
		return
	}
	if j.Examples != nil {
		j.options.Examples = j.Examples(repository.Name)
	}
	// With no list there is no floor, and the job itself says what is wrong.
	builds, _ := j.Toolchain.Versions(ctx, repository.Engine, j.bug.Provider)
	j.options.Versions.Floor = repository.Floor(builds)
}
