package lab

import (
	"context"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprodesk/reprodesk/internal/report"
)

func TestAnExampleIsReadFromTheRepositorysFiles(t *testing.T) {
	const example = "resource \"random_id\" \"a\" {\n}\n"
	var asked []string
	source := remote(func(_ context.Context, path string) (string, error) {
		if asked = append(asked, path); path != "docs/resources/id.md" {
			return "", fs.ErrNotExist
		}
		return "```shell\r\nterraform import\r\n```\r\n\r\n```terraform\n" + example + "```\n", nil
	})
	assert.Empty(t, source.Page(t.Context(), "x_../../id", ""))
	assert.Empty(t, asked)
	assert.Equal(t, []string{example}, Examples(source.Page(t.Context(), "random_id", ""), "random_id"))
	assert.Empty(t, source.Page(t.Context(), "random_pet", ""))
}

func TestAJobReadsAPageOnce(t *testing.T) {
	reads := 0
	opts := Options{Files: func(context.Context, string) (string, error) {
		reads++
		return "a page", nil
	}}
	b := NewBench(filesOnly{files: opts.Files}, report.Report{}, opts)
	for range 2 {
		assert.Equal(t, "a page", b.Page(t.Context(), "hashicorp/random", "random_id", "3.5.0"))
	}
	assert.Equal(t, 1, reads)
}

type filesOnly struct {
	Lab
	files remote
}

func (l filesOnly) Source(string) Source { return l.files }
