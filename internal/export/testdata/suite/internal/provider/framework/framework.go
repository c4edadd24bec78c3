// Package framework has the signature of azurerm's factories. Nothing here runs.
package framework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

func ProtoV5ProviderFactoriesInit(context.Context, ...string) map[string]func() (tfprotov5.ProviderServer, error) {
	panic("only to compile against")
}
