package assumed

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const target = "https://management.azure.com/things/a?api-version=1"

func TestOnlyAFieldThatTheRefusalNamesCanBeAtFault(t *testing.T) {
	request := record.Named{Exchange: record.Exchange{
		Method: "PUT", URL: target, Request: `{"location":"x","properties":{"description":"","capacity":2,"dnsLabel":"","maxCount":9}}`,
	}}
	for message, want := range map[string]proof{
		"The DNS label is invalid.":                        sentAmiss,
		"'description' must not be empty.":                 sentAmiss,
		"A policy forbids this dnsLabel.":                  laterCleanVersion,
		"maxCount is invalid.":                             laterCleanVersion,
		"Invalid request. See the policy for description.": noProof,
		"There is no capacity in this location.":           noProof,
	} {
		require.Equal(t, want, start{}.refusing(request, scenario.Refusal{Status: 400, Code: "No", Message: message}).proof, message)
	}
}

func TestOnlyALaterVersionProvesADroppedOrReplacedValue(t *testing.T) {
	for theirs, want := range map[string]proof{
		`{"a":"one","b":1}`: anyCleanVersion, `{"a":"ONE"}`: anyCleanVersion, `{"a":"two"}`: laterCleanVersion, `{}`: laterCleanVersion,
	} {
		c := comparison{about: everything, mayDrop: everything, rewrites: true}
		c.compare(decode(`{"a":"one"}`), decode(theirs))
		require.Equal(t, want, c.assume(scenario.Scenario{}, target).proof, theirs)
	}
}
