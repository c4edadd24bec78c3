package github

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/thread"
)

// The caps on what a thread's links may bring in.
const (
	maxLinks    = 5
	maxDownload = 4 << 20
	maxFiles    = 20
	// maxLinked is for the text of one link, and equals the cap on an issue's body.
	maxLinked = 256 << 10
	maxPanic  = 32 << 10
)

// ErrUnusable marks a link that a second try would not help.
var ErrUnusable = errors.New("left out")

var lasting = []error{ErrNotFound, ErrDeleted, ErrRefused, errElsewhere, errTooLarge, zip.ErrFormat}

var (
	anyLink        = regexp.MustCompile(`https?://[^\s<>()\[\]"'` + "`]{1,500}")
	gistPath       = regexp.MustCompile(`^/(?:[\w-]+/)?([0-9a-f]{20,40})(?:/|$)`)
	attachmentPath = regexp.MustCompile(`(?i)^/(?:user-attachments|\w[\w-]*/[\w-][\w.-]*)/files/\d+/[^/]+\.(?:txt|log|tf|tfvars|hcl|md|json|zip)$`)
)

// Links returns the first few links in a thread that lead to a Gist or to an
// attached file on the configured GitHub.
func (c *Client) Links(t thread.Thread) []string {
	var links []string
	for _, post := range t.Posts {
		for _, link := range anyLink.FindAllString(post.Text, -1) {
			link = strings.TrimRight(link, ".,;:!?*")
			u, err := url.Parse(link)
			if err == nil && (c.gistID(u) != "" || c.isAttachment(u)) && len(links) < maxLinks && !slices.Contains(links, link) {
				links = append(links, link)
			}
		}
	}
	return links
}

func (c *Client) gistID(u *url.URL) string {
	rest, inPath := strings.CutPrefix(u.Path, "/gist/")
	switch host := strings.ToLower(u.Host); {
	case host == "gist."+c.web.Host, !c.IsEnterprise() && host == "gist.githubusercontent.com":
		rest = u.Path
	case host == c.web.Host && inPath:
		rest = "/" + rest
	default:
		return ""
	}
	if m := gistPath.FindStringSubmatch(rest); m != nil {
		return m[1]
	}
	return ""
}

func (c *Client) isAttachment(u *url.URL) bool {
	return u.Scheme == c.web.Scheme && strings.EqualFold(u.Host, c.web.Host) && attachmentPath.MatchString(u.Path)
}

// isOwn reports whether an attachment may be redirected to u.
func (c *Client) isOwn(u *url.URL) bool {
	host := strings.ToLower(u.Host)
	return u.Scheme == c.web.Scheme &&
		(host == c.web.Host || host == "media."+c.web.Host || !c.IsEnterprise() && strings.HasSuffix(host, ".githubusercontent.com"))
}

type linkedFile struct {
	name    string
	content []byte
}

// Linked returns the files behind one of Links as Markdown, each in a fence.
func (c *Client) Linked(ctx context.Context, link string) (string, error) {
	var files []linkedFile
	u, err := url.Parse(link)
	switch {
	case err == nil && c.gistID(u) != "":
		files, err = c.gist(ctx, c.gistID(u))
	case err == nil && c.isAttachment(u):
		files, err = c.attachment(ctx, u)
	default:
		err = errElsewhere
	}
	text := render(files)
	switch {
	case slices.ContainsFunc(lasting, func(cause error) bool { return errors.Is(err, cause) }):
		return "", fmt.Errorf("%s is %w: %w", link, ErrUnusable, err)
	case err != nil:
		return "", fmt.Errorf("fetching %s: %w", link, err)
	case text == "":
		return "", fmt.Errorf("%s is %w: it holds no text of at most %d KiB", link, ErrUnusable, maxLinked>>10)
	}
	return text, nil
}

func (c *Client) gist(ctx context.Context, id string) ([]linkedFile, error) {
	var gist struct {
		Files map[string]struct{ Content string }
	}
	if _, err := c.getJSON(ctx, "", "gists/"+id, &gist); err != nil {
		return nil, err
	}
	var files []linkedFile
	for _, name := range slices.Sorted(maps.Keys(gist.Files)) {
		files = append(files, linkedFile{name, []byte(gist.Files[name].Content)})
	}
	return files, nil
}

// attachment sends no credentials: GitHub takes none but a browser's session here.
func (c *Client) attachment(ctx context.Context, u *url.URL) ([]linkedFile, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, c.URL()+u.EscapedPath(), nil)
	if err != nil {
		return nil, err
	}
	got, err := exchange(&http.Client{Timeout: requestTimeout, CheckRedirect: redirectsTo(c.isOwn)}, r, maxDownload)
	switch {
	case err != nil:
		return nil, err
	case got.err() != nil:
		return nil, got.err()
	case strings.HasPrefix(got.header.Get("Content-Type"), "text/html"): // the sign-in page
		return nil, ErrNotFound
	case strings.EqualFold(path.Ext(u.Path), ".zip"):
		return unzip(got.body)
	}
	return []linkedFile{{path.Base(u.Path), got.body}}, nil
}

// unzip takes only configuration: an archive of a folder also holds its state.
func unzip(data []byte) ([]linkedFile, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, zip.ErrFormat
	}
	var files []linkedFile
	for _, entry := range archive.File {
		if path.Ext(entry.Name) != ".tf" || strings.Contains("/"+entry.Name, "/.") || len(files) == maxFiles {
			continue
		}
		file, err := entry.Open()
		if err != nil {
			return nil, zip.ErrFormat
		}
		content, err := io.ReadAll(io.LimitReader(file, maxLinked+1))
		if errors.Join(err, file.Close()) != nil {
			return nil, zip.ErrFormat
		}
		files = append(files, linkedFile{entry.Name, content})
	}
	return files, nil
}

var (
	configName = regexp.MustCompile(`(?i)\.(?:tf|hcl|tfvars)(?:\.txt)?$`)
	oddInName  = regexp.MustCompile(`[^\w./-]+`)
)

func render(files []linkedFile) string {
	var parts []string
	room := maxLinked
	for _, file := range files[:min(len(files), maxFiles)] {
		text, err := thread.Decode(file.content)
		text = strings.TrimSpace(thread.Clean(text))
		// Of a long log only a panic is worth keeping.
		if at := strings.Index(text, "panic: "); len(text) > room && at >= 0 {
			text = strings.ToValidUTF8(text[at:min(at+maxPanic, len(text))], "")
		}
		if err != nil || text == "" || len(text) > room {
			continue
		}
		room -= len(text)
		language := ""
		if configName.MatchString(file.name) {
			language = "hcl"
		}
		parts = append(parts, fmt.Sprintf("### Linked file %.100s\n\n%s", oddInName.ReplaceAllString(file.name, "-"), thread.Fenced(text, language)))
	}
	return strings.Join(parts, "\n\n")
}
