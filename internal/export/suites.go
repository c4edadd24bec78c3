package export

// A suite says how a provider's own tests serve it, where they differ from HashiCorp's template for a provider.
type suite struct {
	pkg, factories string
	// imports are those that factories needs.
	imports []string
}

const (
	// ownPackage is for a test in a new folder of the provider's repository.
	ownPackage = "regression_test"
	hashicorp  = "github.com/hashicorp/terraform-"
)

var suites = map[string]suite{
	azurerm:            {pkg: ownPackage, factories: azurermFactories},
	aws:                {pkg: ownPackage, factories: awsFactories},
	"hashicorp/local":  {factories: "protoV5ProviderFactories()"},
	"hashicorp/random": {factories: "protoV5ProviderFactories()"},
	"hashicorp/time":   {factories: "protoV5ProviderFactories()"},
	"hashicorp/helm":   {pkg: "helm", factories: "protoV6ProviderFactories()"},
	"hashicorp/vault":  {"vault", "testAccProtoV5ProviderFactories(context.Background(), t)", []string{"context"}},
	"hashicorp/google": {ownPackage, "acctest.ProtoV5ProviderFactories(t)", []string{hashicorp + "provider-google/google/acctest"}},
	"hashicorp/google-beta": {
		ownPackage, "acctest.ProtoV5ProviderFactories(t)", []string{hashicorp + "provider-google-beta/google-beta/acctest"},
	},
	// The factories in its own tests each serve only a part of it.
	"hashicorp/kubernetes": {
		ownPackage, `map[string]func() (tfprotov6.ProviderServer, error){
			"kubernetes": func() (tfprotov6.ProviderServer, error) { return mux.MuxServer(context.Background(), "test") },
		}`,
		[]string{"context", hashicorp + "plugin-go/tfprotov6", hashicorp + "provider-kubernetes/internal/mux"},
	},
	// Its own tests use the SDK's library, which cannot be linked beside terraform-plugin-testing.
	"cyrilgdn/postgresql": {
		ownPackage, `map[string]func() (tfprotov5.ProviderServer, error){
			"postgresql": func() (tfprotov5.ProviderServer, error) { return postgresql.Provider().GRPCProvider(), nil },
		}`,
		[]string{hashicorp + "plugin-go/tfprotov5", "github.com/terraform-providers/terraform-provider-postgresql/postgresql"},
	},
}
