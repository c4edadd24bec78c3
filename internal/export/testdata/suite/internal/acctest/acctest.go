// Package acctest has the signatures of the aws helpers that exported tests
// call, for those tests to be compiled against. Nothing here runs.
package acctest

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

var ProtoV5ProviderFactories map[string]func() (tfprotov5.ProviderServer, error)

func Context(*testing.T) context.Context { panic("only to compile against") }

func PreCheck(context.Context, *testing.T) {}

func ParallelTest(context.Context, *testing.T, resource.TestCase) {}
