// Package provider stands for a provider's own test package, to which exported
// tests are added as they are. It has no source of a provider to serve, so its
// factories point the engine at the released binary in /build instead.
package provider

import (
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-testing/echoprovider"
)

// useBuild takes effect when a step first asks for the factories, so that the
// steps before it can run on a release.
func useBuild() error {
	config, err := os.ReadFile(os.Getenv("BUILD_CONFIG"))
	if err != nil {
		return err
	}
	return os.WriteFile(os.Getenv("TF_CLI_CONFIG_FILE"), config, 0o600)
}

func protoV5ProviderFactories() map[string]func() (tfprotov5.ProviderServer, error) {
	return map[string]func() (tfprotov5.ProviderServer, error){
		"unused": func() (tfprotov5.ProviderServer, error) { return (&schema.Provider{}).GRPCProvider(), useBuild() },
	}
}

var testAccProtoV6ProviderFactories = map[string]func() (tfprotov6.ProviderServer, error){
	"unused": func() (tfprotov6.ProviderServer, error) {
		if err := useBuild(); err != nil {
			return nil, err
		}
		return echoprovider.NewProviderServer()()
	},
}
