provider "hashicorp/kubernetes" {
  evidence   = "server"
  plainest   = "kubernetes_namespace"
  companions = { "hashicorp/helm" = "2.17.0" }
  keeps      = ["ignore_annotations", "ignore_labels", "experiments"]
  borrows = [
    "kubernetes_annotations", "kubernetes_config_map_v1_data", "kubernetes_default_service_account", "kubernetes_default_service_account_v1",
    "kubernetes_env", "kubernetes_labels", "kubernetes_node_taint", "kubernetes_secret_v1_data",
  ]

  # From 1.34 on, an autoscaler's target needs an API group, which the provider's own examples leave out.
  server "Kubernetes 1.33.4" {
    port     = 6443
    protocol = "https"
    spare    = true
    headers  = { Authorization = "Bearer admin" }
    plumbing = "^/(version|openapi/.*|api|api/v1|apis(/[^/]+){0,2})/?$"
    env      = { KUBE_CONFIG_PATH = "/scratch/home/.kube/config" }
    home = { ".kube/config" = <<-YAML
      apiVersion: v1
      kind: Config
      current-context: run
      clusters: [{name: run, cluster: {server: "http://127.0.0.1:6443"}}]
      contexts: [{name: run, context: {cluster: run}}]
    YAML
    }
    files = {
      "etc/hosts"  = "127.0.0.1 localhost\n"
      "tokens.csv" = "admin,admin,admin,system:masters\n"
      "kubeconfig" = <<-YAML
        apiVersion: v1
        kind: Config
        current-context: run
        clusters: [{name: run, cluster: {server: "https://127.0.0.1:6443", insecure-skip-tls-verify: true}}]
        users: [{name: admin, user: {token: admin}}]
        contexts: [{name: run, context: {cluster: run, user: admin}}]
      YAML
    }

    program "etcd" {
      package    = "etcd=3.4.16"
      args       = ["--data-dir=/scratch/etcd", "--heartbeat-interval=10", "--election-timeout=100"]
      ready_text = "ready to serve client requests"
    }
    # The key of the certificate that it makes for itself signs service accounts' tokens too.
    program "kube-apiserver" {
      package = "kubernetes-server=1.33.4"
      args = [
        "--etcd-servers=http://127.0.0.1:2379", "--bind-address=127.0.0.1", "--advertise-address=10.0.0.1", "--cert-dir=/scratch/certs",
        "--service-cluster-ip-range=10.96.0.0/16", "--token-auth-file=/scratch/tokens.csv", "--authorization-mode=RBAC",
        "--service-account-issuer=https://kubernetes.default.svc", "--service-account-key-file=/scratch/certs/apiserver.key",
        "--service-account-signing-key-file=/scratch/certs/apiserver.key", "--allow-privileged", "--enable-priority-and-fairness=false",
        "--watch-cache=false",
      ]
      ready_path = "/readyz"
    }
    program "kube-controller-manager" {
      package = "kubernetes-server=1.33.4"
      args = [
        "--kubeconfig=/scratch/kubeconfig", "--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=1000",
        "--root-ca-file=/scratch/certs/apiserver.crt", "--service-account-private-key-file=/scratch/certs/apiserver.key",
        "--flex-volume-plugin-dir=/scratch/plugins",
      ]
      ready_path = "/api/v1/namespaces/default/serviceaccounts/default"
    }

    # The last release that serves all of the beta APIs that the provider has resources for.
    older "Kubernetes 1.21.2" {
      for = [
        "kubernetes_certificate_signing_request", "kubernetes_cron_job", "kubernetes_csi_driver", "kubernetes_ingress",
        "kubernetes_horizontal_pod_autoscaler_v2beta2", "kubernetes_pod_disruption_budget", "kubernetes_pod_security_policy",
        "kubernetes_pod_security_policy_v1beta1", "apiextensions.k8s.io/v1beta1", "autoscaling/v2beta2", "batch/v1beta1",
        "extensions/v1beta1", "networking.k8s.io/v1beta1", "policy/v1beta1", "rbac.authorization.k8s.io/v1beta1",
      ]
      packages = { "kubernetes-server=1.33.4" = "kubernetes-server=1.21.2" }
    }
  }

  missing {
    error  = "namespaces \\\\?\"([a-z0-9-]+)\\\\?\" not found"
    create = "kubernetes_namespace"
    body   = "metadata {\nname = \"NAME\"\n}"
  }
}

provider "hashicorp/helm" {
  evidence   = "server"
  server_of  = "hashicorp/kubernetes"
  companions = { "hashicorp/kubernetes" = "2.38.0" }
  keeps      = ["experiments", "helm_driver", "burst_limit", "debug"]

  missing {
    error = "namespaces \"([a-z0-9-]+)\" not found"
    body  = "create_namespace = true"
  }

  remote {
    types    = ["helm_release", "helm_template"]
    argument = "chart"
    drops    = ["repository", "repository_username", "repository_password", "version", "verify", "keyring"]
    folder   = "chart"
    files = {
      "Chart.yaml"            = "apiVersion: v2\nname: example\nversion: 0.1.0\n"
      "templates/values.yaml" = <<-YAML
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: {{ .Release.Name }}
        data:
          values: {{ toJson .Values | quote }}
      YAML
    }
  }
}
