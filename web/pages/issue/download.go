package issue

import (
	"fmt"
	"mime"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// downloadRun sends a run's whole record, or its output uncut as text.
func downloadRun(c *ui.Request, subject triage.Subject) error {
	run, err := subject.LoadRun(c.Ctx, ui.ID(c.Param("run")))
	if err != nil {
		return err
	}
	if c.WantsJSON() {
		return c.JSON(http.StatusOK, run)
	}
	var text strings.Builder
	for i, step := range run.Steps {
		fmt.Fprintf(&text, "# Step %d, on %s\n\n", i+1, step.ProviderVersion)
		for _, command := range step.Commands {
			fmt.Fprintf(&text, "$ %s\n%s\n", command.Line, command.Output)
		}
	}
	return c.String(http.StatusOK, text.String()+run.Stopped)
}

// downloadThread sends the whole thread in a form that `reprodesk reproduce` reads.
func downloadThread(c *ui.Request, v issueView) error {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n", v.Thread.Title)
	for i, post := range v.Thread.Posts {
		if i > 0 {
			fmt.Fprintf(&text, "\n--- comment by %s ---\n", author(post, i))
		}
		fmt.Fprintf(&text, "\n%s\n", post.Text)
	}
	return c.String(http.StatusOK, text.String())
}

func downloadFile(c *ui.Request, v issueView) error {
	step, name := int(ui.Number(c.QueryParam("step"))), c.QueryParam("name")
	if v.Revision == nil || step < 1 || step > len(v.Revision.Scenario.Steps) {
		return echo.ErrNotFound
	}
	text, ok := v.Revision.Scenario.Steps[step-1].Files[name]
	if !ok {
		return echo.ErrNotFound
	}
	return download(c, name[strings.LastIndexByte(name, '/')+1:], echo.MIMEOctetStream, []byte(text))
}

// download sends a file. A browser shows none of it as a page.
func download(c *ui.Request, name, contentType string, content []byte) error {
	c.Response().Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return c.Blob(http.StatusOK, contentType, content)
}

// exportZip and exportTest take the version to pin from ?version=.
func exportZip(c *ui.Request, v issueView) error {
	file, err := v.Zip(c.QueryParam("version"))
	if err != nil {
		return err
	}
	return download(c, file.Name, "application/zip", file.Content)
}

func exportTest(c *ui.Request, v issueView) error {
	file, err := v.GoTest(c.Ctx, c.QueryParam("version"))
	if err != nil {
		return err
	}
	return download(c, file.Name, echo.MIMETextPlainCharsetUTF8, file.Content)
}
