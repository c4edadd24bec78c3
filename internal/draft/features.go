package draft

import (
	"context"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// blockFeatures gives the feature that each kind of top-level block needs.
var blockFeatures = map[string]record.Feature{
	"moved": record.MovedBlocks, "import": record.ImportBlocks, "removed": record.RemovedBlocks,
	"ephemeral": record.EphemeralResources, "action": record.Actions, "list": record.ListResources,
}

// engineCaveats says what a report needs of its engine, and ours lacks.
func engineCaveats(ctx context.Context, b *lab.Bench, sc scenario.Scenario) (scenario.Caveats, error) {
	engine, err := b.Engine(ctx)
	if err != nil {
		return nil, err
	}
	has := func(feature record.Feature) bool { return record.Engine(engine.Name).Has(feature, engine.Version) }
	var caveats scenario.Caveats
	for _, feature := range featuresOf(b.Report, sc) {
		if !has(feature) {
			caveats.Add(scenario.MissingFeature, "The report needs %s, which %s lacks.", feature, engine.Title())
		}
	}
	// Identity is at work in every plan of an engine that has it, whatever the configuration says.
	if theirs := b.Report.EngineVersion; record.Terraform.Has(record.ResourceIdentity, theirs) && !has(record.ResourceIdentity) {
		caveats.Add(scenario.OtherEngine, "The reporter's engine, %s, has %s, which %s lacks.", theirs, record.ResourceIdentity, engine.Title())
	}
	return caveats, nil
}

// featuresOf returns the features that a scenario uses, or that the report's error is about.
func featuresOf(r report.Report, sc scenario.Scenario) []record.Feature {
	var features []record.Feature
	use := func(feature record.Feature, used bool) {
		if used && !slices.Contains(features, feature) {
			features = append(features, feature)
		}
	}
	said := strings.ToLower(r.Symptom.Signature + strings.Join(r.Prose, " "))
	use(record.ResourceIdentity, strings.Contains(said, "resource identity") || strings.Contains(said, "identity change"))
	steps, _ := hcledit.ParseSteps(sc) // Repair says what does not parse.
	for _, file := range steps {
		for _, top := range file.Body {
			use(blockFeatures[top.Name], blockFeatures[top.Name] != "")
			use(record.ResourceIdentity, top.Name == "import" && top.Child("identity") != nil)
			use(record.MovesBetweenTypes, top.Name == "moved" && scenario.ResourceType(top.Get("from")) != scenario.ResourceType(top.Get("to")))
		}
		for _, p := range file.Places() {
			use(record.WriteOnlyArguments, strings.HasSuffix(p.Path, "_wo"))
			use(record.ProviderFunctions, strings.Contains(p.Node.Expr, "provider::"))
		}
	}
	return features
}
