package runner_test

import (
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

const cloudURL = "http://127.0.0.1:3128"

// stateServer is the smallest cloud: it answers every request with an empty state.
type stateServer struct {
	mu      sync.Mutex
	traffic []record.Exchange
	steps   []int
	changed string
	closed  bool
}

func (*stateServer) Setup() backend.Setup {
	return backend.Setup{Env: []string{"TF_VAR_url=" + cloudURL, "TF_VAR_ca=/scratch/ca.pem"}}
}

func (*stateServer) Idle() bool           { return false }
func (*stateServer) CA() []byte           { return []byte("the certificate") }
func (s *stateServer) BeginStep(step int) { s.steps = append(s.steps, step) }
func (s *stateServer) Close()             { s.closed = true }

func (s *stateServer) Serve(listener net.Listener) {
	server := http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.traffic = append(s.traffic, record.Exchange{Method: r.Method, URL: r.URL.Path})
		_, _ = io.WriteString(w, `{"version": 4, "serial": 1, "lineage": "a", "outputs": {}}`)
	})}
	_ = server.Serve(listener)
}

func (s *stateServer) Traffic() []record.Exchange {
	s.mu.Lock()
	defer s.mu.Unlock()
	traffic := s.traffic
	s.traffic = nil
	return traffic
}

func (s *stateServer) Change(id string, change scenario.CloudChange) error {
	if !change.Delete {
		return errors.New("only deleting is simulated")
	}
	s.changed = id
	return nil
}

func TestSimulatedRun(t *testing.T) {
	t.Parallel()
	cloud := &stateServer{}
	change := func(remove bool) scenario.Step {
		return scenario.Step{Action: scenario.Cloud, Cloud: &scenario.CloudChange{Address: "random_pet.a", Delete: remove}}
	}
	config := pet + "\n" + readState("URL") + `
variable "url" {}
variable "ca" {}
output "ca" { value = file(var.ca) }`
	config = strings.Replace(config, `"URL"`, "var.url", 1)
	run, err := runnertest.Runner(t).Unchecked(nil).WithCloud(random, cloud).Run(t.Context(),
		request(random, goodRandom, step(scenario.Apply, config), change(true), change(false)))
	require.NoError(t, err)
	requireClean(t, run)
	assert.Equal(t, record.Simulated, run.Evidence)
	assert.Equal(t, "the certificate", gjson.GetBytes(run.Steps[0].State, "outputs.ca.value").String())
	assert.Contains(t, run.Steps[0].Traffic, record.Exchange{Phase: record.PhasePlan, Method: "GET", URL: "/"})
	assert.Contains(t, run.Steps[0].Traffic, record.Exchange{Phase: record.PhaseReplan, Method: "GET", URL: "/"})
	assert.Equal(t, gjson.GetBytes(run.Steps[0].State, `resources.#(type=="random_pet").instances.0.attributes.id`).Str, cloud.changed)
	assert.Equal(t, "changing random_pet.a in the simulated cloud: only deleting is simulated", run.Stopped)
	assert.Equal(t, []int{1, 2, 3}, cloud.steps)
	assert.True(t, cloud.closed)
}

// This build never seeds its generator, so each process makes the same ids in
// the same order, and a provider's id tells how often it was started.
func TestCloudProviderIsStartedOncePerStep(t *testing.T) {
	t.Parallel()
	const null, unseeded, firstID = "hashicorp/null", "3.2.0", "5577006791947779410"
	for _, engine := range []record.Engine{record.Tofu, record.Terraform} {
		config := "data \"null_data_source\" \"a\" {}\nresource \"null_resource\" \"a\" {}"
		req := request(null, unseeded, step(scenario.Apply, config))
		req.Engine = engine
		id := func(run record.Run) string {
			requireClean(t, run)
			return gjson.GetBytes(run.Steps[0].State, `resources.#(type=="null_resource").instances.0.attributes.id`).String()
		}
		assert.Equal(t, firstID, id(mustRun(t, req)), "a local provider starts afresh for apply")

		run, err := runnertest.Runner(t).WithCloud(null, &stateServer{}).Run(t.Context(), req)
		require.NoError(t, err)
		assert.NotContains(t, []string{firstID, ""}, id(run), "the data source took the first number during plan")

		req.Scenario.Steps = []scenario.Step{step(scenario.Apply, config+"\nprovider \"null\" { alias = \"b\" }")}
		run, err = runnertest.Runner(t).WithCloud(null, &stateServer{}).Run(t.Context(), req)
		require.NoError(t, err)
		assert.Equal(t, firstID, id(run), "each alias needs its own process")
	}
}

func TestPanicOfACloudProvider(t *testing.T) {
	t.Parallel()
	req := request(random, "3.5.0", step(scenario.Apply, noCharset))
	for _, req.Engine = range []record.Engine{record.Tofu, record.Terraform} {
		run, err := runnertest.Runner(t).WithCloud(random, &stateServer{}).Run(t.Context(), req)
		require.NoError(t, err)
		found, err := runnertest.Runner(t).WithCloud(random, &stateServer{}).Validate(t.Context(), req)
		require.NoError(t, err)
		assert.Empty(t, record.Command{Diagnostics: found[0]}.Errors())
		assert.Regexp(t, `^panic: crypto/rand: argument to Int is <= 0\n+goroutine`, lastFailure(t, run).Panic)
	}
}

// A cloud's provider is reached through the relay, which must hide neither a type nor a crash.
func TestATrimmedSchemaChangesNoResult(t *testing.T) {
	t.Parallel()
	const crashing = "resource \"random_string\" \"a\" {\n  length = 8\n  special = false\n" +
		"  upper = false\n  lower = false\n  numeric = false\n}"
	for _, engine := range []record.Engine{record.Tofu, record.Terraform} {
		// The second step must still know the type that only its state has.
		req := request(random, "3.6.0", step(scenario.Apply, pet), step(scenario.Apply, ""), step(scenario.Apply, crashing))
		req.Engine = engine
		run, err := runnertest.Runner(t).WithCloud(random, &stateServer{}).Run(t.Context(), req)
		require.NoError(t, err)
		require.Empty(t, run.Stopped)
		require.True(t, firstChange(t, run.Steps[1].Commands[0]).Actions.Delete())
		failure := lastFailure(t, run)
		require.Contains(t, failure.Panic, "panic: crypto/rand")
		require.Equal(t, "Plugin did not respond", failure.Errors()[0].Summary)
	}
}

func TestASimulatedProviderHasABackend(t *testing.T) {
	for _, profile := range provider.All() {
		if profile.Evidence == record.Simulated {
			assert.Contains(t, runner.Services, profile.Address)
		}
	}
	for address := range runner.Services {
		assert.True(t, provider.Of(address).HasBackend(), address)
	}
}
