package toolchain

import (
	"context"

	"github.com/reprodesk/reprodesk/internal/record"
)

// Answer is what one source said when it was asked for a provider.
type Answer struct {
	Source string
	// Asked is false for a source that is not set up, such as a mirror with no folder.
	Asked    bool
	Versions int
	Err      error
}

// Probe asks each source anew, and keeps their answers apart.
func (t *Toolchain) Probe(ctx context.Context, engine record.Engine, provider string) ([]Answer, error) {
	p, err := providerProduct(engine, provider)
	if err != nil {
		return nil, err
	}
	var answers []Answer
	for _, src := range t.sources {
		answer := Answer{Source: src.name(), Asked: src.origin(p) != ""}
		if answer.Asked {
			var releases []release
			releases, answer.Err = t.list(ctx, src, p, true)
			versions := map[string]bool{}
			for _, r := range releases {
				versions[r.Version] = true
			}
			answer.Versions = len(versions)
		}
		answers = append(answers, answer)
	}
	return answers, nil
}
