package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

func TestHeadings(t *testing.T) {
	want := map[string]section{
		"### Terraform CLI and Provider Versions": inVersions, "Terraform (and AzureRM Provider) Version": inVersions,
		"## Output of `pulumi about`": inVersions,
		"Terraform Core Version":      inEngineVersion, "### AWS Provider Version": inProviderVersion, "**Provider version:**": inProviderVersion,
		"Use Cases or Problem Statement": inProposal, "New or Affected Resource(s)/Data Source(s)": inProposal,
		"Documentation Link(s)":                  inDocumentation,
		"Affected Resource(s) or Data Source(s)": inResources, "Sample Terraform Configuration": inConfig, "Sample program": inConfig,
		"Debug Output/Panic Output": inOutput, "Relevant Error/Panic Output Snippet": inOutput, "Log output": inOutput,
		"EXPECTED BEHAVIOUR": inExpected, "What happened?": inActual, "Describe what happened": inActual, "Steps to Reproduce": inSteps,
		"Workaround": inWorkaround, "References": inReferences, "Important Factoids": inOther,
		"h3. Environment": inVersions, "## 💥 What went wrong": inActual, "**Got:**": inActual,
		"the version that we run": noSection, "version = 3": noSection,
	}
	var seen []section
	for text, section := range want {
		assert.Equal(t, section, sectionOf(text), text)
		seen = append(seen, section)
	}
	for _, row := range headings {
		assert.Contains(t, seen, row.section, "no example for %s", row.pattern)
	}
}

const someConfig = "```hcl\nresource \"random_string\" \"s\" {\n  length  = 8\n  special = true\n  keepers = { zone = \"a\" }\n}\n```\n"

func TestCues(t *testing.T) {
	sayings := []struct {
		text, steps string
		kind        scenario.Kind
	}{
		{"The plugin dies.", "", scenario.Crash},
		{"We get an inconsistent result error.", "", scenario.InconsistentResult},
		{"We get an inconsistent plan.", "", scenario.InconsistentResult},
		{"The apply fails with an error.", "", scenario.Error},
		{"The value is not accepted, and it is refused in validation.", "", scenario.Error},
		{"`special` should be optional.", "", scenario.Error},
		{"It is destroyed and then created.", "Change `length`.", scenario.ForcedReplacement},
		{"There is a permanent diff.", "", scenario.PerpetualDiff},
		{"The resource is not idempotent.", "", scenario.PerpetualDiff},
		{"It takes two applies to get there.", "", scenario.PerpetualDiff},
		{"It is replaced on every apply.", "", scenario.PerpetualDiff},
		{"Terraform keeps wanting to touch it.", "", scenario.PerpetualDiff},
		{"The second plan shows the same diff, straight after the apply.", "", scenario.PerpetualDiff},
		{"Terraform does not detect it.", "Change `length`.", scenario.IgnoredChange},
		{"The edit is ignored, and the string is not regenerated.", "Change `length`.", scenario.IgnoredChange},
		{"The plan shows an update in place.", "Upgrade the provider.", scenario.UnexpectedUpdate},
		{"It has work to do.\n### Expected Behavior\nAn empty plan.", "Upgrade the provider.", scenario.UnexpectedUpdate},
		{"It issues a new one.", "Apply, then plan.", scenario.PerpetualDiff},
		{"The plan is empty.", "Apply, make `length` 9, plan.", scenario.IgnoredChange},
		{"`terraform validate` says \"this length is too short\".", "", scenario.Error},
		{"The result is garbled.", "", scenario.WrongValue},
		{"It silently returns digits, and does not respect the setting.", "", scenario.WrongValue},
		{"`special` is ignored.", "", scenario.WrongValue},
		{"There is no crash and no error, only something odd.", "", scenario.WrongValue},
	}
	used := make([]bool, len(cues))
	for _, s := range sayings {
		f := read(t, "# Trouble\n"+someConfig+"### Actual Behavior\n"+s.text+"\n### Steps to Reproduce\n"+s.steps)
		assert.Equal(t, s.kind, f.Symptom.Kind, s.text)
		for i, c := range cues {
			used[i] = used[i] || c.kind == s.kind && c.pattern.MatchString(s.text)
		}
	}
	assert.Equal(t, -1, slices.Index(used, false), "the cue with this index has no example")
}

func TestPurposes(t *testing.T) {
	reports := map[string]string{
		"# Enhancement: seeds\n":      request,
		"# Add a seed to random_id\n": request,
		"# Seeds\nIt would be great to have them. There is no way to set one.": request,
		"# Seeds\nOne should be able to set a seed.":                           request,
		"# random_id could support seeds\n":                                    request,
		"# Does a keeper have to be a string?\n":                               question,
		"# Bundles\nThis is a wish rather than a defect.":                      request,
		"# Question: seeds\n":                                                  question,
		"# What is a keeper?\n":                                                question,
		"# Keepers?\nHow do I use them?":                                       question,
		"# Keepers\nThis is not a bug, I am just lost.":                        question,
		"# Broken link on the index page\n":                                    docs,
		"# Clarify the docs on keepers\n":                                      docs,
		"# chore: move to Go 1.22\n":                                           chore,
		"# Allow list is dropped\n### Actual Behavior\nIt is gone.":            "",
		"# Support for IPv6 is broken\n":                                       "",
		"# Why is my password replaced?\n":                                     "",
	}
	used := make([]bool, len(purposes))
	for report, want := range reports {
		assert.Equal(t, want, read(t, report).NotABug, report)
		title, body, _ := strings.Cut(report[2:], "\n")
		for i, row := range purposes {
			used[i] = used[i] || row.purpose == want && (row.pattern.MatchString(title) || !row.title && row.pattern.MatchString(body))
		}
	}
	assert.Equal(t, -1, slices.Index(used, false), "the sign with this index has no example")
}

func TestVersionsInProse(t *testing.T) {
	for text, want := range map[string]string{
		"Seen on random 3.5.0 with Terraform 1.5.7.":                     "3.5.0| |",
		"It works on 3.4.3 but fails on 3.5.0.":                          "3.5.0| |3.4.3",
		"3.5.0 is affected; 3.4.3 is fine.":                              "3.5.0| |3.4.3",
		"Broken from 3.5.0 onwards. No such problem in 3.4.3.":           "3.5.0| |3.4.3",
		"Broken in v3.5.0. Downgrading to 3.4.3 helps.":                  "3.5.0| |3.4.3",
		"We upgraded from 3.1.0 to 3.4.1.":                               "3.4.1|mentioned 3.1.0|",
		"After bumping the provider (2.3.0 -> 3.0.0) it broke.":          "3.0.0|mentioned 2.3.0|",
		"The state was written by 2.2.1, and we now run provider 3.4.1.": "3.4.1|needed 2.2.1|",
		"Created under v2, planned with provider 3.4.1.":                 "3.4.1|needed 2.x|",
		"I hear that it is fixed in 3.6.1, and I have 3.6.0.":            "3.6.0| |",
		"We upgraded Terraform from 1.2.0 to 1.5.7.":                     "| |",
		"The host 10.0.0.12 runs TLS 1.2 and Python 3.11.2.":             "| |",
	} {
		s := summary(read(t, "# Trouble\n"+text+"\n"+someConfig))
		assert.Equal(t, want, s["version"]+"|"+s["upgrade"]+"|"+s["good"], text)
	}
}

func TestVersionFields(t *testing.T) {
	for field, want := range map[string]string{
		"1.5.7":                      "",
		"1.5.7 / 3.4.3":              "3.4.3",
		"v3.4":                       "3.4.0",
		"Terraform 1.5.7, latest":    "",
		"TF 1.3.0\nrandom: 3.4.3":    "3.4.3",
		"aws 5.1.0, random 3.4.3":    "3.4.3",
		"OpenTofu v1.8.0 and v3.6.2": "3.6.2",
		"3.5.0 (3.4.3 works)":        "3.5.0",
		"random 3.1.0 → 3.4.1":       "3.4.1",
		"We have been on 3.1.0 and want to go to 3.4.1.":                                  "3.4.1",
		"was on 3.1.0, now 3.4.1":                                                         "3.4.1",
		"hashicorp/random = ~> 3.5.1":                                                     "3.5.1",
		"- Installed hashicorp/random v3.6.3 (signed by HashiCorp)":                       "3.6.3",
		"Before:\n+ provider.random v2.2.1\nAfter:\n+ provider.random v3.0.0":             "3.0.0",
		"provider \"registry.terraform.io/hashicorp/random\" {\n  version = \"3.3.2\"\n}": "3.3.2",
	} {
		assert.Equal(t, want, read(t, "# Trouble\n### Terraform CLI and Provider Versions\n"+field+"\n### Terraform "+
			"Configuration\n"+someConfig).ReportedVersion, field)
	}
}

func TestEditsInProse(t *testing.T) {
	for text, want := range map[string]string{
		"Add `min_upper = 2`.":                             "add min_upper  > 2",
		"Comment out `length` and `special`.":              "remove length  > ; remove special  >",
		"Turn on `special`.":                               "set special  > true",
		"Disable special characters.":                      "set special  > false",
		"Switch `special` off.":                            "set special  > false",
		"Change the length from 8 to 12.":                  "set length 8 > 12",
		"Edit `length`: 8 -> 12":                           "set length 8 > 12",
		"Set `keepers` to an empty map.":                   "set keepers  > {}",
		"When `length` is changed, plan.":                  "set length  >",
		"Change `length` to something else.":               "set length  >",
		"Apply without the `zone` entry, put it in, plan.": "add zone  >",
		"Apply with `length = 4`, then apply as shown.":    "set length 4 >",
		"Apply, make `length` 9, apply.":                   "set length  > 9",
		"Apply, look at `length`, plan.":                   "",
		"Set it back to true.":                             "set special  > true",
		"Terraform wants to remove `keepers`.":             "",
		"Plan without changing `length`.":                  "",
		"Removing `keepers` gets around the problem.":      "",
		"Update the provider version to 3.5.0.":            "",
	} {
		got := summary(read(t, "# Trouble\n"+someConfig+"### Steps to Reproduce\n"+text))["edits"]
		assert.Equal(t, want, strings.TrimSpace(got), text)
	}
}

func TestRemarks(t *testing.T) {
	for remark, want := range map[string]string{
		"was 4": "set length 4 >", "change this to 12": "set length  > 12", "remove this later": "remove length  >", "added": "add length  >",
		"add two for the checksum": "", "the default": "",
	} {
		got := summary(read(t, "# Trouble\n```\nresource \"random_string\" \"s\" {\n  length = 8 # "+remark+"\n}\n```"))["edits"]
		assert.Equal(t, want, strings.TrimSpace(got), remark)
	}
}

func TestLeads(t *testing.T) {
	for lead, want := range map[string]Role{
		"This does not work:": Reproduction, "This one works:": Workaround, "From the state:": StateDump, "A separate bug shows with:": SecondBug,
	} {
		f := read(t, "# Trouble\n"+lead+"\n```\nresource \"random_id\" \"a\" {\n  id = \"x\"\n}\n```\n")
		assert.Equal(t, want, f.Snippets[0].Role, lead)
	}
}

func TestWhatIsSaidOfTheDisk(t *testing.T) {
	const archive = "# The zip is wrong\n```hcl\ndata \"archive_file\" \"a\" {\n  output_file_mode = \"0666\"\n}\n```\n"
	for _, row := range []struct {
		expected, actual string
		want             Disk
	}{
		{"The mode is 640.", "I set 0666 and get 0755.", Disk{WantedModes: []string{"0640"}, SeenModes: []string{"0755"}}},
		{"Not 0600.", "`ls` gives -rwxr-x--- on 4.777.0.", Disk{SeenModes: []string{"0600", "0750"}}},
		{"It has `a.txt`, but no `b.txt`.", "It has `c.txt`.", Disk{Wanted: []string{"a.txt"}, Unwanted: []string{"b.txt"}}},
		{"`a.txt` is excluded.", "It has `c.txt`, but logs/ is missing.", Disk{Wanted: []string{"logs/"}, Unwanted: []string{"a.txt"}}},
		{"`a.txt` is not skipped.", "`b.txt` is still there. `c.txt` is not excluded.",
			Disk{Wanted: []string{"a.txt"}, Unwanted: []string{"b.txt", "c.txt"}}},
	} {
		row.want.WantedModes = append([]string{"0666"}, row.want.WantedModes...)
		assert.Equal(t, row.want, read(t, archive+"### Expected Behavior\n"+row.expected+"\n### Actual Behavior\n"+row.actual).Disk, row.actual)
	}
}

func TestAComplaintThatNothingFailed(t *testing.T) {
	for saying, want := range map[[2]string]bool{
		{"The plan should fail.", "It is applied."}: true, {"A validation error.", "There is no error."}: true,
		{"The value is rejected at plan time.", "It is accepted without an error."}: true,
		{"It should not fail.", "It hangs."}:                                        false, {"It applies without an error.", "It hangs."}: false,
		{"An error that names the argument.", "It fails with a useless message."}:   false,
		{"The plan should fail.", "```\nError: the service refuses the value\n```"}: false,
	} {
		f := read(t, "# Trouble\n"+someConfig+"### Expected Behavior\n"+saying[0]+"\n### Actual Behavior\n"+saying[1])
		assert.Equal(t, want, f.Symptom.Assertion == scenario.Refused, saying)
	}
}
