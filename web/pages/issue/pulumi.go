package issue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

func pulumiName(p report.Pulumi) string { return strings.TrimSuffix("pulumi-"+p.Package, "-") }

// pulumiSeen says on which of Pulumi's versions the reporter saw it.
func pulumiSeen(p report.Pulumi) answer {
	a := answer{Question: "Reported on " + pulumiName(p), Short: p.Version, Detail: "By the reporter's word."}
	if len(p.Tried) > 1 {
		a.Detail = "The reporter tried " + strings.Join(p.Tried, " and ") + "."
		if major := version.Major(p.Version); major == version.Major(p.Tried[0]) {
			a.Short = fmt.Sprintf("%d.x", major)
		}
	}
	switch {
	case a.Short == "":
		a.Short, a.Detail = "Not named", "The command pulumi about prints it."
	case p.UpgradeFrom != "":
		a.Short = p.UpgradeFrom + " to " + a.Short
	}
	return a
}

// pulumiFix shows which Pulumi release is claimed to have the fix. It is never drawn as a verdict.
func (v issueView) pulumiFix(p report.Pulumi) answer {
	a := answer{Question: "Fixed in " + pulumiName(p), Short: "No claim", Detail: "Nobody in the thread names a release with a fix."}
	fixes := slices.DeleteFunc(slices.Clone(v.Known.Claims), func(c claim.Claim) bool {
		return c.Kind != claim.Fixed || c.Product != "pulumi" && c.Product != pulumiName(p)
	})
	if len(fixes) == 0 {
		return a
	}
	fix := slices.MaxFunc(fixes, func(a, b claim.Claim) int { return version.Compare(a.Version, b.Version) })
	a.Short, a.Detail = "Claimed in "+fix.Version, "Not measured: Pulumi itself was not run."
	if fix.PullRequest > 0 {
		a.Detail = fmt.Sprintf("By #%d. %s", fix.PullRequest, a.Detail)
	}
	return a
}

// pulumiUpstream is what was measured, which is all on the Terraform provider.
func (v issueView) pulumiUpstream() answer {
	a := answer{Question: "Upstream, in " + ui.ShortProvider(v.Bug.Provider)}
	bad := v.Bug.Strip.Measured(verdict.Affected)
	switch {
	case len(bad) > 0:
		a.Short, a.Tone, a.Detail = "Shows on "+bad[len(bad)-1], ui.ToneBad, "Measured with the Terraform equivalent."
		if cell, _ := v.Bug.Strip.Cell(bad[len(bad)-1]); cell.Evidence == record.Simulated {
			a.Detail = "Measured with the Terraform equivalent, against a simulated cloud."
		}
	case v.Revision == nil:
		a.Short, a.Detail = "Nothing to run", "A Terraform configuration with the same resources would let it run."
	case len(v.Runs) == 0:
		a.Short, a.Detail = "Not run yet", "The Terraform equivalent is below."
	default:
		a.Short, a.Detail = "Not shown", "The Terraform equivalent has not shown it on any build."
	}
	return a
}

// upstreamURL takes an issue written as "owner/repository#number".
func upstreamURL(issue string) string {
	return "https://github.com/" + strings.Replace(issue, "#", "/issues/", 1)
}

// bridge ties a Pulumi report to the Terraform provider.
type bridge struct {
	// Wrapped holds the Pulumi releases that the thread names.
	Wrapped []desk.WrappedVersion
	// Upstream holds the linked issues that this desk has.
	Upstream []desk.UpstreamIssue
}

func readBridge(c *ui.Request, v issueView) (b bridge, err error) {
	pulumi := v.Facts.Pulumi
	if pulumi == nil {
		return b, nil
	}
	// A report in one provider's repository may be about another's package.
	product := "pulumi-" + pulumi.Package
	if b.Upstream, err = c.Desk.Upstream(c.Ctx, pulumi.Upstream); err != nil || claim.ProductOf(v.Repository.Name) != product {
		return b, err
	}
	named := slices.Concat([]string{pulumi.UpgradeFrom, pulumi.Version}, pulumi.Tried, claim.Versions(v.Known.Claims, product))
	b.Wrapped, err = c.Desk.WrappedVersions(c.Ctx, v.Repository.ID)
	b.Wrapped = slices.DeleteFunc(b.Wrapped, func(r desk.WrappedVersion) bool { return !slices.Contains(named, r.Version) })
	return b, err
}
