package hcledit

import (
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Schemas holds providers' schemas by their local names, such as "random".
type Schemas map[string]*tfjson.ProviderSchema

// Of returns the schema of a top-level block, or nil where it is not known.
func (s Schemas) Of(top *Node) *tfjson.SchemaBlock {
	if top.Name == "provider" && len(top.Labels) == 1 && s[top.Labels[0]] != nil && s[top.Labels[0]].ConfigSchema != nil {
		return s[top.Labels[0]].ConfigSchema.Block
	}
	return s.Block(top.Name, top.Type())
}

// Block returns the schema of a type in a mode: "resource", "data" or "ephemeral".
func (s Schemas) Block(mode, resourceType string) *tfjson.SchemaBlock {
	provider := s[ProviderName(resourceType)]
	if provider == nil {
		return nil
	}
	byMode := map[string]map[string]*tfjson.Schema{
		"resource": provider.ResourceSchemas, "data": provider.DataSourceSchemas, "ephemeral": provider.EphemeralResourceSchemas,
	}
	if schema := byMode[mode][resourceType]; schema != nil {
		return schema.Block
	}
	return nil
}

// Field is what a schema says of one argument or nested block. At most one is set.
type Field struct {
	Attribute *tfjson.SchemaAttribute
	Block     *tfjson.SchemaBlockType
}

// Lookup follows a dotted path into a schema, which may be nil.
func Lookup(schema *tfjson.SchemaBlock, path string) Field {
	if schema == nil {
		return Field{}
	}
	head, rest, nested := strings.Cut(path, ".")
	if !nested {
		return Field{Attribute: schema.Attributes[head], Block: schema.NestedBlocks[head]}
	}
	if block := schema.NestedBlocks[head]; block != nil {
		return Lookup(block.Block, rest)
	}
	return Field{}
}

// Required reports whether a configuration must have the field.
func (f Field) Required() bool {
	return (f.Attribute != nil && f.Attribute.Required) || (f.Block != nil && f.Block.MinItems > 0)
}

// Settable reports whether a configuration may have the field.
func (f Field) Settable() bool {
	return f.Block != nil || (f.Attribute != nil && (f.Attribute.Required || f.Attribute.Optional))
}
