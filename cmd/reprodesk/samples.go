package main

import (
	"context"
	"embed"
	"fmt"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

// The samples are real bugs, retold by a model. Only the reports ship: all that
// the demo shows about them is measured where it runs.
//
//go:embed samples/*.md
var sampleFiles embed.FS

// samples are loaded in this order, the quick ones first. Their builds are pinned,
// so that the demo fetches little and polls nothing.
var samples = []struct {
	name string
	// source is the issue that the sample retells, below github.com/hashicorp/terraform-provider-.
	source, builds string
	// assertion is what a maintainer would have said of a wrong value.
	assertion string
	// blamed has the demo look for the commit that fixed it.
	blamed bool
}{
	{name: "random-bcrypt-long-password", source: "random/issues/396", builds: "3.4.1 3.4.2 3.4.3 3.5.0 3.5.1 3.6.0 3.6.1 3.9.0"},
	{name: "random-upgrade-min-upper", source: "random/issues/302", builds: "3.1.0 3.4.1 3.4.2 3.4.3 3.9.0"},
	{name: "local-inconsistent-plan-no-config", source: "local/issues/57", builds: "2.4.1"},
	{name: "cloudinit-header-first-request", source: "cloudinit/issues/257", builds: "2.3.4"},
	{name: "random-no-charset-panic", source: "random/issues/549", builds: "3.1.0 3.4.3 3.5.1 3.6.0 3.6.1 3.9.0"},
	{name: "time-rotating-past-base", source: "time/issues/44", builds: "0.7.2 0.9.1 0.10.0 0.14.0"},
	{name: "random-shuffle-zero-count", source: "random/issues/409", builds: "3.1.0 3.4.1 3.5.1 3.6.0 3.6.1 3.9.0", blamed: true},
	{name: "random-import-keepers-update", source: "random/issues/384", builds: "3.1.0 3.4.2 3.4.3 3.6.0 3.6.1 3.9.0"},
	{name: "time-offset-units-not-summed", source: "time/issues/257", builds: "0.7.2 0.9.1 0.9.2 0.10.0 0.14.0"},
	{
		name: "random-special-false-ignored", source: "random/issues/323", builds: "3.1.0 3.4.3 3.6.0 3.9.0",
		assertion: `can(regex("^[A-Za-z0-9]+$", random_password.ldap_bind.result))`,
	},
	{name: "tls-upgrade-v4-defaults", source: "tls/issues/491", builds: "4.0.4 4.0.5 4.3.0"},
	{name: "azurerm-batch-public-access-replace", source: "azurerm/issues/21014", builds: "3.51.0 3.60.0 3.61.0"},
	{name: "azurerm-eventhub-capture-dropped", source: "azurerm/issues/19782", builds: "3.28.0 3.42.0"},
	{name: "azurerm-nic-keeps-old-resolvers", source: "azurerm/issues/21225", builds: "3.51.0 3.61.0 4.59.0"},
}

// loadSamples stores the first few samples. One that is stored already is not run again.
// It returns the id of the issue whose commit is to be found, or 0.
func loadSamples(ctx context.Context, s *store.Store, count int) (blamed int64, err error) {
	for _, sample := range samples[:min(max(count, 0), len(samples))] {
		text, err := sampleFiles.ReadFile("samples/" + sample.name + ".md")
		if err != nil {
			return 0, err
		}
		var stored ingest.Stored
		t, err := thread.Parse(text)
		if err == nil {
			t.URL = "https://github.com/hashicorp/terraform-provider-" + sample.source
			// A report that somebody adds goes before the samples.
			stored, err = ingest.Import(ctx, s, t, ingest.Options{
				Sample: true, Pinned: strings.Fields(sample.builds), Assertion: sample.assertion, Priority: workflow.ForBacklog,
			})
		}
		if err != nil {
			return 0, fmt.Errorf("loading the sample %s: %w", sample.name, err)
		}
		if sample.blamed {
			blamed = stored.IssueID
		}
	}
	return blamed, nil
}

// probeForDemo has one resource probed, once, so that the demo has findings that no report led to.
func probeForDemo(ctx context.Context, d *desk.Desk) error {
	const provider = "hashicorp/random"
	session := d.For(access.AdminNamed("the demo"))
	if earlier, err := session.Investigations(ctx, provider, ""); err != nil || len(earlier) > 0 {
		return err
	}
	asker, err := session.AskAbout(ctx, provider)
	if err == nil {
		_, err = asker.Probe(ctx, "random_pet", "3.6.0,3.6.1")
	}
	return err
}

// blameForDemo waits until the release that fixed an issue is known, and then asks for its commit, once.
func blameForDemo(ctx context.Context, d *desk.Desk, issueID int64) error {
	session := d.For(access.AdminNamed("the demo"))
	for {
		s, err := session.Open(ctx, issueID)
		if err != nil {
			return err
		}
		if s.Bug.FixedExactly {
			if earlier, err := session.InvestigationsOf(ctx, s, 1); err != nil || len(earlier) > 0 {
				return err
			}
			asker, err := session.AskAboutIssue(ctx, s)
			if b := s.Bug.Strip.Boundaries(); err == nil {
				_, err = asker.Blame(ctx, s.Bug, b.FixedIn, b.FixedAfter)
			}
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(2 * time.Second):
		}
	}
}
