// Package admin holds signing in, importing a report, the workers and the tokens.
package admin

import (
	"io"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/auth"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// Routes adds signing in, and the pages for the desk's admins.
func Routes(r ui.Router) {
	r.Public(auth.SignInPath, showSignIn)
	r.Post(auth.SignInPath, signIn)
	r.Public(auth.GitHubPath, beginGitHubSignIn)
	r.Public(auth.CallbackPath, finishGitHubSignIn)
	r.Post("/sign-out", func(c *ui.Request) error { return c.SeeOther("/", c.Sessions.SignOut(c.Context)) })
	r.Guarded("/import", func(c *ui.Request) error { return showImport(c, desk.Import{}, "") })
	r.Post("/import", importReport)
	r.Guarded("/workers", showWorkers)
	r.Post("/jobs/:job/retry", func(c *ui.Request) error {
		return c.SeeOther("/workers", c.Desk.Jobs().RetryJob(c.Ctx, ui.ID(c.Param("job"))))
	})
	r.Post("/jobs/:job/cancel", func(c *ui.Request) error {
		return c.SeeOther("/workers", c.Desk.Jobs().CancelJob(c.Ctx, ui.ID(c.Param("job"))))
	})
	r.Guarded(tokensURL, func(c *ui.Request) error { return showTokens(c, tokensView{Form: blankGrant}) })
	r.Post(tokensURL, createToken)
	r.Post("/tokens/:token/revoke", func(c *ui.Request) error {
		return c.SeeOther(tokensURL, c.Desk.Accounts().Revoke(c.Ctx, ui.ID(c.Param("token"))))
	})
}

func showImport(c *ui.Request, form desk.Import, refusal string) error {
	return c.Show(ui.Frame{Title: "Add a report", Nav: "/import"}, importPage(form, refusal))
}

func importReport(c *ui.Request) error {
	form, refusal := desk.Import{Text: c.FormValue("text"), Provider: c.Field("provider"), Public: c.FormValue("public") != ""}, ""
	in, err := readImport(c, form)
	var id int64
	if err == nil {
		id, err = c.Desk.Import(c.Ctx, in, workflow.ForPerson)
	}
	if !c.Refused(err, &refusal) {
		return c.SeeOther(ui.IssueURL(id), err)
	}
	return showImport(c, form, refusal)
}

// readImport prefers an uploaded file to the text box, and takes a lone URL in the box for an issue to fetch.
func readImport(c *ui.Request, in desk.Import) (desk.Import, error) {
	if file, _, err := c.Request().FormFile("file"); err == nil {
		defer file.Close()
		text, err := io.ReadAll(file)
		in.Text = string(text)
		return in, err
	}
	switch first := strings.Fields(in.Text[:min(len(in.Text), 4096)]); {
	case len(first) == 0:
		return in, triage.RefusalError("Paste a report, or choose a file.")
	case len(first) == 1 && ui.WebURL(first[0]):
		in.Text, in.URL = "", first[0]
	}
	return in, nil
}
