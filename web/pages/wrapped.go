package pages

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/version"
)

// bridge ties a Pulumi report to the Terraform provider.
type bridge struct {
	// Wrapped holds the Pulumi releases that the thread names.
	Wrapped []store.WrappedVersionsRow
	// Upstream holds the linked issues that this desk has.
	Upstream []store.PublicIssuesNamedRow
}

// wrappedVersions returns what a repository's releases wrap, the newest first.
func (p *Pages) wrappedVersions(ctx context.Context, repositoryID int64) ([]store.WrappedVersionsRow, error) {
	rows, err := p.Store.WrappedVersions(ctx, repositoryID)
	if err != nil {
		return nil, fmt.Errorf("loading what the releases wrap: %w", err)
	}
	slices.SortFunc(rows, func(a, b store.WrappedVersionsRow) int { return version.Compare(b.Version, a.Version) })
	return rows, nil
}

func (p *Pages) readBridge(ctx context.Context, v issueView) (b bridge, err error) {
	pulumi := v.Facts.Pulumi
	if pulumi == nil {
		return b, nil
	}
	if b.Upstream, err = p.Store.PublicIssuesNamed(ctx, pulumi.Upstream); err != nil {
		return b, fmt.Errorf("looking for the upstream issues: %w", err)
	}
	// A report in one provider's repository may be about another's package.
	product := "pulumi-" + pulumi.Package
	if claim.ProductOf(v.Repository.Name) != product {
		return b, nil
	}
	named := slices.Concat([]string{pulumi.UpgradeFrom, pulumi.Version}, pulumi.Tried, claim.Versions(v.Known.Claims, product))
	b.Wrapped, err = p.wrappedVersions(ctx, v.Repository.ID)
	b.Wrapped = slices.DeleteFunc(b.Wrapped, func(r store.WrappedVersionsRow) bool { return !slices.Contains(named, r.Version) })
	return b, err
}
