package export_test

import (
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// bug is a real one, with a release that has it and one that has not.
type bug struct {
	scenario  scenario.Scenario
	bad, good string
	// failure is what the exported test says on the bad release.
	failure string
}

func step(action scenario.Action, config string) scenario.Step {
	return scenario.Step{Action: action, Files: map[string]string{"main.tf": config}}
}

func on(provider string, symptom scenario.Symptom, steps ...scenario.Step) scenario.Scenario {
	return scenario.Scenario{Format: scenario.Format, Provider: "hashicorp/" + provider, Symptom: symptom, Steps: steps}
}

func importing(config, address, id string) scenario.Step {
	s := step(scenario.Import, config)
	s.Imports = []scenario.ImportTarget{{Address: address, ID: id}}
	return s
}

func pinned(version scenario.Pin, s scenario.Step) scenario.Step {
	s.ProviderVersion = version
	return s
}

const (
	password = "resource \"random_password\" \"a\" {\n  length = 26\n  min_upper = 3\n}\n"
	suffix   = "resource \"random_id\" \"a\" {\n  byte_length = 6\n}\n"
)

var bugs = map[string]bug{
	"error": {on("archive",
		scenario.Symptom{
			Kind: scenario.Error, Address: "data.archive_file.a", Signature: scenario.ErrorSignature("Archive creation error",
				"error creating archive: error archiving directory: error reading file for archival: read app/shared: is a directory"),
		},
		scenario.Step{Action: scenario.Apply, Links: map[string]string{"app/shared": "../shared"}, Files: map[string]string{
			"app/it's $HOME.py": "`one`\n", "shared/util.py": "two\n",
			"main.tf": "data \"archive_file\" \"a\" {\n  type = \"zip\"\n  source_dir = \"app\"\n  " +
				"output_path = \"a.zip\"\n  exclude_symlink_directories = true\n}\n",
		}}), "2.4.1", "2.4.2", "Archive creation error"},
	"crash": {on("random", scenario.Symptom{Kind: scenario.Crash, Address: "random_string.a"},
		step(scenario.Apply,
			"resource \"random_string\" \"a\" {\n  length = 8\n  special = false\n  upper = false\n  lower = false\n  numeric = false\n}\n")),
		"3.6.0", "3.6.1", "plugin crashed"},
	"upgrade": {on("random", scenario.Symptom{
		Kind: scenario.ForcedReplacement, Address: "random_password.a", Attributes: []string{"min_upper"},
	},
		pinned("2.2.1", step(scenario.Apply, password)), step(scenario.Plan, password)),
		"3.4.1", "3.6.1", "expected NoOp, got action(s): [delete create]"},
	"import": {on("random", scenario.Symptom{Kind: scenario.UnexpectedUpdate, Address: "random_id.a", Attributes: []string{"keepers"}},
		importing(suffix, "random_id.a", "3q2-7wAB"), step(scenario.Plan, suffix)),
		"3.6.0", "3.6.1", "plan was not empty"},
	"steps": {on("random", scenario.Symptom{Kind: scenario.UnexpectedUpdate, Step: 3, Address: "random_id.a"},
		step(scenario.Plan, suffix), importing(suffix, "random_id.a", "3q2-7wAB"), step(scenario.Plan, suffix),
		step(scenario.Apply, suffix), step(scenario.Plan, suffix)),
		"3.6.0", "3.6.1", "Step 3/5 error"},
	"reimport": {on("random", scenario.Symptom{Kind: scenario.UnexpectedUpdate, Address: "random_id.a", Attributes: []string{"keepers"}},
		step(scenario.Apply, suffix), importing(suffix, "random_id.a", "${random_id.a.b64_url}"), step(scenario.Plan, suffix)),
		"3.6.0", "3.6.1", "expected a no-op import"},
	"value": {on("null", scenario.Symptom{
		Kind: scenario.WrongValue, Address: "null_resource.a", Assertion: "output.id != previous.null_resource.a.id",
	},
		step(scenario.Apply, "resource \"null_resource\" \"a\" {\n  triggers = { n = 1 }\n}\n"),
		step(scenario.Apply,
			"resource \"null_resource\" \"a\" {\n  triggers = { n = 2 }\n}\n\noutput \"id\" {\n  value = null_resource.a.id\n}\n")),
		"3.2.0", "3.2.1", `Output 'healthy': expected "true"`},
}
