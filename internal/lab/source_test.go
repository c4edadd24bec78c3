package lab

import (
	"context"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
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
