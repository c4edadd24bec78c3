package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/prose"
)

// fakeModel answers on both APIs with its replies in turn, and then with the last again.
type fakeModel struct {
	url     string
	mu      sync.Mutex
	replies []string
	asked   []string
}

func newFakeModel(t *testing.T, replies ...string) *fakeModel {
	m := &fakeModel{replies: replies}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *fakeModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	type object = map[string]any
	m.mu.Lock()
	defer m.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	reply := m.replies[min(len(m.asked), len(m.replies)-1)]
	m.asked = append(m.asked, string(body))
	w.Header().Set("Content-Type", "application/json")
	switch limited := gjson.GetBytes(body, "max_tokens").Int() > 0; {
	case r.URL.Path == "/v1/messages" && limited && r.Header.Get("Authorization") == "Bearer a-secret-key":
		_ = json.NewEncoder(w).Encode(object{
			"type": "message", "role": "assistant", "stop_reason": "end_turn", "content": []object{{"type": "text", "text": reply}},
			"usage": object{"input_tokens": 9000, "output_tokens": 1000},
		})
	case r.URL.Path == "/v1/chat/completions" && limited && !strings.Contains(r.Header.Get("Authorization"), "ambient"):
		_ = json.NewEncoder(w).Encode(object{
			"object": "chat.completion", "choices": []object{{"finish_reason": "stop", "message": object{"role": "assistant", "content": reply}}},
			"usage": object{"prompt_tokens": 9000, "completion_tokens": 1000, "total_tokens": 10000},
		})
	default:
		http.Error(w, `{"type": "error", "error": {"type": "authentication_error", "message": "invalid key"}}`, http.StatusUnauthorized)
	}
}

func (m *fakeModel) requests() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.asked
}

func proposing(config, assertion string) string {
	return "Here it is:\n```json\n" + prose.JSON(map[string]any{
		"steps": []map[string]string{{"action": "apply", "config": config}}, "assertion": assertion,
	}, "") + "```"
}

// The report has no configuration, and names no argument that a probe could try.
const (
	sameIDReport = "Identifiers have a wrong value\n\nProvider hashicorp/null version 3.2.0. Each `null_resource` that I make gets " +
		"a wrong value for its identifier: the same number every time."
	nullResource = "resource \"null_resource\" \"a\" {}\n"
)

func reproduceWithModel(t *testing.T, env ...string) gjson.Result {
	file := filepath.Join(t.TempDir(), "issue.md")
	require.NoError(t, os.WriteFile(file, []byte(sameIDReport), 0o600))
	cmd := programCommand(t, env, "reproduce", file, "--json", "--versions", "3.2.0,3.2.1")
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	require.NoError(t, err)
	return gjson.ParseBytes(out)
}

func TestAModelsAssertionCountsWhereVersionsDifferOnIt(t *testing.T) {
	t.Parallel()
	m := newFakeModel(t, "I am not sure.", proposing(nullResource, `null_resource.a.id != "5577006791947779410"`))
	result := reproduceWithModel(t, "REPRODESK_ANTHROPIC_TOKEN=a-secret-key", "REPRODESK_ANTHROPIC_URL="+m.url, "REPRODESK_MODEL=sage")
	require.Equal(t, `["reproduced","model","3.2.1"]`, result.Get("[outcome,origin.by,fixed_in]").Raw, result.Get("reason").Str)
	require.Contains(t, result.Get("reason").Str, "A model, sage, wrote this scenario")
	asked := m.requests()
	require.Len(t, asked, 2)
	require.Regexp(t, `the same number every time.*triggers: map of string`, asked[0])
	require.Contains(t, gjson.Get(asked[1], "messages.2.content.0.text").Str, "not the JSON object")
}

func TestAModelCannotMakeABugUp(t *testing.T) {
	t.Parallel()
	m := newFakeModel(t, proposing(nullResource, `null_resource.a.id == "what no build gives"`))
	result := reproduceWithModel(t, "REPRODESK_OPENAI_URL="+m.url+"/v1", "REPRODESK_MODEL=sage", "OPENAI_API_KEY=ambient")
	require.Equal(t, `["inconclusive","model"]`, result.Get("[outcome,origin.by]").Raw, result.Get("reason").Str)
	require.Contains(t, result.Get("reason").Str, "once a maintainer lifts this caveat")
	require.Len(t, m.requests(), 5)
}

func TestAModelIsAskedOnlyWithinItsLimits(t *testing.T) {
	t.Parallel()
	fake := githubtest.New(t)
	repo := fake.Repository("hashicorp/terraform-provider-null")
	title, body, _ := strings.Cut(sameIDReport, "\n")
	repo.Private = true
	issue := repo.Open("reporter", title, body)
	for want, env := range map[int][]string{
		0: {},
		1: {"REPRODESK_MODEL_READS_PRIVATE=true", "REPRODESK_ANTHROPIC_TOKEN=a-wrong-key"},
		2: {"REPRODESK_MODEL_READS_PRIVATE=true", "REPRODESK_MODEL_DAILY_TOKENS=29000"},
	} {
		m := newFakeModel(t, "No.")
		printed, status := runWith(t, append([]string{
			"REPRODESK_GITHUB_TOKEN=" + githubtest.Token, "REPRODESK_ANTHROPIC_TOKEN=a-secret-key", "REPRODESK_ANTHROPIC_URL=" + m.url,
		}, env...), "reproduce", string(issue.URL), "--versions", "3.2.0", "--github-url", fake.URL)
		require.Zero(t, status, printed)
		require.Len(t, m.requests(), want, printed)
	}
}
