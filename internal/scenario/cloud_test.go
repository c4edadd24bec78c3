package scenario_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/prose"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func TestAValueCanBeErasedFromACloudRule(t *testing.T) {
	rule := scenario.CloudRule{
		BodyContains: "secret", Refuse: &scenario.Refusal{Message: "secret"},
		Fill: scenario.Fields{"a": []any{map[string]any{"secret": "secret"}}}, Replace: map[string]string{"secret": "secret"},
	}
	erased := rule.WithTexts(strings.NewReplacer("secret", "gone").Replace)
	require.Equal(t, 6, strings.Count(prose.JSON(erased, ""), "gone"))
	require.Equal(t, 6, strings.Count(prose.JSON(rule, ""), "secret"), "the rule itself stays")
}
