provider "hashicorp/azurerm" {
  plainest = "azurerm_resource_group"
  evidence   = "simulated"
  companions = { "hashicorp/azuread" = "3.8.0" }
  settings   = <<-HCL
    provider "azurerm" {
      features {}
    }
  HCL

  # From the 5.0 upgrade guide. An argument whose new name has the same words needs no line here.
  renames = {
    azurerm_ = {
      managed_hsm_key_id             = "key_vault_key_id"
      ultra_ssd_disk_iops_read_write = "disk_iops_read_write"
      ultra_ssd_disk_mbps_read_write = "disk_mbps_read_write"
    }
    azurerm_api_management = {
      key_vault_id = "key_vault_certificate_id"
    }
    azurerm_application_gateway = {
      verify_client_cert_issuer_dn = "verify_client_certificate_issuer_dn"
    }
    azurerm_cdn_frontdoor_custom_domain = {
      minimum_tls_version = "minimum_version"
    }
    azurerm_data_factory = {
      key_vault_sas_token            = "sas_token_linked_key_vault_key"
      msi_work_space_resource_id     = "msi_workspace_id"
      moniter_metrics_after_duration = "monitor_metrics_after_duration"
    }
    azurerm_eventgrid = {
      eventhub_endpoint_id          = "eventhub_id"
      hybrid_connection_endpoint_id = "hybrid_connection_id"
      service_bus_queue_endpoint_id = "service_bus_queue_id"
      service_bus_topic_endpoint_id = "service_bus_topic_id"
      source_arm_resource_id        = "source_resource_id"
    }
    azurerm_federated_identity_credential = {
      parent_id = "user_assigned_identity_id"
    }
    azurerm_hdinsight = {
      storage_resource_id          = "storage_account_id"
      storage_container_id         = "storage_container_url"
      managed_identity_resource_id = "user_assigned_identity_id"
    }
    azurerm_kubernetes_cluster = {
      container_log_max_line = "container_log_max_files"
    }
    azurerm_kusto = {
      cluster_resource_id          = "cluster_id"
      eventgrid_resource_id        = "eventgrid_event_subscription_id"
      managed_identity_resource_id = "managed_identity_id"
    }
    azurerm_mssql = {
      storage_endpoint = "blob_storage_endpoint"
    }
    azurerm_network_watcher_flow_log = {
      network_security_group_id = "target_resource_id"
    }
    azurerm_orchestrated_virtual_machine_scale_set = {
      vm_sizes = "virtual_machine_size"
    }
    azurerm_private_dns = {
      zone_name = "private_dns_zone_id"
    }
    azurerm_storage_share = {
      storage_share_id = "storage_share_url"
    }
  }
}
