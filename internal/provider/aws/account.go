package aws

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
)

// region is the one that a run uses if its config names none.
const region = "us-east-1"

// env leaves the provider AWS's real host names, so that no version of it needs an endpoints block.
var env = []string{"AWS_REGION=" + region, "AWS_DEFAULT_REGION=" + region, "AWS_EC2_METADATA_DISABLED=true", "AWS_SDK_LOAD_CONFIG=1"}

var quotedName = regexp.MustCompile(`"([\w@+=,.:/-]{1,64})"`)

const maxProfiles = 500

// credentials returns a shared credentials file with made-up keys. A profile's
// name may come through a variable or a local, so where a config speaks of a
// profile, every short string in it becomes one.
func credentials(sc scenario.Scenario) []byte {
	profiles := []string{"default"}
	if config := configOf(sc); strings.Contains(config, "profile") {
		for _, m := range quotedName.FindAllStringSubmatch(config, -1) {
			if len(profiles) < maxProfiles && !slices.Contains(profiles, m[1]) {
				profiles = append(profiles, m[1])
			}
		}
	}
	var file []byte
	for _, name := range profiles {
		file = fmt.Appendf(file, "[%s]\naws_access_key_id = simulated\naws_secret_access_key = simulated\n\n", name)
	}
	return file
}

var managedPolicy = regexp.MustCompile(`:aws:policy|data\s+"aws_iam_policy"`)

// serverEnv returns moto's own settings for a scenario.
func serverEnv(sc scenario.Scenario) []string {
	// Loading AWS's thousand managed policies is slow, and few configs name one.
	return []string{fmt.Sprint("MOTO_IAM_LOAD_MANAGED_POLICIES=", managedPolicy.MatchString(configOf(sc)))}
}

// configOf returns the text of all files in all steps and variants, in a fixed order.
func configOf(sc scenario.Scenario) string {
	var texts []string
	for _, step := range sc.Steps {
		for _, variant := range append([]scenario.Variant{{Files: step.Files}}, step.Variants...) {
			for _, content := range variant.Files {
				texts = append(texts, content)
			}
		}
	}
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), "\n")
}
