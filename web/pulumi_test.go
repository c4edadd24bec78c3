package web_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/thread"
)

const pulumiReport = `# random.RandomPassword cannot be made after an upgrade

### What happened?

After upgrading @pulumi/random from v3.2.0 to v4.0.0, ` + "`pulumi up`" + ` fails for a long password. So does v4.13.0.
Perhaps hashicorp/terraform-provider-random#12 is the same.

--- comment by maintainer ---

This has been fixed in PR #34 and shipped in release v4.13.1.
`

const terraformEquivalent = `
--- comment by maintainer ---

Terraform does the same:

` + "```hcl" + `
provider "random" {
  version = "` + badBuild + `"
}

resource "random_password" "p" {
  length = 96
}
` + "```\n\n```" + `
Error: Hash Generation Error

While attempting to generate a hash from the password an error occurred.
` + "```\n"

func TestAPulumiReportKeepsClaimsAndMeasurementsApart(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.publish(badBuild, badBuild)
	for _, text := range []string{pulumiReport + terraformEquivalent, "# aws.s3.Bucket is replaced\n\n`pulumi up` replaces it."} {
		th, err := thread.Parse([]byte(text))
		require.NoError(t, err)
		_, err = ingest.Import(t.Context(), d.store, th, ingest.Options{Public: true})
		require.NoError(t, err)
	}
	require.EqualValues(t, "reproduced", d.settled().Outcome)

	page := d.get("/issues/1").text()
	for _, want := range []string{
		"Reported on pulumi-random", "3.2.0 to 4.x", "Claimed in 4.13.1 By #34. Not measured", "Shows on 3.5.0 Measured",
		"Concernsrandom.RandomPassword", "Upstreamrandom_password", "Linked issuehashicorp/terraform-provider-random#12",
	} {
		require.Contains(t, page, want)
	}
	require.Contains(t, d.get("/issues/2").text(), "A Terraform configuration with the same resources would let it run.")
}
