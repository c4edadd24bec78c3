package api_test

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/web/api"
)

// inTools runs go in a module of its own, which keeps the generator out of Reprodesk's.
func inTools(t *testing.T, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = "testdata/tools"
	out, err := cmd.CombinedOutput()
	return regexp.MustCompile(`(?m)^go: downloading .*\n`).ReplaceAllString(string(out), ""), err
}

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestAGeneratedClientDrivesAWholeFlow(t *testing.T) {
	d := openDesk(t, api.DefaultRates).withWorkers().as("bot", "propose")
	generated := write(t, "client.go", "")
	out, err := inTools(t, "tool", "oapi-codegen", "-generate", "types,client", "-package",
		"main", "-o", generated, write(t, "openapi.json", d.get("/openapi.json").body))
	require.NoError(t, err, out)
	overlay, _ := json.Marshal(object{"Replace": object{"bot/client.go": generated}})
	out, err = inTools(t, "run", "-overlay", write(t, "overlay.json", string(overlay)), "./bot", d.site+api.Prefix, d.token, report)
	require.NoError(t, err, out)
	require.Equal(t, "not_reproduced\nadopted\nfix_verified 3.5.1\n", out)

	require.Equal(t, `[2,"bot (token)"]`, d.get("/issues/1/scenario").at("[revision,author]"))
	bad := d.get("/issues/1/runs").at(`items.#(verdict=="affected").id`)
	require.Contains(t, d.get("/issues/1/runs/"+bad).at("steps.0.commands.#(failed==true).output"), "exceeds 72 bytes")
	require.NotContains(t, d.get("/issues/1/runs/"+bad).body, "resource_changes")
	require.Contains(t, d.get("/issues/1/runs/"+bad+"?raw=true").body, "resource_changes")
	require.Contains(t, d.get("/issues/1/export/test.go").body, "func Test")
	require.Equal(t, "application/zip", http.DetectContentType([]byte(d.get("/issues/1/export/scenario.zip").body)))
	require.Equal(t, `[["3.5.1",0],["3.5.0",1]]`, d.get("/providers/hashicorp/random/releases").at("items.#.[version,bugs]"))
	require.Equal(t, "[1]", d.get("/providers/hashicorp/random/releases/3.5.1").at("effects.fixed.#.issue_id"))
	require.Equal(t, "[1]",
		d.get("/providers/hashicorp/random/upgrade?from=3.5.0&resources=random_password,random_id").at("bugs.lost.#.issue_id"))
}

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+string(token))
	}
	return http.DefaultTransport.RoundTrip(r)
}

// agent returns a function that calls a tool. A tool's error has the status 1.
func (d desk) agent() (*sdk.ClientSession, func(string, object) answer) {
	transport := &sdk.StreamableClientTransport{Endpoint: d.site + "/mcp", HTTPClient: &http.Client{Transport: bearer(d.token)}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "agent", Version: "1"}, nil).Connect(d.t.Context(), transport, nil)
	require.NoError(d.t, err)
	d.t.Cleanup(func() { _ = session.Close() })
	return session, func(tool string, arguments object) (a answer) {
		result, err := session.CallTool(d.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		require.NoError(d.t, err)
		if a.body = result.Content[0].(*sdk.TextContent).Text; result.IsError {
			a.status = 1
		}
		return a
	}
}

func TestTheOfficialMCPClientDrivesAWholeFlow(t *testing.T) {
	d := openDesk(t, api.DefaultRates).withWorkers()
	session, call := d.as("agent", "propose").agent()
	tools, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, tools.Tools, 18)
	listed, _ := json.Marshal(tools)
	require.NotContains(t, string(listed), "$ref")

	issue := call("post_report", object{"title": "Long passwords fail", "body": report})
	for issue.at("work") == "queued" || issue.at("work") == "running" {
		issue = call("get_issue", object{"id": 1, "wait": 55})
	}
	require.Equal(t, "not_reproduced", issue.at("outcome"), issue.body)
	config := call("get_scenario", object{"id": 1}).at(`scenario.steps.0.files.main\.tf`)
	propose := func(scenario object) answer {
		p := call("propose_scenario", object{"id": 1, "scenario": scenario})
		for p.at("state") == "pending" {
			p = call("get_proposal", object{"id": 1, "proposal": p.at("id"), "wait": 55})
		}
		return p
	}

	mistyped := propose(applying(strings.Replace(config, "length", "length = 96\n  size", 1)))
	require.Equal(t, `["rejected",1,"Unsupported argument","main.tf",3]`,
		mistyped.at("[state,runs.0.failed_step,runs.0.errors.0.summary,runs.0.errors.0.file,runs.0.errors.0.line]"), mistyped.body)
	require.Equal(t, "adopted", propose(applying(strings.Replace(config, "16", "96", 1))).at("state"))
	const status = "[status,boundaries.fixed_in]"
	require.Equal(t, `["fix_verified","3.5.1"]`, call("get_fix_status", object{"id": 1}).at(status))

	// An assertion that no build can meet would make the fixed one look affected.
	rigged := applying(config)
	rigged["symptom"] = object{"kind": "wrong_value", "address": "random_password.db", "assertion": "random_password.db.length == 1"}
	require.Equal(t, `["held",["affected","affected"]]`, propose(rigged).at("[state,versions.#.verdict]"))
	require.Equal(t, `["fix_verified","3.5.1"]`, call("get_fix_status", object{"id": 1}).at(status))
	require.Contains(t, d.get("//issues/1").body, "Adopt as the issue")
	require.Equal(t, 409, d.submit("//issues/1/proposals/3/adopt", "base=1").status)
	d.submit("//issues/1/proposals/3/adopt", "base=2")
	require.Equal(t, `[3,"wrong_value"]`, d.get("/issues/1").at("[revision,symptom]"))
}

func TestToolsKeepTheAPIsRules(t *testing.T) {
	d := openDesk(t, unlimited)
	d.put("acme/secret", 1, "A secret bug")
	_, anonymous := d.agent()
	_, insider := d.as("insider", "private").agent()
	require.Equal(t, "A secret bug", insider("find_issue", object{"owner": "acme", "name": "secret", "number": 1}).at("title"))
	for says, refused := range map[string]answer{
		`"status":404`:              anonymous("get_thread", object{"id": 1}),
		`"status":401`:              anonymous("post_report", object{"title": "x", "body": "x"}),
		`"status":403`:              insider("post_report", object{"title": "x", "body": "x"}),
		"needs the argument id":     insider("get_issue", nil),
		`has no argument "verdict"`: insider("get_issue", object{"id": 1, "verdict": "affected"}),
		"path.id":                   insider("get_issue", object{"id": "1/notes"}),
	} {
		require.Equal(t, 1, refused.status, says)
		require.Contains(t, refused.body, says)
	}
	d.want(403, "POST", "//mcp", "{}", "Origin", "https://elsewhere.test")
}

func TestTheManualsExamples(t *testing.T) {
	d := openDesk(t, api.DefaultRates).withWorkers().as("bot", "propose")
	manual, err := os.ReadFile("../../docs/api.md")
	require.NoError(t, err)
	var script, want strings.Builder
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(string(manual), -1) {
		for line := range strings.Lines(block[1]) {
			if line[0] == '$' || line[0] == '>' {
				script.WriteString(strings.TrimPrefix(line[1:], " "))
			} else {
				want.WriteString(line)
			}
		}
	}
	require.Contains(t, want.String(), "fix_verified")
	path := os.Getenv("PATH")
	for _, program := range []string{"curl", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			found, err := runnertest.Toolchain(t).Program(t.Context(), program, program)
			require.NoError(t, err)
			path += ":" + filepath.Dir(found)
		}
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script.String())
	cmd.Dir, cmd.Env = t.TempDir(), []string{"PATH=" + path, "API=" + d.site + api.Prefix, "TOKEN=" + d.token}
	out, err := cmd.CombinedOutput()
	require.Equal(t, want.String(), string(out))
	require.NoError(t, err)
}
