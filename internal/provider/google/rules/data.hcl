rule "bucket" {
  source = "Recalled from the Cloud Storage reference: buckets"
  on     = "storage/b/*"
  keep   = ["projectNumber"]
  defaults = {
    id                                                  = name, storageClass = "STANDARD", metageneration = "1"
    projectNumber                                       = number(try(query.project, "my-project-name"))
    "iamConfiguration.publicAccessPrevention"           = "inherited"
    "iamConfiguration.uniformBucketLevelAccess.enabled" = false
    "softDeletePolicy.retentionDurationSeconds"         = "604800"
  }
  set = { location = upper(try(self.location, "US")) }
}

rule "storage-object" {
  source = "Recalled from the Cloud Storage reference: objects"
  on     = "storage/b/*/o/*"
  defaults = {
    bucket    = basename(dirname(dirname(id))), generation = "1704067200000000", metageneration = "1", storageClass = "STANDARD"
    mediaLink = "https://storage.googleapis.com/download/storage/v1/${path}?alt=media"
  }
}

rule "storage-grant-named" {
  source = "Recalled from the Cloud Storage reference: access controls are found by their entity"
  on     = ["storage/b/*/acl", "storage/b/*/defaultObjectAcl", "storage/b/*/o/*/acl"]
  name   = body.entity
}

rule "storage-notification" {
  source   = "Recalled from the Cloud Storage reference: notifications"
  on       = "storage/b/*/notificationConfigs/*"
  defaults = { id = name }
}

rule "storage-agent" {
  source = "Recalled from the Cloud Storage reference: projects.serviceAccount"
  method = "GET"
  on     = "storage/projects/*/serviceAccount"
  answer = { email_address = "service-${number(project)}@gs-project-accounts.iam.gserviceaccount.com" }
}

rule "bigquery-named" {
  source = "Recalled from the BigQuery reference: an object's id is in its reference"
  on     = ["bigquery/projects/*/datasets", "bigquery/projects/*/datasets/*/*", "bigquery/projects/*/jobs"]
  name   = try(body.tableReference.tableId, body.routineReference.routineId, body.datasetReference.datasetId, body.jobReference.jobId, "")
}

rule "bigquery-dataset" {
  source = "Recalled from the BigQuery reference: datasets"
  on     = "bigquery/projects/*/datasets/*"
  defaults = {
    id = "${project}:${name}", location = "US", "datasetReference.projectId" = project
    access = [
      { role = "WRITER", specialGroup = "projectWriters" }, { role = "OWNER", specialGroup = "projectOwners" },
      { role = "READER", specialGroup = "projectReaders" },
    ]
  }
}

rule "bigquery-table" {
  source = "Recalled from the BigQuery reference: tables"
  on     = "bigquery/projects/*/datasets/*/tables/*"
  defaults = {
    id   = "${project}:${basename(dirname(dirname(id)))}.${name}", location = try(parent.location, "US"), numBytes = "0", numRows = "0"
    type = can(self.view) ? "VIEW" : can(self.materializedView) ? "MATERIALIZED_VIEW" : can(self.externalDataConfiguration) ? "EXTERNAL" : "TABLE"
  }
}

rule "bigquery-job" {
  source   = "Recalled from the BigQuery reference: jobs"
  on       = "bigquery/projects/*/jobs/*"
  defaults = { "status.state" = "DONE", "jobReference.location" = "US" }
}

rule "bigquery-agent" {
  source = "Recalled from the BigQuery reference: projects.getServiceAccount"
  method = "GET"
  on     = "bigquery/projects/*/serviceAccount"
  answer = { email = "bq-${number(project)}@bigquery-encryption.iam.gserviceaccount.com" }
}

rule "bigquery-connection" {
  source   = "Recalled from the BigQuery Connection reference: the service gives a connection an account"
  on       = "bigqueryconnection/projects/*/locations/*/connections/*"
  defaults = { "cloudResource?.serviceAccountId" = "bqcx-${number(id)}@gcp-sa-bigquery-condel.iam.gserviceaccount.com" }
}

rule "subscription" {
  source = "Recalled from the Pub/Sub reference: subscriptions"
  on     = "pubsub/projects/*/subscriptions/*"
  defaults = {
    ackDeadlineSeconds = 10, messageRetentionDuration = "604800s", expirationPolicy = { ttl = "2678400s" }, pushConfig = {}
  }
}

rule "sql-instance" {
  source = "Recalled from the Cloud SQL reference: instances"
  on     = "sqladmin/projects/*/instances/*"
  keep   = ["region", "databaseVersion"]
  defaults = {
    project                    = project, instanceType = "CLOUD_SQL_INSTANCE", backendType = "SECOND_GEN"
    connectionName             = "${project}:${try(self.region, "us-central1")}:${name}"
    serviceAccountEmailAddress = "p${number(project)}@gcp-sa-cloud-sql.iam.gserviceaccount.com"
    ipAddresses                = [{ type = "PRIMARY", ipAddress = "192.0.2.10" }]
    serverCaCert               = { cert = "simulated", commonName = name, createTime = now }
    "settings.settingsVersion" = "1", "settings.dataDiskSizeGb" = "10", "settings.dataDiskType" = "PD_SSD"
    "settings.ipConfiguration" = { ipv4Enabled = true }, "settings.backupConfiguration" = { startTime = "00:00" }
  }
  remove = ["rootPassword"]
}

rule "sql-user" {
  source   = "Recalled from the Cloud SQL reference: users"
  on       = "sqladmin/projects/*/instances/*/users/*"
  defaults = { instance = basename(dirname(dirname(id))), project = project }
  remove   = ["password"]
}

rule "sql-user-changed" {
  source = "Recalled from the Cloud SQL reference: users.update names the user in its query"
  method = "PUT"
  on     = "sqladmin/projects/*/instances/*/users"
  update = { "users/${query.name}" = merge(get("${id}/users/${query.name}"), body) }
}

rule "sql-user-deleted" {
  source = "Recalled from the Cloud SQL reference: users.delete names the user in its query"
  method = "DELETE"
  on     = "sqladmin/projects/*/instances/*/users"
  update = { "users/${query.name}" = null }
}

rule "spanner-database-named" {
  source = "Recalled from the Spanner reference: databases.create names the database in a statement"
  on     = "spanner/projects/*/instances/*/databases"
  name   = regex("([\\w-]+)\\W*$", body.createStatement)[0]
}

rule "spanner-schema-changed" {
  source = "Recalled from the Spanner reference: databases.updateDdl"
  method = "PATCH"
  on     = "spanner/projects/*/instances/*/databases/*/ddl"
  answer = {}
}

rule "secret-version-added" {
  source = "Recalled from the Secret Manager reference: secrets.addVersion"
  method = "POST"
  on     = ["secretmanager/projects/*/secrets/*:addVersion", "secretmanager/projects/*/locations/*/secrets/*:addVersion"]
  update = {
    "versions/${length(list("${id}/versions")) + 1}"         = { state = "ENABLED" }
    "versions/${length(list("${id}/versions")) + 1}/payload" = body.payload
  }
  answer = get("${id}/versions/${length(list("${id}/versions"))}")
}

rule "secret-latest" {
  source = "Recalled from the Secret Manager reference: latest is an alias"
  on     = ["secretmanager/projects/*/secrets/*/versions/latest*", "secretmanager/projects/*/locations/*/secrets/*/versions/latest*"]
  alias  = "${dirname(id)}/${replace(name, "latest", "${length(list(dirname(id)))}")}"
}

rule "secret-accessed" {
  source = "Recalled from the Secret Manager reference: versions.access"
  method = "GET"
  on     = ["secretmanager/projects/*/secrets/*/versions/*:access", "secretmanager/projects/*/locations/*/secrets/*/versions/*:access"]
  when   = get("${id}/payload") != null
  answer = { name = path, payload = get("${id}/payload") }
}

rule "secret-version-enabled" {
  source = "Recalled from the Secret Manager reference: versions.enable"
  method = "POST"
  on     = ["secretmanager/projects/*/secrets/*/versions/*:enable", "secretmanager/projects/*/locations/*/secrets/*/versions/*:enable"]
  set    = { state = "ENABLED" }
}

rule "secret-version-disabled" {
  source = "Recalled from the Secret Manager reference: versions.disable"
  method = "POST"
  on     = ["secretmanager/projects/*/secrets/*/versions/*:disable", "secretmanager/projects/*/locations/*/secrets/*/versions/*:disable"]
  set    = { state = "DISABLED" }
}

rule "secret-version-destroyed" {
  source = "Recalled from the Secret Manager reference: versions.destroy"
  method = "POST"
  on     = ["secretmanager/projects/*/secrets/*/versions/*:destroy", "secretmanager/projects/*/locations/*/secrets/*/versions/*:destroy"]
  set    = { state = "DESTROYED" }
}

rule "crypto-key" {
  source = "Recalled from the Cloud KMS reference: a key gets a first version"
  on     = "cloudkms/projects/*/locations/*/keyRings/*/cryptoKeys/*"
  defaults = {
    "versionTemplate.algorithm" = "GOOGLE_SYMMETRIC_ENCRYPTION", "versionTemplate.protectionLevel" = "SOFTWARE"
    destroyScheduledDuration    = "2592000s", primary = { name = "${path}/cryptoKeyVersions/1", state = "ENABLED" }
  }
  children = { "cryptoKeyVersions/1" = self.versionTemplate }
}

rule "key-version-destroyed" {
  source = "Recalled from the Cloud KMS reference: cryptoKeyVersions.destroy"
  method = "POST"
  on     = "cloudkms/projects/*/locations/*/keyRings/*/cryptoKeys/*/cryptoKeyVersions/*:destroy"
  set    = { state = "DESTROY_SCHEDULED" }
}

rule "log-sink" {
  source   = "Recalled from the Cloud Logging reference: sinks"
  on       = "logging/*/*/sinks/*"
  keep     = ["writerIdentity"]
  defaults = { writerIdentity = "serviceAccount:service-${number(dirname(id))}@gcp-sa-logging.iam.gserviceaccount.com" }
}
