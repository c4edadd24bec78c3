// Package acceptance has the signatures of the azurerm helpers that exported tests
// call, for those tests to be compiled against. Nothing here runs.
package acceptance

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

type TestStep = resource.TestStep

type TestData struct{ RandomInteger int }

func BuildTestData(*testing.T, string, string) TestData { panic("only to compile against") }

func PreCheck(*testing.T) {}

func (TestData) DataSourceTest(*testing.T, []TestStep) {}

func (TestData) ResourceTestSkipCheckDestroyed(*testing.T, []TestStep) {}
