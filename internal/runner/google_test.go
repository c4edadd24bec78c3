package runner_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Every recipe, and the commonest resources that need rules, apply and then plan no change.
func TestGoogle(t *testing.T) {
	t.Parallel()
	run := mustRun(t, request("hashicorp/google", "7.33.0", step(scenario.Apply, provider.Recipes()["google.tf"]+`
resource "google_project_service" "a" { service = "run.googleapis.com" }
resource "google_project_iam_member" "a" {
  project = google_project_service.a.project
  role    = "roles/viewer"
  member  = google_service_account.example.member
}
resource "google_storage_bucket_object" "a" {
  bucket  = google_storage_bucket.example.name
  name    = "a/b.txt"
  content = "text"
}
resource "google_secret_manager_secret" "a" {
  secret_id = "a"
  replication {
    auto {}
  }
}
resource "google_secret_manager_secret_version" "a" {
  secret      = google_secret_manager_secret.a.id
  secret_data = "hidden"
}
resource "google_sql_user" "a" {
  instance = google_sql_database_instance.example.name
  name     = "a"
  password = "hidden"
}
resource "google_dns_managed_zone" "a" {
  name     = "a"
  dns_name = "example.com."
}
resource "google_dns_record_set" "a" {
  managed_zone = google_dns_managed_zone.a.name
  name         = "www.example.com."
  type         = "A"
  ttl          = 60
  rrdatas      = ["192.0.2.1"]
}
`)))
	require.Empty(t, run.Gaps())
	_, failed, _ := run.Failure()
	require.True(t, run.Through(), failed.Output)
	replan, _ := run.Steps[0].Command(record.PhaseReplan)
	changes, err := replan.Changes()
	require.NoError(t, err)
	for _, change := range changes {
		t.Errorf("the next plan changes %s: %v %v", change.Address, change.Forcing, change.Paths)
	}
}
