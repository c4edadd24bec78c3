package record

import "github.com/reprodesk/reprodesk/internal/version"

// Feature is a part of the language or of the provider protocol that only some engines have.
// Its value is its name in a sentence.
type Feature string

// The features.
const (
	MovedBlocks        Feature = "moved blocks"
	MovesBetweenTypes  Feature = "moves between resource types"
	ImportBlocks       Feature = "import blocks"
	RemovedBlocks      Feature = "removed blocks"
	ProviderFunctions  Feature = "provider functions"
	EphemeralResources Feature = "ephemeral resources"
	WriteOnlyArguments Feature = "write-only arguments"
	ResourceIdentity   Feature = "resource identity"
	Actions            Feature = "actions"
	ListResources      Feature = "list resources"
)

// firstWith holds the first release of each engine that has a feature, from the engines' changelogs.
var firstWith = map[Feature]map[Engine]string{
	MovedBlocks:        {Tofu: "1.6.0", Terraform: "1.1.0"},
	MovesBetweenTypes:  {Tofu: "1.10.0", Terraform: "1.8.0"},
	ImportBlocks:       {Tofu: "1.6.0", Terraform: "1.5.0"},
	RemovedBlocks:      {Tofu: "1.7.0", Terraform: "1.7.0"},
	ProviderFunctions:  {Tofu: "1.7.0", Terraform: "1.8.0"},
	EphemeralResources: {Tofu: "1.11.0", Terraform: "1.10.0"},
	WriteOnlyArguments: {Tofu: "1.11.0", Terraform: "1.11.0"},
	ResourceIdentity:   {Tofu: "1.12.0", Terraform: "1.12.0"},
	Actions:            {Terraform: "1.14.0"},
	ListResources:      {Terraform: "1.14.0"},
}

// Since returns the engine's first release that has the feature, or "" if none has.
func (e Engine) Since(feature Feature) string { return firstWith[feature][e] }

// Has reports whether the engine has the feature at that version.
func (e Engine) Has(feature Feature, v string) bool {
	return e.Since(feature) != "" && !version.Less(v, e.Since(feature))
}
