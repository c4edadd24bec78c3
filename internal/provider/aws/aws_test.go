package aws

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Package runner tests this with the real moto and provider. Here a server
// plays the answers that moto gives only on rare calls.

func request(service, target, body string) backend.Request {
	header := http.Header{"Authorization": {"AWS4-HMAC-SHA256 Credential=k/20260101/eu-west-1/" + service + "/aws4_request"}}
	if target != "" {
		header.Set("X-Amz-Target", "Service_2020."+target)
	} else if body != "" {
		header.Set("Content-Type", "application/x-www-form-urlencoded; charset=utf-8")
	}
	return backend.Request{
		Method: http.MethodPost, URL: &url.URL{Scheme: "https", Host: service + ".amazonaws.com", Path: "/"}, Header: header, Body: []byte(body),
	}
}

func answering(t *testing.T, status int, body string) *Simulator {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Asked-Of", r.Host)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return New("5.0.0", func() (net.Conn, error) { return net.Dial("tcp", server.Listener.Addr().String()) })
}

func TestAnswer(t *testing.T) {
	for _, c := range []struct {
		status    int
		body, gap string
	}{
		{200, `{"note": "not implemented"}`, ""},
		{404, `<Error><Code>NoSuchBucket</Code></Error>`, ""},
		{404, "<!doctype html>\n<title>404 Not Found</title>", "moto does not implement logs PutThing"},
		{404, "Not yet implemented", "moto does not implement logs PutThing"},
		{500, "<!doctype html>\n<title>500 Internal Server Error</title>", "moto does not implement, or fails at, logs PutThing"},
	} {
		asked := request("logs", "PutThing", "{}")
		response := answering(t, c.status, c.body).Answer(asked)
		assert.Equal(t, c.gap, response.Gap)
		assert.Equal(t, []record.Rule{Rule("5.0.0")}, response.Rules)
		assert.Equal(t, "https://logs.amazonaws.com/#PutThing", asked.URL.String())
		if c.gap == "" {
			assert.Equal(t, c.status, response.Status)
			assert.Equal(t, c.body, string(response.Body))
			assert.Equal(t, "logs.amazonaws.com", response.Header.Get("Asked-Of"))
		} else {
			assert.Equal(t, http.StatusBadRequest, response.Status, "another status is retried, or read as a deletion")
		}
	}
}

func TestNoAnswer(t *testing.T) {
	dead := New("5.0.0", func() (net.Conn, error) { return nil, errors.New("it ran out of memory") })
	assert.Equal(t, "moto gave no answer to iam GetRole: it ran out of memory", dead.Answer(request("iam", "", "Action=GetRole")).Gap)

	control := request("iam", "", "")
	control.URL.Path = "/moto-api/reset"
	assert.Contains(t, answering(t, 200, "").Answer(control).Gap, "control interface")
}

func TestEndlessWait(t *testing.T) {
	s := answering(t, 200, "{}")
	for range maxTimes {
		require.Empty(t, s.Answer(request("ecs", "DescribeThing", "{}")).Gap)
	}
	assert.Empty(t, s.Answer(request("ecs", "DescribeOther", "{}")).Gap)
	assert.Contains(t, s.Answer(request("ecs", "DescribeThing", "{}")).Gap, "keeps repeating ecs DescribeThing")
	s.BeginCommand()
	assert.Empty(t, s.Answer(request("ecs", "DescribeThing", "{}")).Gap)

	var w waits
	now, polls := time.Now(), 0
	for ; ; polls++ {
		repeated, stuck := w.count(request("ecs", "DescribeThing", "{}"), now)
		assert.Equal(t, polls >= patientTimes, repeated)
		if stuck {
			break
		}
		now = now.Add(10 * time.Second)
	}
	assert.Equal(t, 16, polls)
}

func TestRefuse(t *testing.T) {
	const fields = "<Code>No</Code><Message>a &lt; b</Message>"
	for _, c := range []struct{ service, target, body, want string }{
		{"s3", "", "", "<Error>" + fields + "</Error>"},
		{"ec2", "", "Action=A", "<Response><Errors><Error>" + fields + "</Error></Errors></Response>"},
		{"route53", "", "", "<ErrorResponse><Error>" + fields + "</Error></ErrorResponse>"},
		{"cloudfront", "", "", "<ErrorResponse><Error>" + fields + "</Error></ErrorResponse>"},
		{"iam", "", "Action=A", "<ErrorResponse><Error>" + fields + "</Error></ErrorResponse>"},
		{"logs", "A", "{}", `{"__type":"No","message":"a \u003c b"}`},
	} {
		response := new(Simulator).Refuse(request(c.service, c.target, c.body), scenario.Refusal{Status: 409, Code: "No", Message: "a < b"})
		assert.Equal(t, c.want, string(response.Body), c.service)
		assert.Equal(t, 409, response.Status)
	}
}

func TestAccount(t *testing.T) {
	with := func(config string) scenario.Scenario {
		return scenario.Scenario{Steps: []scenario.Step{{Variants: []scenario.Variant{{Files: map[string]string{"main.tf": config}}}}}}
	}
	assert.NotContains(t, string(credentials(with(`name = "prod"`))), "[prod]")
	assert.Contains(t, string(credentials(with(`locals { p = "prod" } profile = local.p`))), "[prod]")
	assert.Equal(t, []string{"MOTO_IAM_LOAD_MANAGED_POLICIES=false"}, serverEnv(with("")))
	assert.Equal(t, []string{"MOTO_IAM_LOAD_MANAGED_POLICIES=true"}, serverEnv(with(`"arn:aws:iam::aws:policy/ReadOnlyAccess"`)))
}

func TestMarkLosses(t *testing.T) {
	replan := func(before, after string) []record.Command {
		plan := `{"resource_changes": [{"change": {"before": ` + before + `, "after": ` + after + `}}]}`
		return []record.Command{{Phase: record.PhaseReplan, Plan: json.RawMessage(plan)}}
	}
	drift := replan(`{"storage_class": "", "size": 1}`, `{"storage_class": "COLD", "size": 1}`)
	inconsistent := []record.Command{{Phase: record.PhaseApply, Diagnostics: []record.Diagnostic{
		{Detail: "produced an unexpected new value: .rule[0].storage_class: was COLD, but now null."},
	}}}
	const sentJSON, lostJSON = `{"Size": 1, "StorageClass": "COLD"}`, "moto accepted StorageClass in CreateThing and did not give it back"
	for name, c := range map[string]struct {
		sent, read, gap string
		commands        []record.Command
		symptom         scenario.Symptom
	}{
		"dropped":                  {sent: sentJSON, read: `{"Thing": {"Size": 1}}`, commands: drift, gap: lostJSON},
		"update ignored":           {sent: sentJSON, read: `{"StorageClass": "HOT"}`, commands: drift, gap: lostJSON},
		"provider fails to read":   {sent: sentJSON, read: `{"Thing": {"storageClass": "COLD"}}`, commands: drift},
		"provider fails to send":   {sent: `{"Size": 1}`, read: `{"Size": 1}`, commands: drift},
		"another member is lost":   {sent: sentJSON, read: `{"StorageClass": "COLD"}`, commands: drift},
		"lost, but nothing drifts": {sent: sentJSON, read: `{}`},
		"inconsistent result":      {sent: sentJSON, read: `{}`, commands: inconsistent, gap: lostJSON},
		"wrong value": {
			sent: sentJSON, read: `{}`, gap: lostJSON,
			symptom: scenario.Symptom{Kind: scenario.WrongValue, Attributes: []string{"storage_class"}},
		},
		"query, returned": {
			sent: "Action=CreateThing&Tags.member.1.Key=a&Tags.member.1.Value=b", commands: replan(`{"tags": {}}`, `{"tags": {"a": "b"}}`),
			read: "<R><tagSet><item><key>a</key><value>b</value></item></tagSet></R>",
		},
		"query, lost": {
			sent: "Action=CreateThing&Tags.member.1.Key=a&Tags.member.1.Value=b", commands: replan(`{"tags": {}}`, `{"tags": {"a": "b"}}`),
			read: "<R><tagSet/></R>", gap: "moto accepted Tags.Key in CreateThing and did not give it back",
		},
	} {
		step := record.Step{Commands: c.commands, Traffic: []record.Exchange{
			{Phase: record.PhasePlan, Method: "POST", URL: "https://a/#DescribeThing", Status: 200, Response: c.sent},
			{Phase: record.PhaseApply, Method: "POST", URL: "https://a/#CreateThing", Status: 200, Request: c.sent, Response: c.sent},
			{Phase: record.PhaseReplan, Method: "POST", URL: "https://a/#DescribeThing", Status: 200, Response: c.read},
		}}
		witness{symptom: c.symptom, sent: map[string]bool{}}.Review(&step)
		assert.Equal(t, c.gap, step.Traffic[1].Gap, name)
	}
}

func TestMarkInventions(t *testing.T) {
	const gap = `moto made up the value "HOT" of StorageClass in DescribeThing`
	plan := func(change string) record.Step {
		return record.Step{
			Commands: []record.Command{{Phase: record.PhasePlan, Plan: []byte(`{"resource_changes": [{"change": ` + change + `}]}`)}},
		}
	}
	drift := plan(`{"before": {"storage_class": "HOT"}, "after": {"storage_class": null}}`)
	for name, c := range map[string]struct {
		step                 record.Step
		kind                 scenario.Kind
		attribute, sent, gap string
	}{
		"drift":                   {step: drift, attribute: "storage_class", gap: gap},
		"sent in an earlier step": {step: drift, attribute: "storage_class", sent: `{"Class": "HOT"}`},
		"not the symptom":         {step: drift, attribute: "size"},
		"made up, but steady": {step: plan(`{"before": {"storage_class": "HOT"}, "after": {"storage_class": "HOT"}}`),
			attribute: "storage_class"},
		"computed in a replacement": {step: plan(`{"before": {"storage_class": "HOT"}, "after_unknown": {"storage_class": true}}`),
			attribute: "storage_class"},
		"wrong value": {
			step: record.Step{State: []byte(`{"storage_class": "HOT"}`)}, kind: scenario.WrongValue, attribute: "storage_class", gap: gap,
		},
		"inconsistent result": {attribute: "storage_class", gap: gap, step: record.Step{Commands: []record.Command{{
			Phase:       record.PhaseApply,
			Diagnostics: []record.Diagnostic{{Detail: `unexpected new value: .storage_class: was null, but now cty.StringVal("HOT").`}},
		}}}},
	} {
		w := witness{symptom: scenario.Symptom{Kind: c.kind, Attributes: []string{c.attribute}}, sent: map[string]bool{}}
		w.Review(&record.Step{Traffic: []record.Exchange{{Method: "POST", URL: "https://a/#CreateThing", Request: c.sent}}})
		c.step.Traffic = []record.Exchange{{Method: "POST", URL: "https://a/#DescribeThing", Status: 200, Response: `{"StorageClass": "HOT"}`}}
		w.Review(&c.step)
		assert.Equal(t, c.gap, c.step.Traffic[0].Gap, name)
	}
}

func FuzzMembersOf(f *testing.F) {
	for _, seed := range []string{`{"a": [{"b": 1}]}`, "<a><b>c</b></a>", "</a>", "Action=A&B.member.1=c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, m := range membersOf(body) {
			require.LessOrEqual(t, len(m.path), maxDepth)
			_ = m.key()
		}
	})
}
