package ingest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func TestAFailureThatMayHaveBeenMistakenIsRunAgain(t *testing.T) {
	shown := func(kind scenario.Kind) store.Bug { return store.Bug{Symptom: kind, Outcome: verdict.Reproduced} }
	quoting := func(text string) scenario.Symptom {
		return scenario.Symptom{Signature: scenario.ErrorSignature(text, "")}
	}
	assert.True(t, mismatched(shown(scenario.InconsistentResult), scenario.Symptom{}))
	assert.True(t, mismatched(shown(scenario.Error), quoting(`no such index: ""`)))
	assert.False(t, mismatched(shown(scenario.Error), quoting(`no such index: "size"`)))
}
