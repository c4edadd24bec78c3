package main

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/sys/unix"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

const (
	// probeProvider is one that every remote source has.
	probeProvider = "hashicorp/random"
	// A large provider takes about a gigabyte while it is unpacked, and a bisection holds ten builds.
	minFree, ampleFree = 1 << 30, 5 << 30
	// connectTimeout ends the wait for a host that drops packets.
	connectTimeout = 30 * time.Second
)

var sourceCures = map[string]string{
	toolchain.Mirror:   "Check REPRODESK_MIRROR",
	toolchain.Conda:    "Check that micromamba reaches REPRODESK_CONDA_CHANNEL, or leave conda out of REPRODESK_SOURCES",
	toolchain.Registry: "Check the network and HTTPS_PROXY, or leave registry out of REPRODESK_SOURCES",
	toolchain.Source:   "Check that git is on PATH and reaches REPRODESK_SOURCE_URL, or leave source out of REPRODESK_SOURCES",
}

// examine runs every check that it can, whatever the earlier ones found.
func (d *doctor) examine() {
	repositories := d.database()
	if tc, err := openToolchain(d.cmd); err != nil {
		d.note("cache", statusFailed, "%v", err)
	} else {
		d.sandbox(tc)
		d.sources(tc)
		d.engine(tc)
		d.disk("cache", tc.CacheDir(), "lower REPRODESK_CACHE_SIZE or move REPRODESK_CACHE_DIR")
	}
	if dir := dataDir(d.cmd); dir != "" {
		d.disk("data", dir, "move the desk with backup and restore")
	}
	d.gitHub(repositories)
}

// database returns the repositories that the desk keeps in sync.
func (d *doctor) database() (repositories []string) {
	s, done, err := openDatabase(d.cmd, func(ctx context.Context, url string) (*store.Store, error) {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		return store.Connect(ctx, url)
	})
	if err != nil {
		d.note("database", statusFailed, "%v", err)
		return nil
	}
	defer done()
	ctx, place := d.cmd.Context(), cmp.Or(dataDir(d.cmd), "DATABASE_URL")
	server, unfit := s.CheckServer(ctx)
	schema, err := s.Schema(ctx)
	if err = cmp.Or(unfit, err, schema.Check()); err != nil {
		d.note("database", statusFailed, "%s: %v", place, err)
		return nil
	}
	if schema != store.NewestSchema() {
		d.note("database", statusOK, "%s at %s; the next start brings its schema from %s to %s", server, place, schema, store.NewestSchema())
		return nil
	}
	rows, err := s.ListRepositories(ctx, store.ListRepositoriesParams{})
	if err != nil {
		d.note("database", statusFailed, "%s: %v. Connect as the role that owns the tables", place, err)
		return nil
	}
	d.note("database", statusOK, "%s at %s, with schema %s", server, place, schema)
	for _, row := range rows {
		if row.Synced {
			repositories = append(repositories, row.Repository.Name)
		}
	}
	return repositories
}

func (d *doctor) sandbox(tc *toolchain.Toolchain) {
	if _, err := runner.New(d.cmd.Context(), tc); err != nil {
		d.note("sandbox", statusFailed, "%v", err)
	} else if os.Geteuid() == 0 {
		d.note("sandbox", statusWarning, "it starts, but the kernel does not limit root's processes: run Reprodesk as an ordinary user")
	} else {
		d.note("sandbox", statusOK, "it starts")
	}
}

// sources only warns of one that is out of reach, as long as another answers.
func (d *doctor) sources(tc *toolchain.Toolchain) {
	answers, err := tc.Probe(d.cmd.Context(), record.Tofu, probeProvider)
	answered := false
	for _, a := range answers {
		switch {
		case !a.Asked && a.Source == toolchain.Source:
			d.note(a.Source, statusOK, "it compiles the providers in REPRODESK_CHECKOUTS")
		case !a.Asked:
			d.note(a.Source, statusUnused, "REPRODESK_MIRROR names no folder")
		case a.Err != nil:
			d.note(a.Source, statusWarning, "%v. %s", a.Err, sourceCures[a.Source])
		default:
			answered = true
			d.note(a.Source, statusOK, "it lists %s of %s", english.Plural(a.Versions, "version", ""), probeProvider)
		}
	}
	if err != nil || !answered {
		d.note("sources", statusFailed, "none answers, so only cached builds can run: cure one, or add one to REPRODESK_SOURCES")
	}
}

func (d *doctor) engine(tc *toolchain.Toolchain) {
	engine, err := tc.Engine(d.cmd.Context(), record.Tofu)
	if err != nil {
		d.note("engine", statusFailed, "%v", err)
		return
	}
	defer engine.Release()
	d.note("engine", statusOK, "%s %s, from %s", engine.Name, engine.Version, engine.Source)
}

func (d *doctor) disk(check, dir, cure string) {
	var space unix.Statfs_t
	if err := cmp.Or(unix.Access(dir, unix.W_OK), unix.Statfs(dir, &space)); err != nil {
		d.note(check, statusFailed, "%s cannot be written (%v): give it to this user, or choose another folder", dir, err)
		return
	}
	free := space.Bavail * uint64(space.Bsize)
	if status := diskStatus(free); status != statusOK {
		d.note(check, status, "only %s of disk is free for %s: make room, or %s", humanize.IBytes(free), dir, cure)
	} else {
		d.note(check, status, "%s of disk is free for %s", humanize.IBytes(free), dir)
	}
}

func diskStatus(free uint64) checkStatus {
	switch {
	case free < minFree:
		return statusFailed
	case free < ampleFree:
		return statusWarning
	}
	return statusOK
}

// gitHub sends no request for a desk that has no use for it.
func (d *doctor) gitHub(repositories []string) {
	client, err := openGitHub(d.cmd, 0)
	if err != nil {
		d.note("github", statusFailed, "%v", err)
		return
	}
	if client.Anonymous() && len(repositories) == 0 && !d.cmd.Flags().Changed("github-url") {
		d.note("github", statusUnused, "no repository is synced, and REPRODESK_GITHUB_TOKEN is not set")
		return
	}
	remaining, err := client.CheckAccess(d.cmd.Context())
	switch {
	case err != nil:
		d.note("github", statusFailed, "%v. The settings are --github-url, and REPRODESK_GITHUB_TOKEN or --github-app-id with --github-app-key",
			err)
		return
	case client.Anonymous():
		d.note("github", statusWarning, "%s allows 60 requests an hour anonymously: set REPRODESK_GITHUB_TOKEN", client.URL())
	case remaining == "0":
		d.note("github", statusWarning, "%s has no requests left this hour: wait, or give the desk credentials of its own", client.URL())
		return
	default:
		d.note("github", statusOK, "%s answers %s", client.URL(), client.Identity())
	}
	for _, name := range repositories {
		if _, err := client.Repository(d.cmd.Context(), name); err != nil {
			d.note("github", statusFailed, "%v. Let the token or App read that repository, or remove it on the Repositories page", err)
		} else {
			d.note("github", statusOK, "%s can be read", name)
		}
	}
	if len(repositories) > 0 && os.Getenv("REPRODESK_WEBHOOK_SECRET") == "" {
		d.note("webhook", statusWarning,
			"REPRODESK_WEBHOOK_SECRET is not set here. Unless 'serve' has it, the webhook is off and new issues wait for the next sync")
	}
}
