package toolchain

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
)

const widget = "acme/widget"

// fixture is a toolchain on an empty cache, with all that it has said.
type fixture struct {
	*Toolchain
	said *strings.Builder
}

func open(t *testing.T, cfg Config) fixture {
	f := fixture{said: &strings.Builder{}}
	if cfg.CacheDir == "" {
		cfg.CacheDir = t.TempDir()
	}
	if cfg.Progress == nil {
		cfg.Progress = func(line string) { f.said.WriteString(line + "\n") }
	}
	var err error
	f.Toolchain, err = New(cfg)
	require.NoError(t, err)
	return f
}

func (f *fakeRegistry) config() Config {
	return Config{Sources: []string{Mirror, Registry}, Registries: map[record.Engine]string{record.Tofu: f.URL, record.Terraform: f.URL}}
}

// content returns the binary of a version of the widget provider.
func (f fixture) content(t *testing.T, v string) string {
	lease, err := f.Provider(t.Context(), record.Tofu, widget, v)
	require.NoError(t, err)
	defer lease.Release()
	data, err := os.ReadFile(lease.Path)
	require.NoError(t, err)
	require.Equal(t, digest(string(data)), lease.SHA256)
	return string(data)
}

func TestRegistryListsAndFetches(t *testing.T) {
	reg := newFakeRegistry(t)
	for _, v := range []string{"1.10.0", "2.0.0", "1.9.0", "2.0.0-beta1"} {
		reg.publish(t, v, "binary "+v)
	}
	tc := open(t, reg.config())

	versions, err := tc.Versions(t.Context(), record.Tofu, "Acme/Widget")
	require.NoError(t, err)
	require.Equal(t, []string{"1.9.0", "1.10.0", "2.0.0-beta1", "2.0.0"}, versions)
	require.False(t, tc.Has(widget, "1.9.0"))
	lease, err := tc.Provider(t.Context(), record.Tofu, widget, "v1.9")
	require.NoError(t, err)
	defer lease.Release()
	require.Equal(t, record.Build{Name: widget, Version: "1.9.0", Source: Registry, SHA256: digest("binary 1.9.0")}, lease.Build)
	require.True(t, tc.Has(widget, "1.9.0"))
	require.Contains(t, tc.said.String(), "downloading acme/widget 1.9.0 from 127.0.0.1")

	asked := reg.count("")
	again := open(t, tc.cfg)
	require.Equal(t, "binary 1.9.0", again.content(t, "1.9.0"))
	reg.publish(t, "2.1.0", "new")
	versions, err = again.Versions(t.Context(), record.Tofu, widget)
	require.NoError(t, err)
	require.Len(t, versions, 4)
	require.Equal(t, asked, reg.count(""), "a warm lookup asks nothing")
	versions, err = again.Poll(t.Context(), record.Tofu, widget)
	require.NoError(t, err)
	require.Contains(t, versions, "2.1.0")
}

func TestRegistryVerification(t *testing.T) {
	expired := func(p *published) { p.sign(t, time.Now().AddDate(-2, 0, 0), 3600) }
	forge := func(p *published) {
		p.zip = zipOf(t, "terraform-provider-widget", "forged")
		p.sums = bytes.Replace(p.sums, []byte(p.shasum), []byte(digest(string(p.zip))), 1)
		p.shasum = digest(string(p.zip))
	}
	otherKey := func() string { var other published; other.sign(t, time.Now(), 0); return other.keys[0] }
	for name, tc := range map[string]struct {
		edit    func(*published)
		engine  record.Engine
		refusal string
		warning string
	}{
		"an expired key":         {edit: expired},
		"the last of three keys": {edit: func(p *published) { p.keys = []string{"junk", otherKey(), p.keys[0]} }},
		"no key, for OpenTofu":   {edit: func(p *published) { p.keys = nil }, warning: "only its checksum is verified"},
		"no key, for Terraform":  {edit: func(p *published) { p.keys = nil }, engine: record.Terraform, refusal: "no signing key"},
		"somebody else's key": {edit: func(p *published) { p.keys = []string{otherKey()} },
			refusal: "signature over its checksums is not valid"},
		"no signature":           {edit: func(p *published) { p.signature = nil }, refusal: "is not valid"},
		"forged checksums":       {edit: forge, refusal: "is not valid"},
		"forged, expired key":    {edit: func(p *published) { expired(p); forge(p) }, refusal: "is not valid"},
		"an unsigned checksum":   {edit: func(p *published) { sums := p.sums; forge(p); p.sums = sums }, refusal: "is not the publisher's"},
		"an unlisted file":       {edit: func(p *published) { p.filename = "x_1.0.0_y.zip" }, refusal: "leave out"},
		"another version's file": {edit: func(p *published) { p.filename, p.shasum = "other.zip", digest("") }, refusal: "of another version"},
		"a changed zip":          {edit: func(p *published) { p.zip = append(p.zip, 0) }, refusal: "and should be"},
		"a deleted zip":          {edit: func(p *published) { p.zipStatus = http.StatusNotFound }, refusal: "not found"},
	} {
		t.Run(name, func(t *testing.T) {
			reg := newFakeRegistry(t)
			reg.publish(t, "1.0.0", "genuine", tc.edit)
			f := open(t, reg.config())
			lease, err := f.Provider(t.Context(), tc.engine, widget, "1.0.0")
			defer lease.Release()
			require.Empty(t, entries(filepath.Join(f.CacheDir(), stagingDir)))
			if tc.refusal == "" {
				require.NoError(t, err)
				require.Equal(t, digest("genuine"), lease.SHA256)
				require.Contains(t, f.said.String(), tc.warning)
				return
			}
			require.ErrorIs(t, err, ErrNoBuild)
			require.ErrorContains(t, err, tc.refusal)
			require.Empty(t, entries(filepath.Join(f.CacheDir(), buildsDir)))
		})
	}
}

func TestAFailingDownloadHostIsNoVerdictOnTheBuild(t *testing.T) {
	reg := newFakeRegistry(t)
	tc := open(t, reg.config())
	for want, fault := range map[string]func(*published){
		"503":            func(p *published) { p.zipStatus = http.StatusServiceUnavailable },
		"unexpected EOF": func(p *published) { p.cut = true },
	} {
		reg.publish(t, "1.0.0", "genuine", fault)
		_, err := tc.Provider(t.Context(), record.Tofu, widget, "1.0.0")
		require.ErrorContains(t, err, want)
		require.NotErrorIs(t, err, ErrNoBuild)
		require.ErrorIs(t, err, ErrOutOfReach)
		require.Empty(t, entries(filepath.Join(tc.CacheDir(), stagingDir)))
	}

	reg.publish(t, "1.0.0", "genuine")
	require.Equal(t, "genuine", tc.content(t, "1.0.0"))
}

func TestEachEngineUsesItsOwnRegistry(t *testing.T) {
	regs := map[record.Engine]*fakeRegistry{record.Tofu: newFakeRegistry(t), record.Terraform: newFakeRegistry(t)}
	tc := open(
		t,
		Config{
			Sources:    []string{Registry},
			Registries: map[record.Engine]string{record.Tofu: regs[record.Tofu].URL, record.Terraform: regs[record.Terraform].URL},
		},
	)
	for engine, reg := range regs {
		reg.publish(t, "1.0.0", "for "+string(engine))
		lease, err := tc.Provider(t.Context(), engine, widget, "1.0.0")
		require.NoError(t, err)
		require.Equal(t, digest("for "+string(engine)), lease.SHA256)
		lease.Release()
	}
	defaults := newRegistry(nil, nil)
	require.Equal(t, "https://registry.opentofu.org", defaults.origin(product{record.Tofu, widget}))
	require.Equal(t, "https://registry.terraform.io", defaults.origin(product{record.Terraform, widget}))
}

func TestARegistryOnTLSMayNotSendUsToPlainHTTP(t *testing.T) {
	plain := newFakeRegistry(t)
	secure := httptest.NewTLSServer(http.RedirectHandler(plain.URL, http.StatusFound))
	defer secure.Close()
	r := newRegistry(nil, nil)
	r.client.HTTPClient.Transport = secure.Client().Transport
	base, err := url.Parse(secure.URL)
	require.NoError(t, err)
	for _, ref := range []string{"/redirect", plain.URL} {
		_, _, err := r.read(t.Context(), base, ref)
		require.ErrorContains(t, err, "not HTTPS")
	}
	require.Zero(t, plain.count(""))
}

func TestMessagesNameTheCause(t *testing.T) {
	reg := newFakeRegistry(t)
	reg.publish(t, "1.0.0", "a")
	reg.publish(t, "1.2.0", "b")
	tc := open(t, reg.config())
	for _, row := range []struct {
		provider, version, want string
		is                      error
	}{
		{widget, "1.1.0", "no build of acme/widget 1.1.0 in mirror, registry (nearest: 1.0.0, 1.2.0)", ErrNoBuild},
		{widget, "latest", `"latest" is not a version`, ErrNoBuild},
		{"acme/gadget", "1.0.0", "unknown provider acme/gadget: no source (mirror, registry) has it", ErrUnknownProvider},
		{"../../etc", "1.0.0", "write it like hashicorp/random", ErrUnknownProvider},
	} {
		_, err := tc.Provider(t.Context(), record.Tofu, row.provider, row.version)
		require.ErrorContains(t, err, row.want)
		require.ErrorIs(t, err, row.is)
		require.ErrorIs(t, err, ErrNoBuild)
	}
	_, err := tc.Versions(t.Context(), record.Tofu, "acme/gadget")
	require.ErrorIs(t, err, ErrUnknownProvider)
	_, err = tc.Engine(t.Context(), "pulumi")
	require.ErrorContains(t, err, "choose tofu or terraform")
	_, err = tc.Engine(t.Context(), record.Tofu)
	require.ErrorContains(t, err, "put tofu on PATH")
	require.NotErrorIs(t, err, ErrNoBuild)
}

func TestASourceOutOfReach(t *testing.T) {
	reg := newFakeRegistry(t)
	reg.publish(t, "1.0.0", "a")
	knewIt := open(t, reg.config())
	_, err := knewIt.Versions(t.Context(), record.Tofu, widget)
	require.NoError(t, err)
	reg.Close()

	versions, err := knewIt.Poll(t.Context(), record.Tofu, widget)
	require.NoError(t, err)
	require.Equal(t, []string{"1.0.0"}, versions, "the last list serves")

	_, err = open(t, reg.config()).Provider(t.Context(), record.Tofu, widget, "1.0.0")
	require.ErrorIs(t, err, ErrOutOfReach)
	require.NotErrorIs(t, err, ErrNoBuild, "with no answer at all, nothing is known")

	cfg := reg.config()
	cfg.Mirror = t.TempDir()
	put(t, cfg.Mirror, "acme/widget/2.0.0/terraform-provider-widget", "b")
	tc := open(t, cfg)
	versions, err = tc.Versions(t.Context(), record.Tofu, widget)
	require.NoError(t, err)
	require.Equal(t, []string{"2.0.0"}, versions)
	_, err = tc.Provider(t.Context(), record.Tofu, widget, "1.0.0")
	require.NotErrorIs(t, err, ErrNoBuild, "the source that is silent may have it")
	require.ErrorContains(t, err, "registry is out of reach")
	require.Equal(t, 1, strings.Count(tc.said.String(), "warning: registry is out of reach"))
}

func TestAHiccupIsRetriedAndIsNoFact(t *testing.T) {
	reg := newFakeRegistry(t)
	reg.publish(t, "1.0.0", "genuine")
	var failures atomic.Int64
	flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if failures.Add(-1) >= 0 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		reg.Config.Handler.ServeHTTP(w, r)
	}))
	defer flaky.Close()
	// The second source answers, and does not know the provider.
	cfg := Config{Sources: []string{Registry, Source}, SourceURL: t.TempDir(), Registries: map[record.Engine]string{record.Tofu: flaky.URL}}

	failures.Store(retries + 1)
	_, err := open(t, cfg).Versions(t.Context(), record.Tofu, widget)
	require.ErrorIs(t, err, ErrOutOfReach)
	require.NotErrorIs(t, err, ErrUnknownProvider)

	failures.Store(retries)
	tc := open(t, cfg)
	require.Equal(t, "genuine", tc.content(t, "1.0.0"))
	reg.publish(t, "1.1.0", "just released")
	require.Equal(t, "just released", tc.content(t, "1.1.0"), "an hour-old list does not decide")
}

func TestAVersionThatTheRegistryDroppedIsWithdrawn(t *testing.T) {
	reg := newFakeRegistry(t)
	reg.publish(t, "1.0.0", "a")
	reg.publish(t, "1.2.0", "c")
	cfg := reg.config()
	cfg.Mirror = t.TempDir()
	put(t, cfg.Mirror, "acme/widget/1.1.0/terraform-provider-widget", "withdrawn")
	put(t, cfg.Mirror, "acme/widget/1.3.0/terraform-provider-widget", "not yet listed")
	releases, err := open(t, cfg).Releases(t.Context(), record.Tofu, widget)
	require.NoError(t, err)
	require.Equal(t, []Release{{Version: "1.0.0"}, {Version: "1.1.0", Withdrawn: true}, {Version: "1.2.0"}, {Version: "1.3.0"}}, releases)
}

func FuzzCheckListed(f *testing.F) {
	f.Add([]byte("abc  a.zip\r\ndef *b.zip\n"), "b.zip", "def")
	f.Fuzz(func(t *testing.T, sums []byte, name, sum string) {
		if checkListed(sums, name, sum) == nil {
			require.Contains(t, string(sums), name)
		}
	})
}
