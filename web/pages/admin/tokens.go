package admin

import (
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

const tokensURL = "/tokens"

type tokensView struct {
	Tokens []desk.Token
	Form   access.Grant
	// Secret is that of the token which was just made.
	Secret, Refusal string
}

var blankGrant = access.Grant{Days: access.DefaultDays, Scopes: []string{string(access.Propose)}}

func showTokens(c *ui.Request, v tokensView) (err error) {
	if v.Tokens, err = c.Desk.Accounts().Tokens(c.Ctx); err != nil {
		return err
	}
	c.Response().Header().Set("Cache-Control", "no-store")
	return c.Show(ui.Frame{Title: "Tokens", Nav: tokensURL}, tokensPage(v))
}

func createToken(c *ui.Request) (err error) {
	v := tokensView{Form: blankGrant}
	grant := access.Grant{
		Name: c.FormValue("name"), Scopes: c.Request().PostForm["scope"], Days: int(ui.Number(c.Field("days"))), By: c.Desk.Name,
	}
	tokens, err := c.Desk.Accounts().Tokens(c.Ctx)
	// A reload sends the form again.
	made := func(t desk.Token) bool { return t.Name == strings.TrimSpace(grant.Name) && t.CreatedAt.After(c.AsOf()) }
	if !c.AsOf().IsZero() && slices.ContainsFunc(tokens, made) {
		err = triage.StaleError("That token has been made already, and is listed above. If you have lost it, revoke it and make another.")
	}
	if err == nil {
		_, v.Secret, err = c.Desk.Accounts().Create(c.Ctx, grant)
	}
	if c.Refused(err, &v.Refusal) {
		v.Form = grant
	} else if err != nil {
		return err
	}
	return showTokens(c, v)
}
