package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/version"
)

// condaNamespaces gives the owner of each packaged provider that is not
// HashiCorp's. A package's name has no namespace, and somebody else's provider
// of the same name must not be answered with it.
var condaNamespaces = map[string]string{
	"cloudflare":   "cloudflare",
	"datadog":      "datadog",
	"digitalocean": "digitalocean",
	"docker":       "kreuzwerker",
	"github":       "integrations",
	"gitlab":       "gitlabhq",
	"grafana":      "grafana",
	"heroku":       "heroku",
	"keycloak":     "keycloak",
	"kubectl":      "gavinbunney",
	"oci":          "oracle",
	"openstack":    "terraform-provider-openstack",
	"pagerduty":    "pagerduty",
	"postgresql":   "cyrilgdn",
	"rancher2":     "rancher",
	"restapi":      "mastercard",
}

// condaListTime allows for the channel's index, which is hundreds of megabytes.
const condaListTime = 5 * time.Minute

// conda is conda-forge, through micromamba.
type conda struct {
	channel string
	cache   *cache
	say     func(string, ...any)
}

func (c *conda) name() string { return Conda }

func (c *conda) local(product) bool { return false }

func (c *conda) origin(p product) string {
	if condaPackage(p) == "" {
		return ""
	}
	return c.channel
}

func condaPackage(p product) string {
	if p.provider == "" {
		return engines[p.engine].condaPackage
	}
	// A config with no source address means the hashicorp namespace, whoever the owner.
	namespace, typ, _ := strings.Cut(p.provider, "/")
	if namespace != "hashicorp" && namespace != condaNamespaces[typ] {
		return ""
	}
	return "terraform-provider-" + typ
}

func (c *conda) list(ctx context.Context, p product) ([]release, error) {
	unlock, err := c.cache.lock(ctx, condaHome)
	if err != nil {
		return nil, err
	}
	defer unlock()
	ctx, cancel := context.WithTimeout(ctx, condaListTime)
	defer cancel()
	c.say("asking conda-forge for the versions of %s", p.name())
	args := []string{"search", "--override-channels", "--channel", c.channel, condaPackage(p)}
	if processor.condaPlatform != "" {
		args = append(args, "--platform", processor.condaPlatform)
	}
	// The search is not retried, because each try costs seconds and the last stored list can be used meanwhile.
	out, err := micromamba(ctx, filepath.Join(c.cache.dir, condaHome), 0, args...)
	if err != nil {
		return nil, err
	}
	return parseCondaSearch(out, condaPackage(p))
}

func parseCondaSearch(out []byte, name string) ([]release, error) {
	type pkg struct {
		Name, Version, URL, SHA256 string
		Size                       int64
		BuildNumber                int `json:"build_number"`
	}
	var answer struct{ Result struct{ Pkgs []pkg } }
	if err := json.Unmarshal(out, &answer); err != nil {
		return nil, fmt.Errorf("reading micromamba's list: %w", err)
	}
	slices.SortStableFunc(answer.Result.Pkgs, func(a, b pkg) int { return cmp.Compare(b.BuildNumber, a.BuildNumber) })
	var releases []release
	for _, p := range answer.Result.Pkgs {
		// conda allows no hyphen in a version, and writes 1.0.0-rc1 as 1.0.0_rc1.
		if v, err := version.Parse(strings.ReplaceAll(p.Version, "_", "-")); err == nil && p.Name == name {
			releases = append(releases, release{Version: v, Location: p.URL, SHA256: p.SHA256, Size: p.Size})
		}
	}
	return releases, nil
}

// fetch names the package by URL and checksum, so micromamba loads no index and
// adds no dependency. Its package cache lies in dir, and goes with it.
func (c *conda) fetch(ctx context.Context, p product, r release, dir string) (string, error) {
	spec := filepath.Join(dir, "explicit.txt")
	if err := os.WriteFile(spec, []byte("@EXPLICIT\n"+strings.TrimSuffix(r.Location+"#"+r.SHA256, "#")+"\n"), 0o600); err != nil {
		return "", err
	}
	stop := watchDownload(c.say, p.name()+" "+r.Version+" from conda-forge", dir, r.Size)
	_, err := micromamba(ctx, dir, 2, "create", "--yes", "--skip-run-link-scripts", "--prefix", filepath.Join(dir, "env"), "--file", spec)
	stop()
	if failure, ok := errors.AsType[*micromambaError](err); ok && !failure.transient() {
		return "", noBuild(fmt.Errorf("it does not install: %w", err))
	} else if err != nil {
		return "", err
	}
	// The package's own copy has no path of this machine patched into it. It lies
	// under plugins/ or, in old packages, bin/.
	var binary string
	var largest int64
	err = filepath.WalkDir(filepath.Join(dir, "pkgs"), func(path string, e fs.DirEntry, err error) error {
		if err != nil || !e.Type().IsRegular() || !p.isBinary(e.Name()) {
			return err
		}
		info, err := e.Info()
		if err == nil && info.Size() > largest {
			binary, largest = path, info.Size()
		}
		return err
	})
	if err == nil && binary == "" {
		return "", noBuild(errors.New("its package holds no program"))
	}
	return binary, err
}
