package github

import (
	"archive/zip"
	"bytes"
	"cmp"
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

	"github.com/reprodesk/reprodesk/internal/redact"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// The caps on what a thread's links may bring in.
const (
	maxLinks = 5
	// maxDownload is above the 25 MB that GitHub allows an attachment.
	maxDownload = 32 << 20
	maxFiles    = 20
	// maxLinked is for the text of one link, and equals the cap on an issue's body.
	maxLinked = 256 << 10
	// maxExcerpt is how much of a longer log is kept.
	maxExcerpt = 32 << 10
)

// ErrUnusable marks a link that a second try would not help.
var ErrUnusable = errors.New("left out")

var lasting = []error{ErrNoAccess, ErrNotFound, ErrDeleted, ErrRefused, errElsewhere, errTooLarge, zip.ErrFormat}

var (
	anyLink        = regexp.MustCompile(`https?://[^\s<>()\[\]"'` + "`]{1,500}")
	gistPath       = regexp.MustCompile(`^/(?:[\w-]+/)?([0-9a-f]{20,40})(?:/|$)`)
	attachmentPath = regexp.MustCompile(`(?i)^/(?:user-attachments|\w[\w-]*/[\w-][\w.-]*)/files/\d+/` +
		`[^/]+\.(?:txt|log|tf|tfvars|hcl|md|json|zip)$`)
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
		(host == c.web.Host || strings.HasSuffix(host, "."+c.web.Host) || !c.IsEnterprise() && strings.HasSuffix(host, ".githubusercontent.com"))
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

// gist downloads a gist's archive. Unlike the API, that cuts no file, and counts against no hourly limit.
// An installation's token does not reach gists, so for an App the API would allow 60 an hour.
func (c *Client) gist(ctx context.Context, id string) ([]linkedFile, error) {
	address := "https://codeload.github.com/gist/" + id + "/zip/HEAD"
	if c.IsEnterprise() {
		address = c.URL() + "/gist/" + id + "/archive/HEAD.zip"
	}
	archive, err := c.download(ctx, address)
	if IsOutOfReach(err) && c.IsEnterprise() {
		return c.gistByAPI(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	files, err := unzip(archive, func(string) bool { return true })
	for i := range files {
		files[i].name = path.Base(files[i].name)
	}
	return files, err
}

// gistByAPI is for GitHub Enterprise in private mode, where only the API takes a token. It leaves out a file that the API has cut.
func (c *Client) gistByAPI(ctx context.Context, id string) (files []linkedFile, err error) {
	var gist struct {
		Files map[string]struct {
			Content   string
			Truncated bool
		}
	}
	_, err = c.getJSON(ctx, "", "gists/"+id, &gist)
	for _, name := range slices.Sorted(maps.Keys(gist.Files)) {
		if !gist.Files[name].Truncated {
			files = append(files, linkedFile{name, []byte(gist.Files[name].Content)})
		}
	}
	return files, err
}

func (c *Client) attachment(ctx context.Context, u *url.URL) ([]linkedFile, error) {
	content, err := c.download(ctx, c.URL()+u.EscapedPath())
	if err != nil || !strings.EqualFold(path.Ext(u.Path), ".zip") {
		return []linkedFile{{path.Base(u.Path), content}}, err
	}
	// An archive of a folder also holds its state, which is no part of a report.
	return unzip(content, func(name string) bool { return path.Ext(name) == ".tf" || path.Ext(name) == ".log" })
}

// download sends no credentials, since GitHub takes none but a browser's session outside its API.
func (c *Client) download(ctx context.Context, address string) ([]byte, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	got, err := exchange(&http.Client{Timeout: requestTimeout, CheckRedirect: redirectsTo(c.isOwn)}, r, maxDownload)
	if err == nil && got.status == http.StatusOK && strings.HasPrefix(got.header.Get("Content-Type"), "text/html") {
		return nil, ErrNotFound // This is the sign-in page.
	}
	return got.body, cmp.Or(err, got.err())
}

// unzip returns the wanted files, up to maxDownload bytes in all.
func unzip(data []byte, wanted func(name string) bool) ([]linkedFile, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, zip.ErrFormat
	}
	var files []linkedFile
	room := uint64(maxDownload)
	for _, entry := range archive.File {
		if !wanted(entry.Name) || strings.Contains("/"+entry.Name, "/.") || len(files) == maxFiles || entry.UncompressedSize64 > room {
			continue
		}
		room -= entry.UncompressedSize64
		file, err := entry.Open()
		if err != nil {
			return nil, zip.ErrFormat
		}
		content, err := io.ReadAll(file) // The reader refuses more than the entry's stated size.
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
		if len(text) > room && !configName.MatchString(file.name) {
			text = excerpt(text)
		}
		if err != nil || text == "" || len(text) > room {
			continue
		}
		room -= len(text)
		language := ""
		if configName.MatchString(file.name) {
			language = "hcl"
		}
		parts = append(parts,
			fmt.Sprintf("### Linked file %.100s\n\n%s", oddInName.ReplaceAllString(file.name, "-"), thread.Fenced(redact.Text(text), language)))
	}
	return strings.Join(parts, "\n\n")
}

// excerpt returns the part of a long log that tells of the failure: from its first panic on, or else its end.
func excerpt(log string) string {
	if at := strings.Index(log, "panic: "); at >= 0 {
		return strings.ToValidUTF8(log[at:min(at+maxExcerpt, len(log))], "")
	}
	_, wholeLines, _ := strings.Cut(log[max(len(log)-maxExcerpt, 0):], "\n")
	return wholeLines
}
