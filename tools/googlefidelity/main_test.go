package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/provider/azure/learn"
	"github.com/reprodesk/reprodesk/internal/provider/google"
)

const schemaLog = `POST https://pubsub.googleapis.com/v1/projects/${projectId}/schemas?schemaId=a
Content-Type: application/json

{"definition": "x"}

200 OK
Server: any

{}

---

GET https://pubsub.googleapis.com/v1/projects/${projectId}/schemas/a

200 OK

{"name": "projects/${projectId}/schemas/a", "definition": "x", "colour": "red"}
`

func TestAFieldThatOnlyGoogleAddsIsCounted(t *testing.T) {
	book, err := google.Rules()
	require.NoError(t, err)
	var r result
	r.replay(book, parse(schemaLog))
	require.Equal(t, result{Score: learn.Score{Objects: 1, Added: 1, Distinct: 1}}, r)
}

func FuzzParse(f *testing.F) {
	f.Add(schemaLog)
	f.Fuzz(func(t *testing.T, text string) {
		for _, e := range parse(text) {
			require.NotEmpty(t, e.Method)
		}
	})
}
