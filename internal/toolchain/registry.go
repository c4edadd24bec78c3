package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/version"
)

// registry speaks the provider registry protocol, to each engine's own registry.
type registry struct {
	overrides map[record.Engine]string
	client    *retryablehttp.Client
	say       func(string, ...any)
}

func newRegistry(overrides map[record.Engine]string, say func(string, ...any)) *registry {
	return &registry{overrides: overrides, client: newClient(), say: say}
}

func (r *registry) name() string { return Registry }

func (r *registry) local(product) bool { return false }

func (r *registry) origin(p product) string {
	if p.provider == "" {
		return ""
	}
	base := cmp.Or(r.overrides[p.engine], engines[p.engine].registry)
	if !strings.Contains(base, "://") {
		return "https://" + base
	}
	return base
}

// discover returns the URL below which the registry describes the provider.
func (r *registry) discover(ctx context.Context, p product) (*url.URL, error) {
	base, err := url.Parse(r.origin(p))
	if err != nil {
		return nil, errors.New("the registry's address is not a URL")
	}
	var services struct {
		Providers string `json:"providers.v1"`
	}
	at, err := r.readJSON(ctx, base.JoinPath(".well-known/terraform.json"), &services)
	if errors.Is(err, errNotFound) || err == nil && services.Providers == "" {
		return nil, fmt.Errorf("%s is no provider registry", base.Redacted())
	} else if err != nil {
		return nil, err
	}
	if at, err = at.Parse(services.Providers); err != nil {
		return nil, err
	}
	return at.JoinPath(p.provider), nil
}

type registryPlatform struct{ OS, Arch string }

func (r *registry) list(ctx context.Context, p product) ([]release, error) {
	at, err := r.discover(ctx, p)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Versions []struct {
			Version   string
			Platforms []registryPlatform
		}
	}
	if _, err := r.readJSON(ctx, at.JoinPath("versions"), &answer); errors.Is(err, errNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if answer.Versions == nil {
		return nil, fmt.Errorf("%s answered with no list of versions", at.Redacted())
	}
	var releases []release
	for _, listed := range answer.Versions {
		v, err := version.Parse(listed.Version)
		// The list of platforms is optional.
		ours := len(listed.Platforms) == 0 || slices.Contains(listed.Platforms, registryPlatform{buildOS, runtime.GOARCH})
		if err == nil && ours {
			releases = append(releases, release{Version: v, Location: at.JoinPath(listed.Version, "download", buildOS, runtime.GOARCH).String()})
		}
	}
	return releases, nil
}

// registryPackage is the answer about one version on one platform. Its URLs may
// be relative to the answer's own.
type registryPackage struct {
	Filename     string
	Shasum       string
	DownloadURL  string `json:"download_url"`
	ShasumsURL   string `json:"shasums_url"`
	SignatureURL string `json:"shasums_signature_url"`
	SigningKeys  struct {
		Keys []signingKey `json:"gpg_public_keys"`
	} `json:"signing_keys"`
}

// fetch checks the signature over the checksums, the zip's entry among them, and
// the zip, in that order, before it unpacks anything.
func (r *registry) fetch(ctx context.Context, p product, rel release, dir string) (string, error) {
	at, err := url.Parse(rel.Location)
	if err != nil {
		return "", err
	}
	var pkg registryPackage
	if at, err = r.readJSON(ctx, at, &pkg); err != nil {
		return "", err
	}
	sums, _, err := r.read(ctx, at, pkg.ShasumsURL)
	if err != nil {
		return "", err
	}
	if err := r.checkSigned(ctx, p, at, pkg, sums); err != nil {
		return "", err
	}
	// The file's name ties the signed checksum to this version. Without this check, the zip of any other version would pass.
	if !strings.Contains(strings.ReplaceAll(pkg.Filename, "_v", "_"), "_"+rel.Version+"_") {
		return "", noBuild(fmt.Errorf("its zip, %q, is of another version", pkg.Filename))
	}
	if err := checkListed(sums, pkg.Filename, pkg.Shasum); err != nil {
		return "", noBuild(err)
	}
	archive := filepath.Join(dir, "package.zip")
	if err := r.download(ctx, at, pkg.DownloadURL, archive, p.name()+" "+rel.Version+" from "+at.Host); err != nil {
		return "", err
	}
	if digest, _, err := seal(archive); err != nil {
		return "", err
	} else if !strings.EqualFold(digest, pkg.Shasum) {
		return "", noBuild(fmt.Errorf("the checksum of %s is %s, and should be %s", pkg.Filename, digest, pkg.Shasum))
	}
	return unpack(p, archive, dir)
}

func (r *registry) checkSigned(ctx context.Context, p product, at *url.URL, pkg registryPackage, sums []byte) error {
	if len(pkg.SigningKeys.Keys) == 0 {
		// OpenTofu's registry has no key for some providers, and OpenTofu installs them.
		if p.engine != record.Tofu {
			return noBuild(errors.New("the registry has no signing key for it"))
		}
		r.say("warning: the registry has no signing key for %s, so only its checksum is verified", p.name())
		return nil
	}
	signature, _, err := r.read(ctx, at, pkg.SignatureURL)
	if err != nil {
		return err
	}
	if err := checkSignature(pkg.SigningKeys.Keys, sums, signature); err != nil {
		return noBuild(err)
	}
	return nil
}

// readJSON returns where the answer came from, after redirects.
func (r *registry) readJSON(ctx context.Context, at *url.URL, value any) (*url.URL, error) {
	body, from, err := r.read(ctx, at, at.String())
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(body, value); err != nil {
		return nil, fmt.Errorf("reading %s: %w", at.Redacted(), err)
	}
	return from, nil
}
