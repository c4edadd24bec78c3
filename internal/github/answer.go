package github

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// The answers that callers act on.
var (
	// ErrNotFound is also GitHub's answer for what the credentials may not see.
	ErrNotFound = errors.New("GitHub does not have it, or does not show it to these credentials")
	ErrDeleted  = errors.New("it was deleted on GitHub")
	// ErrNoAccess says that the credentials are wrong, or do not reach the repository.
	ErrNoAccess = errors.New("GitHub refused the credentials")
	// ErrRefused is any other answer that a second try would not change.
	ErrRefused = errors.New("GitHub refused")

	errUnprocessable = fmt.Errorf("%w the request", ErrRefused)
	errIssuesOff     = fmt.Errorf("the repository has its issues turned off, so %w", ErrNotFound)
	errFailed        = errors.New("GitHub failed")
	errTooLarge      = errors.New("it is too large")
)

// An answer is a response that has been read whole.
type answer struct {
	status int
	header http.Header
	body   []byte
}

func (a answer) decode(into any) error {
	if err := json.Unmarshal(a.body, into); err != nil {
		return fmt.Errorf("the answer is not GitHub's JSON, so check the GitHub URL: %w", err)
	}
	return nil
}

var nextLink = regexp.MustCompile(`<([^>]+)>;\s*rel="next"`)

func (a answer) next() string {
	if m := nextLink.FindStringSubmatch(strings.Join(a.header.Values("Link"), ",")); m != nil {
		return m[1]
	}
	return ""
}

// date is GitHub's own clock, which its times are compared with.
func (a answer) date() time.Time {
	if date, err := http.ParseTime(a.header.Get("Date")); err == nil {
		return date
	}
	return time.Now()
}

func (a answer) message() string {
	var body struct{ Message string }
	if json.Unmarshal(a.body, &body) != nil || body.Message == "" {
		return http.StatusText(a.status)
	}
	return fmt.Sprintf("%.300q", body.Message)
}

func (a answer) err() error {
	switch a.status {
	case http.StatusOK, http.StatusCreated, http.StatusNoContent:
		return nil
	case http.StatusNotFound:
		return ErrNotFound
	case http.StatusGone:
		if strings.Contains(a.message(), "disabled") {
			return errIssuesOff
		}
		return ErrDeleted
	case http.StatusUnprocessableEntity:
		return fmt.Errorf("%w: %s", errUnprocessable, a.message())
	case http.StatusUnauthorized:
		return fmt.Errorf("%w with %s: check the token or the App's key", ErrNoAccess, a.message())
	}
	if a.status >= http.StatusInternalServerError || a.limit(0) > 0 {
		return fmt.Errorf("%w with %d %s", errFailed, a.status, a.message())
	}
	return fmt.Errorf("%w with %d %s: check what the token or the App may do", ErrRefused, a.status, a.message())
}

// IsOutOfReach reports whether err says that the credentials may not see what was asked for, or that it is not there.
func IsOutOfReach(err error) bool {
	return errors.Is(err, ErrNotFound) || errors.Is(err, ErrNoAccess) || errors.Is(err, ErrRefused) || errors.Is(err, errElsewhere)
}
