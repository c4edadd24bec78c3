package web_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	usecases "github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/web"
	"github.com/reprodesk/reprodesk/web/auth"
)

// visitor uses the desk as a browser with scripts off does.
type visitor struct {
	t      *testing.T
	store  *store.Store
	base   string
	client *http.Client
}

type response struct {
	*http.Response
	body string
}

func visit(t *testing.T, s *store.Store) *visitor {
	t.Helper()
	syncer := &githubsync.Syncer{Store: s, GitHub: githubtest.New(t).Client(t)}
	server := httptest.NewServer(web.New(web.Config{Desk: usecases.New(syncer, nil), Hosts: []string{"desk.test"}}))
	t.Cleanup(server.Close)
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	return &visitor{t, s, server.URL, &http.Client{Jar: jar}}
}

func (v *visitor) signIn(name string) *visitor {
	v.t.Helper()
	link, err := auth.NewLink(v.t.Context(), access.In(v.store))
	require.NoError(v.t, err)
	require.Contains(v.t, v.submit(v.get(link), auth.SignInPath, "name", name).text(), "Sign out")
	return v
}

// do takes headers as pairs of name and value.
func (v *visitor) do(method, path string, body io.Reader, headers ...string) response {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.base+path, body)
	require.NoError(v.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	answer, err := v.client.Do(request)
	require.NoError(v.t, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	require.NoError(v.t, err)
	return response{answer, string(text)}
}

func (v *visitor) get(path string) response { return v.do(http.MethodGet, path, nil) }

func (v *visitor) post(path string, form url.Values, headers ...string) response {
	return v.do(http.MethodPost, path, strings.NewReader(form.Encode()),
		append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

// submit sends the page's form for that action, with these pairs of name and value filled in.
func (v *visitor) submit(page response, action string, pairs ...string) response {
	v.t.Helper()
	form := page.form(v.t, action)
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], strings.ReplaceAll(pairs[i+1], "\n", "\r\n"))
	}
	return v.post(action, form)
}

func (v *visitor) upload(page response, action, field string, content []byte) response {
	v.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	require.NoError(v.t, form.WriteField(auth.CSRFField, page.form(v.t, action).Get(auth.CSRFField)))
	file, err := form.CreateFormFile(field, "upload")
	require.NoError(v.t, err)
	_, _ = file.Write(content)
	require.NoError(v.t, form.Close())
	return v.do(http.MethodPost, action, &body, "Content-Type", form.FormDataContentType())
}

func (r response) root() *html.Node {
	root, _ := html.Parse(strings.NewReader(r.body))
	return root
}

// text is what the page shows, with its white space folded.
func (r response) text() string { return strings.Join(strings.Fields(textOf(r.root())), " ") }

func textOf(node *html.Node) string {
	var text strings.Builder
	for n := range node.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}

func attribute(node *html.Node, name string) (string, bool) {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

// form returns the values that the page's first form for that action holds.
func (r response) form(t *testing.T, action string) url.Values {
	t.Helper()
	for node := range r.root().Descendants() {
		if to, _ := attribute(node, "action"); to != action {
			continue
		}
		values := url.Values{}
		for field := range node.Descendants() {
			name, named := attribute(field, "name")
			value, _ := attribute(field, "value")
			if _, selected := attribute(field, "selected"); selected {
				name, named = attribute(field.Parent, "name")
			} else if field.Data == "textarea" {
				value = strings.ReplaceAll(textOf(field), "\n", "\r\n")
			}
			if kind, _ := attribute(field, "type"); kind == "checkbox" {
				_, named = attribute(field, "checked")
			}
			if named && field.Data != "button" {
				values.Set(name, value)
			}
		}
		return values
	}
	require.FailNow(t, "the page has no form for "+action, r.text())
	return nil
}
