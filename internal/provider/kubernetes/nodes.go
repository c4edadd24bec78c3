// Package kubernetes stands in for the nodes of a cluster, which no run has.
package kubernetes

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/provider/server"
	"github.com/reprodesk/reprodesk/internal/record"
)

// Nodes says that pods run and that load balancers have an address, so that a provider that waits for them goes on.
var Nodes = &server.StandIn{
	Rule: record.Rule{Name: "pods run and load balancers have an address", Digest: "2", Source: "no node or cloud stands behind the cluster"},
	Run: func(ctx context.Context, api server.API, acted func()) {
		go settle(ctx, api, "/apis/networking.k8s.io/v1", "ingresses", addressStatus, acted)
		go settle(ctx, api, "/api/v1", "services", serviceStatus, acted)
		settle(ctx, api, "/api/v1", "pods", podStatus, acted)
	},
}

// settle watches one kind of object until the run ends, and gives each the status that is returned for it, if any.
func settle(ctx context.Context, api server.API, group, kind string, status func(gjson.Result) string, acted func()) {
	watch, err := api.Do(ctx, http.MethodGet, group+"/"+kind+"?watch=true", "", nil)
	if err != nil {
		return // A provider that waits for the object then meets a gap.
	}
	defer watch.Body.Close()
	for events := json.NewDecoder(watch.Body); ; {
		var event struct{ Object json.RawMessage }
		if events.Decode(&event) != nil {
			return
		}
		object := gjson.ParseBytes(event.Object)
		if patch := status(object); patch != "" {
			acted()
			path := group + "/namespaces/" + object.Get("metadata.namespace").Str + "/" + kind + "/" + object.Get("metadata.name").Str
			body := strings.NewReader(`{"status":` + patch + `}`)
			if answer, err := api.Do(ctx, http.MethodPatch, path+"/status", "application/merge-patch+json", body); err == nil {
				answer.Body.Close()
			}
		}
	}
}

func podStatus(pod gjson.Result) string {
	switch {
	case pod.Get("status.phase").Str != "Pending":
		return ""
	case pod.Get(`metadata.ownerReferences.#(kind=="Job")`).Exists() || pod.Get(`metadata.annotations.helm\.sh/hook`).Exists():
		return `{"phase":"Succeeded"}`
	}
	return `{"phase":"Running","conditions":[{"type":"Ready","status":"True","lastTransitionTime":` +
		pod.Get("metadata.creationTimestamp").Raw + `}]}`
}

func serviceStatus(service gjson.Result) string {
	if service.Get("spec.type").Str != "LoadBalancer" {
		return ""
	}
	return addressStatus(service)
}

func addressStatus(object gjson.Result) string {
	if object.Get("status.loadBalancer.ingress").Exists() {
		return ""
	}
	return `{"loadBalancer":{"ingress":[{"ip":"192.0.2.1"}]}}`
}
