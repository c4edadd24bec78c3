package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// commonIDs are the paths of the id types that the SDK takes from another module.
var commonIDs = map[string]string{
	"Scope":                 "/*",
	"Subscription":          "/subscriptions/*",
	"ResourceGroup":         "/subscriptions/*/resourceGroups/*",
	"ManagementGroup":       "/providers/Microsoft.Management/managementGroups/*",
	"AppService":            "/providers/Microsoft.Web/sites/*",
	"AppServicePlan":        "/providers/Microsoft.Web/serverFarms/*",
	"AppServiceEnvironment": "/providers/Microsoft.Web/hostingEnvironments/*",
	"AvailabilitySet":       "/providers/Microsoft.Compute/availabilitySets/*",
	"BotService":            "/providers/Microsoft.BotService/botServices/*",
	"BotServiceChannel":     "/providers/Microsoft.BotService/botServices/*/channels/*",
	"ChaosStudioTarget":     "/providers/Microsoft.Chaos/targets/*",
	"ChaosStudioCapability": "/providers/Microsoft.Chaos/targets/*/capabilities/*",
	"DedicatedHost":         "/providers/Microsoft.Compute/hostGroups/*/hosts/*",
	"DedicatedHostGroup":    "/providers/Microsoft.Compute/hostGroups/*",
	"DiskEncryptionSet":     "/providers/Microsoft.Compute/diskEncryptionSets/*",
	"HDInsightCluster":      "/providers/Microsoft.HDInsight/clusters/*",
	"KeyVault":              "/providers/Microsoft.KeyVault/vaults/*",
	"KubernetesCluster":     "/providers/Microsoft.ContainerService/managedClusters/*",
	"KubernetesFleet":       "/providers/Microsoft.ContainerService/fleets/*",
	"KustoCluster":          "/providers/Microsoft.Kusto/clusters/*",
	"KustoDatabase":         "/providers/Microsoft.Kusto/clusters/*/databases/*",
	"ManagedDisk":           "/providers/Microsoft.Compute/disks/*",
	"NetworkInterface":      "/providers/Microsoft.Network/networkInterfaces/*",
	"ProvisioningService":   "/providers/Microsoft.Devices/provisioningServices/*",
	"PublicIPAddress":       "/providers/Microsoft.Network/publicIPAddresses/*",
	"SharedImageGallery":    "/providers/Microsoft.Compute/galleries/*",
	"SpringCloudService":    "/providers/Microsoft.AppPlatform/spring/*",
	"SqlDatabase":           "/providers/Microsoft.Sql/servers/*/databases/*",
	"SqlElasticPool":        "/providers/Microsoft.Sql/servers/*/elasticPools/*",
	"SqlManagedInstance":    "/providers/Microsoft.Sql/managedInstances/*",
	"SqlServer":             "/providers/Microsoft.Sql/servers/*",
	"StorageAccount":        "/providers/Microsoft.Storage/storageAccounts/*",
	"StorageContainer":      "/providers/Microsoft.Storage/storageAccounts/*/blobServices/default/containers/*",
	"Subnet":                "/providers/Microsoft.Network/virtualNetworks/*/subnets/*",
	"UserAssignedIdentity":  "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/*",
	"VirtualMachine":        "/providers/Microsoft.Compute/virtualMachines/*",
	"VirtualNetwork":        "/providers/Microsoft.Network/virtualNetworks/*",
	"VPNConnection":         "/providers/Microsoft.Network/vpnGateways/*/vpnConnections/*",

	"SqlManagedInstanceDatabase": "/providers/Microsoft.Sql/managedInstances/*/databases/*",
}

var (
	idArgument = regexp.MustCompile(`ctx context\.Context, id (commonids\.)?(\w+)Id\b`)
	inputType  = regexp.MustCompile(`, input (\w+)`)
	// separateInput names a type that is only ever sent, so all of it is writable.
	separateInput = regexp.MustCompile(`Create|Parameters$|Request$`)
	modelField    = regexp.MustCompile(`\n\tModel +(\S+)`)
)

// readHashiCorp reads the packages SERVICE/VERSION/NAME.
func readHashiCorp(root string, add func(call)) error {
	clients, err := filepath.Glob(filepath.Join(root, "*", "*", "*", "version.go"))
	if err != nil {
		return err
	}
	for _, client := range clients {
		folder := filepath.Dir(client)
		// A file that is absent reads as empty: a package need have no constants.
		read := func(name string) string {
			source, _ := os.ReadFile(filepath.Join(folder, strings.ToLower(name)+".go"))
			return string(source)
		}
		types := newDeclarations(false)
		types.scan(read("constants"))
		tried := map[string]bool{}
		types.load = func(name string) {
			if !tried[name] {
				tried[name] = true
				types.scan(read("model_" + name))
			}
		}
		methods, err := filepath.Glob(filepath.Join(folder, "method_*.go"))
		if err != nil {
			return err
		}
		for _, file := range methods {
			c := hashicorpCall(read(strings.TrimSuffix(filepath.Base(file), ".go")), read, types)
			c.version = filepath.Base(filepath.Dir(folder))
			add(c)
		}
	}
	return nil
}

func hashicorpCall(source string, read func(string) string, types *declarations) call {
	c := call{
		method: strings.ToUpper(between(source, "http.Method", ",")),
		codes:  codesIn(between(source, "ExpectedStatusCodes:", "}")),
		long:   strings.Contains(source, "PollerFromResponse"),
		paged:  strings.Contains(source, "ExecutePaged"),
	}
	id := ""
	if m := idArgument.FindStringSubmatch(between(source, "\nfunc (c ", "\n")); m != nil {
		id = commonIDs[m[2]]
		if m[1] == "" {
			id = between(read("id_"+m[2]), `fmtString := "`, `"`)
		}
		if id == "" {
			return call{}
		}
	}
	suffix := between(between(source, "\t\tPath: ", "\n"), `"`, `"`)
	c.path = parameter.ReplaceAllString(id+strings.TrimPrefix(suffix, "%s"), "*")
	if m := modelField.FindStringSubmatch(source); m != nil && !c.paged && (c.method == "GET" || c.method == "POST") {
		c.answer = types.shape(m[1], nil)
	}
	if m := inputType.FindStringSubmatch(source); m != nil && c.method == "PUT" && separateInput.MatchString(m[1]) {
		c.sent = types.shape(m[1], nil)
	}
	return c
}
