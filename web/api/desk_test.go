package api_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	usecases "github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/githubsync"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/jobs"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/web"
	"github.com/reprodesk/reprodesk/web/api"
	"github.com/reprodesk/reprodesk/web/auth"
)

// report has the error of hashicorp/random 3.5.0, and a password that is too short to show it.
const report = "provider: 3.5.0\n\n```hcl\nresource \"random_password\" \"db\" {\n  length = 16\n}\n```\n\n" +
	"```\nError: Hash Generation Error\n\nWhile attempting to generate a hash from the password an error occurred.\n\n" +
	"Verify that the state contains a populated 'result' field, using 'terraform\nstate show', and retry the operation\n\n" +
	"Original Error: bcrypt: password length exceeds 72 bytes\n```\n"

var unlimited = api.Rates{Anonymous: 1e6, Token: 1e6, Writes: 1e6}

// desk is a whole site, as one caller uses it.
type desk struct {
	t           *testing.T
	store       *store.Store
	site, token string
}

func openDesk(t *testing.T, rates api.Rates, with ...func(*web.Config)) desk {
	t.Helper()
	t.Parallel()
	s := storetest.New(t)
	syncer := &githubsync.Syncer{Store: s, GitHub: githubtest.New(t).Client(t)}
	cfg := web.Config{Desk: usecases.New(syncer, listedBuilds{"3.5.0", "3.5.1"}), Sessions: auth.Sessions{Open: true}, Rates: rates}
	for _, change := range with {
		change(&cfg)
	}
	server := httptest.NewServer(web.New(cfg))
	t.Cleanup(server.Close)
	return desk{t: t, store: s, site: server.URL}
}

// as returns the desk for a caller with a new token.
func (d desk) as(name string, scopes ...string) desk {
	var err error
	_, d.token, err = access.In(d.store).Create(d.t.Context(), access.Grant{Name: name, Scopes: scopes, Days: 1})
	require.NoError(d.t, err)
	return d
}

// withWorkers runs jobs on two real builds: 3.5.0 has the bug of the report, and 3.5.1 has not.
func (d desk) withWorkers() desk {
	t := d.t
	runnertest.Runner(t) // fetches bubblewrap where the machine has none
	cfg, err := toolchain.ConfigFromEnv()
	require.NoError(t, err)
	cfg.Sources, cfg.Mirror = []string{toolchain.Mirror}, t.TempDir()
	serve := func(build *toolchain.Lease, err error) {
		require.NoError(t, err)
		t.Cleanup(build.Release)
		dir := filepath.Join(cfg.Mirror, build.Name, build.Version)
		require.NoError(t, os.MkdirAll(dir, 0o755))
		require.NoError(t, os.Symlink(build.Path, filepath.Join(dir, strings.Replace(build.Name, "hashicorp/", "terraform-provider-", 1))))
	}
	serve(runnertest.Toolchain(t).Engine(t.Context(), record.Tofu))
	for _, release := range []string{"3.5.0", "3.5.1"} {
		serve(runnertest.Toolchain(t).Provider(t.Context(), record.Tofu, "hashicorp/random", release))
	}
	tc, err := toolchain.New(cfg)
	require.NoError(t, err)
	r, err := runner.New(t.Context(), tc)
	require.NoError(t, err)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() {
		ended <- jobs.Run(ctx, jobs.Config{Tracker: &work.Worker{Store: d.store, Toolchain: tc, Reproducer: reproduce.New(r)}})
	}()
	t.Cleanup(func() {
		stop()
		require.NoError(t, <-ended)
	})
	return d
}

// put stores the report as an issue of a repository, and returns its id.
func (d desk) put(repository string, number int, title string) int64 {
	stored, err := ingest.Import(d.t.Context(), d.store, thread.Thread{
		Repository: repository, Number: number, Title: title,
		Private: strings.Contains(repository, "secret"), Posts: []thread.Post{{Text: report}},
	}, ingest.Options{Hold: true, Fetched: true})
	require.NoError(d.t, err)
	return stored.IssueID
}

func (d desk) sql(statement string) {
	_, err := d.store.Pool.Exec(d.t.Context(), statement)
	require.NoError(d.t, err)
}

type answer struct {
	status int
	header http.Header
	body   string
}

// at reads the answer by a gjson path.
func (a answer) at(path string) string { return gjson.Get(a.body, path).String() }

// do takes a path below the API, or with two slashes one of the site's; a body as
// text or as something to marshal; and headers as pairs of name and value.
func (d desk) do(method, path string, body any, headers ...string) answer {
	d.t.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		plain, err := json.Marshal(body)
		require.NoError(d.t, err)
		text = string(plain)
	}
	if !strings.HasPrefix(path, "//") {
		path = "/" + api.Prefix + path
	}
	request, err := http.NewRequestWithContext(d.t.Context(), method, d.site+path[1:], strings.NewReader(text))
	require.NoError(d.t, err)
	if request.Header.Set("Content-Type", "application/json"); d.token != "" {
		request.Header.Set("Authorization", "Bearer "+d.token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(d.t, err)
	defer response.Body.Close()
	read, err := io.ReadAll(response.Body)
	require.NoError(d.t, err)
	return answer{response.StatusCode, response.Header, string(read)}
}

// want is do for an answer whose status is known.
func (d desk) want(status int, method, path string, body any, headers ...string) answer {
	d.t.Helper()
	a := d.do(method, path, body, headers...)
	require.Equal(d.t, status, a.status, "%s %s: %.2000s", method, path, a.body)
	if status >= 400 && !strings.HasPrefix(path, "//") {
		require.Equal(d.t, "application/problem+json", a.header.Get("Content-Type"), path)
		require.NotEmpty(d.t, a.at("detail"))
	}
	return a
}

func (d desk) get(path string) answer {
	d.t.Helper()
	return d.want(http.StatusOK, http.MethodGet, path, nil)
}

// submit sends one of the pages' forms.
func (d desk) submit(path, form string) answer {
	return d.do(http.MethodPost, path, "csrf=x&"+form, "Content-Type", "application/x-www-form-urlencoded", "Cookie", "reprodesk_csrf=x")
}

type object = map[string]any

func applying(config string) object {
	return object{"steps": []object{{"action": "apply", "files": object{"main.tf": config}}}}
}
