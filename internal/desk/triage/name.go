package triage

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/store"
)

// Name is "#12", or "report 3" for a saved thread with no number.
func (s Subject) Name() string {
	if s.Issue.Number > 0 {
		return fmt.Sprint("#", s.Issue.Number)
	}
	return fmt.Sprint("report ", s.Issue.ID)
}

var reference = regexp.MustCompile(`(?i)^(?:(?:https?://[^/]+/)?([\w.-]+/[\w.-]+)(?:/issues/|#)|(report ?|(?:https?://[^/]+)?/issues/)|#?)(\d{1,9})(?:[/?#].*)?$`)

// Resolve returns the id of the issue that somebody names while looking at another:
// "#12" or "12" in the same repository, "owner/name#12", "report 3", or a URL of
// GitHub's or of this desk's.
func (s Subject) Resolve(ctx context.Context, text string) (int64, error) {
	m := reference.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return 0, Refuse("%.60q names no issue. Write #12, report 3, or its URL.", text)
	}
	number, _ := strconv.ParseInt(m[3], 10, 32)
	repository := m[1]
	if repository == "" && m[2] == "" {
		repository = s.Repository.Name
	}
	if repository == "" {
		return number, nil
	}
	id, err := s.store.FindIssueByName(ctx, store.FindIssueByNameParams{Repository: repository, Number: int32(number)})
	if errors.Is(err, store.ErrNotFound) {
		return 0, nil // as for any id that is not there, so that a private issue cannot be told from none
	}
	return id, err
}
