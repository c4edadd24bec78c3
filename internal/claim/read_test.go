package claim

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/thread"
)

func commented(comments ...string) thread.Thread {
	t := thread.Thread{Number: 7, Posts: []thread.Post{{Author: "reporter", Text: "It fails."}}}
	for _, text := range comments {
		t.Posts = append(t.Posts, thread.Post{Author: "user", Text: text})
	}
	return t
}

func brief(claims []Claim) string {
	var parts []string
	for _, c := range claims {
		part := fmt.Sprintf("%s %s %s #%d", c.Kind, c.Product, c.Version, c.PullRequest)
		parts = append(parts, strings.Join(strings.Fields(strings.TrimSuffix(part, "#0")), " "))
	}
	return strings.Join(parts, ", ")
}

var examples = map[string][2]string{
	"will be released":  {"Merged, and it will be released in v4.2.0 on Thursday.", "pending 4.2.0"},
	"in the upcoming":   {"That is fixed in the upcoming 4.2.0.", "pending 4.2.0"},
	"scheduled for":     {"The fix is scheduled for 5.0.", "pending 5.0.0"},
	"still not fixed":   {"Sadly still not fixed in 3.47.0", "affected 3.47.0"},
	"no longer happens": {"I can't reproduce this on 3.50.0.", "works 3.50.0"},
	"confirmed fixed":   {"I can confirm that it is fixed in 3.60.0", "works 3.60.0"},
	"introduced in":     {"The bug was introduced in `v3.39.0`.", "introduced 3.39.0"},
	"broken since":      {"Broken since 2.1", "introduced 2.1.0"},
	"fixed in":          {"Fixed in version 3.5.1, thanks!", "fixed 3.5.1"},
	"released in": {
		"This functionality has been released in [v3.46.0 of the Terraform Provider](https://example.com/CHANGELOG.md).", "fixed 3.46.0",
	},
	"the fix is in":       {"The fix went into 1.2.3", "fixed 1.2.3"},
	"version has the fix": {"v0.9.1 has been released and contains the fix.", "fixed 0.9.1"},
	"fixed by":            {"Closed via https://github.com/o/terraform-provider-time/pull/31", "pending time #31"},
	"opened to fix":       {"The update logic is at fault. I've opened #20131 to fix it.", "pending #20131"},
	"pull request fixes":  {"PR #12 should fix this", "pending #12"},
	"the fix is":          {"A fix is up in #44.", "pending #44"},
	"going back helps":    {"Holding random at 3.4.3 got our builds green again.", "works 3.4.3"},
	"works on":            {"It worked fine with 3.38.0", "works 3.38.0"},
	"version works":       {"3.38.0 is fine.", "works 3.38.0"},
	"last good":           {"The last working version is 2.99.0.", "works 2.99.0"},
	"still happens":       {"Still happens on 4.1.0 and 4.2.0.", "affected 4.1.0, affected 4.2.0"},
	"went out with":       {"This went out with v3.6.1.", "fixed 3.6.1"},
	"same here":           {"Same problem here AzureRM 3.107.0 (the newest today)", "affected azurerm 3.107.0"},
	"also see": {
		"We also see it. Using Terraform version: 1.5.7 AzureRM Provider version: 3.74.0", "affected terraform 1.5.7, affected azurerm 3.74.0",
	},
	"workaround": {"As a workaround, ignore changes to the tags.", "workaround"},
}

func TestEveryWordingHasAnExample(t *testing.T) {
	require.Len(t, examples, len(wordings))
	for _, w := range wordings {
		t.Run(w.name, func(t *testing.T) {
			example := examples[w.name]
			assert.Equal(t, example[1], brief(Read(commented(example[0]))))
			marked, _ := (&reader{}).mark(strings.ToLower(link.ReplaceAllString(decoration.Replace(example[0]), "$1")))
			assert.Regexp(t, w.pattern, marked)
		})
	}
}

func TestWhatIsNoClaim(t *testing.T) {
	for _, text := range []string{
		"This is not fixed in 3.47.0.", "It wasn't fixed by #12", "This hasn't been released in v3.46.0",
		"Is this fixed in 3.47.0?", "was this fixed in 3.47.0", "Fixed in 3.47.0?!", "Does it still happen on 4.0.0?",
		"Can you check that it works with 4.1.0", "It doesn't work with 3.38.0", "It stopped working in 3.38.0",
		"I hope it gets fixed in 4.0.0", "If it is fixed in 4.0.0 we will upgrade.", "This might be fixed by #12.",
		"The changelog says fixed in 3.46.0", "A similar bug was fixed in 2.0.0.", "This was supposed to be fixed in 3.1.0",
		"> This has been released in v3.46.0", "```\nfixed in 3.1.0\n```", "<!--\nfixed in 3.1.0\n-->",
		"Fixed in 3.x", "Same issue with 10.0.0.1", "Still fails after 1.5s", "Same issue with nginx 1.25.3",
		"Is there a workaround?", "There is no workaround that is safe.", "fixed by #7", "Same issue as #12",
		"The argument was released in 3.39.0.", "We don't have the same issue on 3.1.0",
	} {
		assert.Empty(t, brief(Read(commented(text))), text)
	}
}

func TestSentences(t *testing.T) {
	for text, want := range map[string]string{
		"Addressed in PR #2150 and shipped in release v5.82.0.":                                        "fixed 5.82.0 #2150",
		"Works on 3.38.0 but still fails on 3.40.0":                                                    "works 3.38.0, affected 3.40.0",
		"Not fixed in 3.46.0, but it is fixed in 3.47.0.":                                              "fixed 3.47.0",
		"Fixed in 3.47.0. Can you try it?":                                                             "fixed 3.47.0",
		"Fixed in Terraform 1.6.0":                                                                     "fixed terraform 1.6.0",
		"Fixed in v1.6.0 of Terraform":                                                                 "fixed terraform 1.6.0",
		"Fixed in go-azure-sdk v0.20.1":                                                                "fixed go-azure-sdk 0.20.1",
		"Fixed by hashicorp/terraform#99":                                                              "pending terraform #99",
		"This was released in v5.5.0 of the Terraform AWS Provider.":                                   "fixed aws 5.5.0",
		"Same error after upgrading from 3.1.0 to 3.2.0":                                               "affected 3.2.0",
		"No, it was fixed in 3.2.0.":                                                                   "fixed 3.2.0",
		"This has been released in version 2.50.0 of the provider.":                                    "fixed 2.50.0",
		"It is merged and will release with version 2.1.0 of the Terraform AWS Provider, later today.": "pending aws 2.1.0",
		"+1 on 3.2.0": "affected 3.2.0",
		"Same here:\n```\nTerraform v1.5.7\n+ provider registry.terraform.io/hashicorp/aws " +
			"v5.1.0\n```": "affected terraform 1.5.7, affected aws 5.1.0",
	} {
		assert.Equal(t, want, brief(Read(commented(text))), text)
	}
}

func TestAClaimKnowsItsSource(t *testing.T) {
	th := commented()
	th.Repository = "hashicorp/terraform-provider-azurerm"
	th.Posts = append(th.Posts, thread.Post{
		Author: "maintainer", Association: "MEMBER", URL: "https://example.com/c/1", Text: "Thanks.\n\nFixed in 3.46.0. Enjoy.",
	})
	assert.Equal(t, []Claim{{
		Kind: Fixed, Product: "azurerm", Version: "3.46.0", Source: InThread, Place: thread.Place{Post: 1, Line: 3},
		URL: "https://example.com/c/1", Author: "maintainer", Role: Maintainer, Quote: "Fixed in 3.46.0.",
	}}, Read(th))
}

func TestTheReportItselfClaimsNoFix(t *testing.T) {
	th := commented()
	th.Posts[0].Text = "This was fixed in 2.0.0 and is back. It worked in 3.0.0."
	assert.Equal(t, "works 3.0.0", brief(Read(th)))
	th.Posts[0].Text += "\nEdit: fixed in 3.2.0"
	assert.Equal(t, "3.2.0", FixedIn(Read(th), "hashicorp/random"))
}

func TestAPulumiReleaseIsNotTheProviders(t *testing.T) {
	saved := commented("Addressed in PR #2150 and shipped in release v5.82.0.")
	saved.Posts[0].Text = "Upgrade @pulumi/azure and preview."
	synced := commented(saved.Posts[1].Text)
	synced.Repository = "pulumi/pulumi-azure"
	assert.Equal(t, "fixed pulumi 5.82.0 #2150", brief(Read(saved)))
	assert.Equal(t, "fixed pulumi-azure 5.82.0 #2150", brief(Read(synced)))
	assert.Empty(t, FixedIn(Read(saved), "hashicorp/azurerm"))
	assert.Empty(t, Versions(Read(synced), "hashicorp/azurerm"))
}

func TestFixedInPrefersTheProjectsWord(t *testing.T) {
	th := commented("Fixed in 3.9.0", "Fixed in 3.10.0")
	assert.Equal(t, "3.9.0", FixedIn(Read(th), "a/b"))
	for _, v := range []string{"3.5.0", "3.6.0"} {
		th.Posts = append(th.Posts, thread.Post{Author: "github-actions[bot]", Text: "Released in " + v})
	}
	assert.Equal(t, "3.6.0", FixedIn(Read(th), "a/b"))
}

func TestChangelog(t *testing.T) {
	const text = `Intro #1
## 4.2.0 (Unreleased)
* a: coming [GH-30]
## 4.1.0 (May 1, 2024)
ENHANCEMENTS:
* b: better ([#20](https://github.com/old/p/issues/20), [#21](https://github.com/o/p/pull/21))
* dependencies ([#5](https://github.com/o/sdk/issues/5)), o/sdk#6
KNOWN ISSUES:
* c: broken (#22)
## [4.0.0] - 2024-01-01
### Fixed
- d (#10)`
	var got []string
	for _, l := range Changelog(text, "o/p", "") {
		got = append(got, fmt.Sprint(l.Version, " ", l.Released, " ", l.Number))
	}
	assert.Equal(t, []string{"4.2.0 false 30", "4.1.0 true 20", "4.1.0 true 21", "4.0.0 true 10"}, got)
	assert.Equal(t, []ChangelogLine{{Version: "1.0.0", Released: true, Number: 3, Text: "e (#3)"}}, Changelog("* e (#3)", "o/p", "1.0.0"))
}

func FuzzRead(f *testing.F) {
	for _, example := range examples {
		f.Add(example[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range Read(commented(text)) {
			assert.True(t, c.Version != "" || c.PullRequest != 0 || c.Kind == Workaround, "%+v", c)
		}
		for _, line := range Changelog(text, "o/p", "1.0.0") {
			assert.Positive(t, line.Number)
		}
	})
}
