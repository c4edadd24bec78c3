package pages

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/web/auth"
)

const tokensURL = "/tokens"

type tokensView struct {
	Tokens []store.Token
	Form   access.Grant
	// Secret is that of the token which was just made.
	Secret, Refusal string
}

var blankGrant = access.Grant{Days: access.DefaultDays, Scopes: []string{string(access.Propose)}}

func (p *Pages) showTokens(c echo.Context) error {
	return p.renderTokens(c, tokensView{Form: blankGrant}, http.StatusOK)
}

func (p *Pages) renderTokens(c echo.Context, v tokensView, status int) (err error) {
	if v.Tokens, err = p.Store.ListTokens(c.Request().Context()); err != nil {
		return fmt.Errorf("listing the tokens: %w", err)
	}
	c.Response().Header().Set("Cache-Control", "no-store")
	return p.render(c, frame{Title: "Tokens", Nav: tokensURL, Status: status}, tokensPage(v))
}

func (p *Pages) createToken(c echo.Context) error {
	ctx := c.Request().Context()
	grant := access.Grant{Name: c.FormValue("name"), Scopes: c.Request().PostForm["scope"], Days: int(number(c.FormValue("days"))), By: auth.From(ctx).Name}
	_, secret, err := access.Create(ctx, p.Store, grant)
	if refusal, ok := errors.AsType[triage.RefusalError](err); ok {
		return p.renderTokens(c, tokensView{Form: grant, Refusal: string(refusal)}, http.StatusUnprocessableEntity)
	}
	if err != nil {
		return err
	}
	return p.renderTokens(c, tokensView{Form: blankGrant, Secret: secret}, http.StatusOK)
}

func (p *Pages) revokeToken(c echo.Context) error {
	if err := access.Revoke(c.Request().Context(), p.Store, idOf(c.Param("token"))); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, tokensURL)
}
