package prose_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprodesk/reprodesk/internal/prose"
)

func TestSentence(t *testing.T) {
	for text, want := range map[string]string{
		"the file is empty":        "The file is empty.",
		"It ended. \n":             "It ended.",
		"main.tf is not valid HCL": "main.tf is not valid HCL.",
		"hashicorp/tls is unknown": "hashicorp/tls is unknown.",
		"":                         "",
	} {
		assert.Equal(t, want, prose.Sentence(text))
	}
}

func TestWords(t *testing.T) {
	assert.Equal(t, "not a bug report", prose.Words("not_a_bug_report"))
}

func TestClip(t *testing.T) {
	assert.Equal(t, "é b c", prose.Clip(" é\n b  c", 5))
	assert.Equal(t, "é b…", prose.Clip("é b c", 4))
}

func TestLowerKeepsOffsets(t *testing.T) {
	assert.Equal(t, "İa", prose.Lower("İA"))
}
