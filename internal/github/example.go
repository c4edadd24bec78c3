package github

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/reprodesk/reprodesk/internal/thread"
)

// docPaths are where providers keep a resource's page, by its type without the prefix.
var docPaths = []string{"website/docs/r/%s.html.markdown", "docs/resources/%s.md", "website/docs/r/%s.html.md"}

var (
	resourceType = regexp.MustCompile(`^[a-z0-9]+_([a-z0-9_]{1,150})$`)
	codeBlock    = regexp.MustCompile("(?ms)^```[a-z]*[ \t]*\n(.*?)^```")
)

// Examples returns a function for lab.Options.Examples: it gives the first
// example in a resource's documentation that declares it, or "". An example is a
// help and never a need, so a failure gives "" too.
func (c *Client) Examples(repository string) func(ctx context.Context, resource string) string {
	return func(ctx context.Context, resource string) string {
		m := resourceType.FindStringSubmatch(resource)
		if m == nil {
			return ""
		}
		for _, path := range docPaths {
			page, err := c.Read(ctx, repository, fmt.Sprintf(path, m[1]))
			if errors.Is(err, ErrNotFound) {
				continue
			}
			for _, block := range codeBlock.FindAllStringSubmatch(thread.Clean(page), -1) {
				if strings.Contains(block[1], `resource "`+resource+`"`) {
					return block[1]
				}
			}
			break
		}
		return ""
	}
}
