package pages

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
)

// exportZip and exportTest take the version that is pinned from ?version=.
func (p *Pages) exportZip(c echo.Context) error {
	v, err := p.view(c)
	if err != nil {
		return err
	}
	file, err := v.Zip(c.QueryParam("version"))
	return downloadExport(c, "application/zip", file, err)
}

func (p *Pages) exportTest(c echo.Context) error {
	v, err := p.view(c)
	if err != nil {
		return err
	}
	file, err := v.GoTest(c.Request().Context(), p.Store, c.QueryParam("version"))
	return downloadExport(c, echo.MIMETextPlainCharsetUTF8, file, err)
}

func downloadExport(c echo.Context, contentType string, file triage.File, err error) error {
	if none, ok := errors.AsType[triage.NoExportError](err); ok {
		return echo.NewHTTPError(http.StatusNotFound, string(none))
	} else if err != nil {
		return err
	}
	return download(c, file.Name, contentType, file.Content)
}
