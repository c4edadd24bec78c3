package probe

import (
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/thread"
)

func block(names string) *tfjson.SchemaBlock {
	b := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{}}
	for name := range strings.FieldsSeq(names) {
		b.Attributes[name] = &tfjson.SchemaAttribute{AttributeType: cty.String, Optional: true}
	}
	return b
}

func storyOf(text string) story {
	parsed, err := thread.Parse([]byte(text))
	if err != nil {
		return story{}
	}
	schema := block("name box_size enabled lid_colour paint_name time")
	schema.NestedBlocks = map[string]*tfjson.SchemaBlockType{"alarm": {Block: block("time volume")}}
	bench := lab.NewBench(nil, report.Read(parsed, "acme/acme"), lab.Options{})
	return (&prober{Bench: bench, address: "acme_box.example", arguments: argumentsOf(schema, "", "")}).readStory()
}

func TestArgumentsAreRankedByTheReportsWords(t *testing.T) {
	for text, want := range map[string]string{
		"# The box is wrong":                                                  "",
		"# It is made with enabled false":                                     "enabled",
		"# Lid colours are lost":                                              "lid_colour",
		"# `paint_name` is ignored":                                           "paint_name",
		"# The lid colour is lost\n\nAll we did was raise box_size.":          "box_size lid_colour",
		"# Late alarm\n\nAfter changing the time of the alarm, it is silent.": "alarm.time",
		"# No\n\n```\nError: Box (Paint Name: \"a\"): bad lidColour\n```":     "lid_colour",
	} {
		var paths []string
		for _, a := range storyOf(text).about {
			paths = append(paths, a.path)
		}
		assert.Equal(t, want, strings.Join(paths, " "), text)
	}
}

func TestValuesAreTakenFromTheProse(t *testing.T) {
	s := storyOf("# Late alarm\n\nWe changed the time of the alarm from 23:00 to 02:00. It was 7am-sharp on 1.2.3.")
	values, tied := s.values(s.about[0])
	assert.Equal(t, []string{`"23:00"`, `"02:00"`, `"7am-sharp"`}, values)
	assert.Equal(t, 2, tied)
}

const acceptanceTest = "package box\n" +
	"func (r Box) basic(data acceptance.TestData) string { return r.sized(data, 3) }\n" +
	"func (r Box) sized(data acceptance.TestData, size int) string {\n" +
	"	template := r.template(data)\n" +
	"	return fmt.Sprintf(`%s resource \"acme_box\" \"test\" { size = %[2]d, name = \"b%[3]d\" }`, template, size, data.RandomInteger)\n}\n" +
	"func (Box) template(data acceptance.TestData) string { return fmt.Sprintf(`in %q`, data.Locations.Primary) }\n" +
	"func (r Box) requiresImport(data acceptance.TestData) string { return r.basic(data) }\n" +
	"func (r Box) forever() string { return r.forever() + r.forever() }\n"

func TestConfigurationsAreReadFromAcceptanceTests(t *testing.T) {
	assert.Equal(t, []string{
		`in "westeurope" resource "acme_box" "test" { size = 3, name = "b2401" }`,
		`in "westeurope" resource "acme_box" "test" { size = 3, name = "b2401" }`,
	}, testConfigs(acceptanceTest, "acme_box"))
}

func FuzzTestConfigs(f *testing.F) {
	f.Add(acceptanceTest)
	f.Fuzz(func(t *testing.T, source string) {
		for _, config := range testConfigs(source, "acme_box") {
			require.Contains(t, config, `resource "acme_box"`)
		}
	})
}

func FuzzStory(f *testing.F) {
	f.Add("# Late alarm\n\nWe changed the time of the alarm from 23:00 to `02:00`, and box_size.")
	f.Fuzz(func(t *testing.T, text string) {
		s := storyOf(text)
		for _, a := range s.about {
			values, tied := s.values(a)
			require.LessOrEqual(t, tied, len(values))
		}
	})
}

func TestAMethodOfAnotherFileIsNotTakenForOneOfTheSameName(t *testing.T) {
	source := "package box\nfunc (r BoxResource) basic() string { return fmt.Sprintf(`%sresource \"acme_box\" \"a\" {}`, " +
		"ShelfResource{}.basic()) }\n"
	assert.Equal(t, []string{`resource "acme_box" "a" {}`}, testConfigs(source, "acme_box"))
}

func TestOnlyADefaultWithNoConditionIsHeldTo(t *testing.T) {
	for doc, want := range map[string]bool{
		"(Optional) Is it on? It may be. Defaults to `true`. ":  true,
		"A count. Defaults to `5`. Changing this replaces it. ": true,
		"A tier. Defaults to `Hot` when `kind` is `Blob`. ":     false,
	} {
		assert.Equal(t, want, statedDefault.MatchString(doc), doc)
	}
	s := storyOf("# The lid colour is red by default\n\nThe `paint_name` is lost.")
	assert.True(t, s.tellsOfDefault(argument{path: "lid_colour"}, `"blue"`))
	assert.False(t, s.tellsOfDefault(argument{path: "paint_name"}, `"blue"`))
}

func TestAFindingMustBeWhatTheWordsTell(t *testing.T) {
	counts := func(text string, kind scenario.Kind) bool {
		f := finding{certain: true, trial: trial{shape: update, path: "box_size"}}
		f.sc.Symptom = scenario.Symptom{Kind: kind, Attributes: []string{f.path}}
		s := search{prober: &prober{}, story: storyOf(text + "\n\n```hcl\nresource \"acme_box\" \"a\" {}\n```\n")}
		counts, err := s.counts(t.Context(), &f)
		require.NoError(t, err)
		return counts
	}
	assert.True(t, counts("# Changing box_size has no effect", scenario.IgnoredChange))
	assert.False(t, counts("# A box_size of 3 is not allowed", scenario.IgnoredChange))
	assert.True(t, counts("# Changing box_size recreates it\n\nChange box_size from 1 to 2.", scenario.ForcedReplacement))
	assert.False(t, counts("# box_size recreates it\n\nIt began when we upgraded to v1.2.0.", scenario.ForcedReplacement))
}

func TestARemovalMustBeOfTheArgument(t *testing.T) {
	s := storyOf("# The box is wrong\n\nWe dropped the lid colour. It is the second time that this happens.")
	assert.True(t, s.tellsOfRemoving(argument{path: "lid_colour"}))
	assert.False(t, s.tellsOfRemoving(argument{path: "time"}))
}
