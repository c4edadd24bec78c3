package runner_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

func sent(step record.Step, text string) bool {
	return slices.ContainsFunc(step.Traffic, func(e record.Exchange) bool { return e.Writes() && strings.Contains(e.URL+e.Request, text) })
}

func TestVault(t *testing.T) {
	t.Parallel()
	const config = `
provider "vault" { address = "https://vault.example.com" }
resource "vault_mount" "a" {
  path = "kv"
  type = "kv-v2"
}
`
	run := mustRun(t, request("hashicorp/vault", "5.9.0",
		step(scenario.Apply, config), step(scenario.Apply, config+`resource "vault_namespace" "a" { path = "a" }`)))
	require.Len(t, run.Steps, 2, run.Steps[0].Commands)
	assert.Equal(t, []any{record.Server, "Vault 1.21.4"}, []any{run.Standing(), run.Server})
	assert.True(t, sent(run.Steps[0], "/v1/sys/mounts/kv"))
	require.NotEmpty(t, run.Gaps(), lastFailure(t, run).Output)
	assert.Contains(t, run.Gaps()[0].Gap, "Enterprise")

	assert.True(t, runner.Fresh(run))
	run.Evidence, run.Server = record.Offline, ""
	assert.False(t, runner.Fresh(run), "a run from before there was a server is made again")
}

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	run := mustRun(t, request("cyrilgdn/postgresql", "1.26.0", step(scenario.Apply, `
resource "postgresql_role" "a" { name = "app" }
resource "postgresql_extension" "a" { name = "pgcrypto" }
`)))
	require.True(t, run.Through(), run.Steps[0].Commands)
	assert.True(t, sent(run.Steps[0], `CREATE ROLE "app"`), run.Steps[0].Traffic)
	assert.Equal(t, record.Server, run.Standing())
}

func TestKubernetes(t *testing.T) {
	t.Parallel()
	const plain = `
resource "kubernetes_manifest" "a" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "a", namespace = "default" }, data = { k = "v" } }
}
`
	run := mustRun(t, request("hashicorp/kubernetes", "2.38.0", step(scenario.Apply, plain), step(scenario.Apply, plain+`
resource "kubernetes_ingress_v1" "a" {
  wait_for_load_balancer = true
  metadata { name = "a" }
  spec {
    rule { host = "a.example" }
  }
}
resource "kubernetes_deployment_v1" "a" {
  metadata { name = "a" }
  spec {
    selector { match_labels = { app = "a" } }
    template {
      metadata { labels = { app = "a" } }
      spec {
        container {
          name  = "a"
          image = "nginx"
        }
      }
    }
  }
}
`)))
	require.True(t, run.Through(), run.Steps[len(run.Steps)-1].Commands)
	assert.True(t, sent(run.Steps[0], "/configmaps/a"))
	assert.Equal(t, record.Simulated, run.Standing(), "its pod only seems to run")
	run.Steps = run.Steps[:1]
	assert.Equal(t, record.Server, run.Standing())
}

func TestAnAPIThatKubernetesHasDroppedGetsAnOlderRelease(t *testing.T) {
	t.Parallel()
	run := mustRun(t, request("hashicorp/kubernetes", "2.38.0", step(scenario.Apply, `
resource "kubernetes_ingress" "a" {
  metadata { name = "a" }
  spec {
    backend {
      service_name = "a"
      service_port = 80
    }
  }
}
`)))
	require.True(t, run.Through(), run.Steps[0].Commands)
	assert.True(t, sent(run.Steps[0], "/apis/extensions/v1beta1/"))
	assert.Equal(t, "Kubernetes 1.21.2", run.Server)
	assert.True(t, runner.Fresh(run))
}

// BenchmarkStartingAServer makes runs that do nothing, one straight after another. That of random has no server.
func BenchmarkStartingAServer(b *testing.B) {
	for _, build := range [][2]string{
		{"hashicorp/random", "3.6.0"}, {"hashicorp/vault", "5.9.0"}, {"cyrilgdn/postgresql", "1.26.0"}, {"hashicorp/kubernetes", "2.38.0"},
	} {
		b.Run(scenario.ProviderName(build[0]), func(b *testing.B) {
			run := func() {
				_, err := runnertest.Runner(b).Run(b.Context(), request(build[0], build[1], step(scenario.Plan, "locals {}")))
				require.NoError(b, err)
			}
			run() // The first fetches the server.
			for b.Loop() {
				run()
			}
		})
	}
}
