package runner

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

func TestExplain(t *testing.T) {
	w := &workspace{
		builds:    &builds{engine: &toolchain.Lease{Build: record.Build{Name: "tofu", Version: "1.0.0"}}},
		providers: []plugin{{Lease: &toolchain.Lease{Build: record.Build{Name: "a/b", Version: "2.0.0"}}}},
	}
	for _, c := range []struct {
		output, log, stopped string
		ours                 bool
	}{
		{output: "Error: Unsupported argument"},
		{output: "Error: Plugin did not respond", log: "exit status 1"},
		{output: "Error: Plugin did not respond", log: `error="signal: killed"`, ours: true},
		{output: "failed to instantiate provider: timeout while waiting for\nplugin to start", ours: true},
		{
			output:  "Error: No schemas\n\nfailed to instantiate\nprovider \"registry.opentofu.org/a/b\"",
			stopped: `OpenTofu 1.0.0 cannot load a/b 2.0.0: No schemas: failed to instantiate provider "registry.opentofu.org/a/b"`,
		},
	} {
		err := w.explain(c.output, c.log)
		assert.Equal(t, c.stopped, stopReason(err), c.output)
		assert.Equal(t, c.ours, err != nil && stopReason(err) == "", c.output)
	}
	assert.True(t, engineCrashed(sandbox.Output{Code: 11}))
	assert.False(t, engineCrashed(sandbox.Output{Code: 1}))
}

const sampleState = `{"resources": [
  {"mode": "managed", "type": "a", "name": "b",
	"instances": [{"attributes": {"id": "x/y", "big": 9007199254740993, "list": [{"v": "deep"}], "none": null}}]},
  {"mode": "data", "type": "a", "name": "b", "instances": [{"index_key": 0, "attributes": {"id": "read"}}]}]}`

func TestResolveID(t *testing.T) {
	known := instances([]byte(sampleState))
	for id, want := range map[string]string{
		"plain $5 {a}":                     "plain $5 {a}",
		"${a.b.id}|${ data.a.b[0].id }":    "x/y|read",
		"${a.b.big},${a.b.list[0][\"v\"]}": "9007199254740993,deep",
	} {
		got, err := resolveID(id, known)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, id := range []string{"${a.b.none}", "${a.b.list}", "${a.c.id}", "${upper(a.b.id)}", strings.Repeat("x", maxID+1)} {
		_, err := resolveID(id, known)
		require.Error(t, err, id)
	}
}

func TestBudget(t *testing.T) {
	b := newBudget()
	leave, err := b.enter(t.Context(), 10*b.bytes, true)
	require.NoError(t, err, "a run bigger than the budget must run alone")
	assert.False(t, b.memory.TryAcquire(1))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = b.enter(ctx, 1, false)
	require.ErrorIs(t, err, context.Canceled)
	leave()
	assert.True(t, b.memory.TryAcquire(b.bytes))
}

func FuzzReadHandshake(f *testing.F) {
	f.Add("1|5|unix|/a|grpc|")
	f.Fuzz(func(t *testing.T, output string) {
		if at, ok := readHandshake(output); ok {
			require.True(t, json.Valid([]byte(at.setting("a", 2))))
		}
	})
}

func FuzzResolveID(f *testing.F) {
	f.Add("${a.b.list[0].v}", sampleState)
	f.Add("${a.b.n}", `{"resources":[{"type":"a","name":"b","instances":[{"attributes":{"n":1e999999999}}]}]}`)
	f.Fuzz(func(t *testing.T, id, state string) {
		if resolved, err := resolveID(id, instances([]byte(state))); err == nil {
			require.LessOrEqual(t, len(resolved), maxID)
		}
	})
}
