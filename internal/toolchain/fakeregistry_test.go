package toolchain

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/stretchr/testify/require"
)

// published is one release as a registry and its download host serve it.
type published struct {
	filename, shasum     string
	zip, sums, signature []byte
	keys                 []string
	zipStatus            int
	// cut breaks the connection halfway through the zip.
	cut bool
	// gate, if set, holds back the second half of the zip until it is closed.
	gate chan struct{}
}

// fakeRegistry serves acme/widget by the provider registry protocol, with an
// unordered list, relative URLs and a redirect to the files.
type fakeRegistry struct {
	*httptest.Server
	mu       sync.Mutex
	releases map[string]*published
	requests []string
}

func newFakeRegistry(t *testing.T) *fakeRegistry {
	f := &fakeRegistry{releases: map[string]*published{}}
	mux := http.NewServeMux()
	answer := func(pattern string, body func(*http.Request) any) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			f.mu.Lock()
			defer f.mu.Unlock()
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(body(r))
		})
	}
	answer("GET /.well-known/terraform.json", func(*http.Request) any {
		return map[string]any{"providers.v1": "/api/providers/", "login.v1": map[string]any{"client": "x"}}
	})
	answer("GET /api/providers/acme/widget/versions", func(*http.Request) any {
		versions := []any{map[string]any{"version": "0.0.1", "platforms": []any{map[string]string{"os": "windows", "arch": "386"}}}}
		for v := range f.releases {
			versions = append(
				versions,
				map[string]any{
					"version":   v,
					"protocols": []string{"5.0"},
					"platforms": []any{map[string]string{"os": buildOS, "arch": runtime.GOARCH}},
				},
			)
		}
		return map[string]any{"versions": versions}
	})
	answer("GET /api/providers/acme/widget/{version}/download/"+buildOS+"/"+runtime.GOARCH, func(r *http.Request) any {
		v := r.PathValue("version")
		p, keys := f.releases[v], []any{}
		for _, key := range p.keys {
			keys = append(keys, map[string]string{"ascii_armor": key})
		}
		return map[string]any{
			"filename":              p.filename,
			"shasum":                p.shasum,
			"signing_keys":          map[string]any{"gpg_public_keys": keys},
			"download_url":          f.URL + "/moved/" + v,
			"shasums_url":           "/files/" + v + "/sums",
			"shasums_signature_url": "../../../../../../../files/" + v + "/sig",
		}
	})
	mux.HandleFunc("GET /moved/{version}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/files/"+r.PathValue("version")+"/zip", http.StatusFound)
	})
	mux.HandleFunc("GET /files/{version}/{file}", f.serveFile)
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		f.requests = append(f.requests, r.URL.Path)
		f.mu.Unlock()
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(f.Close)
	return f
}

func (f *fakeRegistry) serveFile(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	p := *f.releases[r.PathValue("version")]
	f.mu.Unlock()
	switch {
	case r.PathValue("file") == "sums":
		_, _ = w.Write(p.sums)
	case r.PathValue("file") == "sig":
		_, _ = w.Write(p.signature)
	case p.zipStatus != 0:
		w.WriteHeader(p.zipStatus)
	default:
		w.Header().Set("Content-Length", fmt.Sprint(len(p.zip)))
		_, _ = w.Write(p.zip[:len(p.zip)/2])
		if p.cut {
			return
		}
		if p.gate != nil {
			w.(http.Flusher).Flush()
			select {
			case <-p.gate:
			case <-r.Context().Done():
			}
		}
		_, _ = w.Write(p.zip[len(p.zip)/2:])
	}
}

// publish signs a release whose binary is content, and then applies the edits.
func (f *fakeRegistry) publish(t *testing.T, v, content string, edits ...func(*published)) {
	p := &published{filename: "terraform-provider-widget_" + v + "_" + platform + ".zip"}
	p.zip = zipOf(t, "LICENSE.txt", "free", "terraform-provider-widget_v"+v+"_x5", content)
	p.shasum = digest(string(p.zip))
	p.sums = fmt.Appendf(nil, "%s  other.zip\n%s  %s\n", digest(""), p.shasum, p.filename)
	p.sign(t, time.Now().Add(-time.Minute), 0)
	for _, edit := range edits {
		edit(p)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.releases[v] = p
}

// sign makes a key at that time, with a life in seconds (0 is endless), and signs.
func (p *published) sign(t *testing.T, at time.Time, life uint32) {
	cfg := &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA, KeyLifetimeSecs: life, Time: func() time.Time { return at }}
	key, err := openpgp.NewEntity("publisher", "", "publisher@example.com", cfg)
	require.NoError(t, err)
	var signature, public bytes.Buffer
	require.NoError(t, openpgp.DetachSign(&signature, key, bytes.NewReader(p.sums), cfg))
	w, err := armor.Encode(&public, openpgp.PublicKeyType, nil)
	require.NoError(t, err)
	require.NoError(t, key.Serialize(w))
	require.NoError(t, w.Close())
	p.signature, p.keys = signature.Bytes(), []string{public.String()}
}

// count returns how many requests had a path with that ending.
func (f *fakeRegistry) count(suffix string) (n int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, path := range f.requests {
		if strings.HasSuffix(path, suffix) {
			n++
		}
	}
	return n
}

func digest(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func zipOf(t testing.TB, namesAndContents ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(namesAndContents); i += 2 {
		w, err := archive.Create(namesAndContents[i])
		require.NoError(t, err)
		_, err = w.Write([]byte(namesAndContents[i+1]))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.Bytes()
}
