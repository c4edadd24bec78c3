// Package pages is the dashboard. Each screen is a package below it, with every handler beside its template.
package pages

import (
	"github.com/reprodesk/reprodesk/web/pages/admin"
	"github.com/reprodesk/reprodesk/web/pages/investigations"
	"github.com/reprodesk/reprodesk/web/pages/issue"
	"github.com/reprodesk/reprodesk/web/pages/list"
	"github.com/reprodesk/reprodesk/web/pages/providers"
	"github.com/reprodesk/reprodesk/web/pages/reference"
	"github.com/reprodesk/reprodesk/web/pages/repositories"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// Routes adds every page.
func Routes(r ui.Router) {
	list.Routes(r)
	providers.Routes(r)
	investigations.Routes(r)
	repositories.Routes(r)
	admin.Routes(r)
	reference.Routes(r)
	issue.Routes(r)
}
