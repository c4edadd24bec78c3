package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"golang.org/x/oauth2"
)

// Role is what somebody may do in a repository. Each includes those before it.
type Role int

// The roles.
const (
	NoRole Role = iota
	// Reader is everybody's role in a public repository.
	Reader
	// Maintainer is GitHub's triage, write or maintain.
	Maintainer
	Admin
)

var (
	roles = map[string]Role{"read": Reader, "triage": Maintainer, "write": Maintainer, "maintain": Maintainer, "admin": Admin}
	login = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,38}$`)
)

// IsLogin reports whether text can be a person's name on GitHub.
func IsLogin(text string) bool { return login.MatchString(text) }

// Role asks, with the client's own credentials, what somebody may do in a repository.
func (c *Client) Role(ctx context.Context, repository string, who User) (Role, error) {
	if !IsLogin(string(who.Login)) {
		return NoRole, nil
	}
	var answer struct {
		// Permission says "read" for triage too, and gives the base of a custom role.
		Permission string
		RoleName   string `json:"role_name"`
		User       User
	}
	_, err := c.getJSON(ctx, repository, fmt.Sprintf("repos/%s/collaborators/%s/permission", repository, who.Login), &answer)
	switch {
	case errors.Is(err, ErrNotFound):
		return NoRole, nil
	case err != nil:
		return NoRole, fmt.Errorf("asking for the role of %s in %s: %w", who.Login, repository, err)
	case answer.User.ID != who.ID: // The login now belongs to another account.
		return NoRole, nil
	}
	return max(roles[answer.RoleName], roles[answer.Permission]), nil
}

// OAuth signs people in with their GitHub accounts. It asks for no scope, and keeps no token.
type OAuth struct {
	client *Client
	config oauth2.Config
}

// OAuth returns the sign-in through an OAuth app or a GitHub App.
func (c *Client) OAuth(clientID, clientSecret string) *OAuth {
	endpoint := oauth2.Endpoint{
		AuthURL: c.URL() + "/login/oauth/authorize", TokenURL: c.URL() + "/login/oauth/access_token", AuthStyle: oauth2.AuthStyleInParams,
	}
	return &OAuth{client: c, config: oauth2.Config{ClientID: clientID, ClientSecret: clientSecret, Endpoint: endpoint}}
}

// URL is where a browser goes to sign in. GitHub sends it back to the app's own
// callback with the state and a code.
func (o *OAuth) URL(state, verifier string) string {
	return o.config.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier))
}

// User returns who a code stands for.
func (o *OAuth) User(ctx context.Context, code, verifier string) (User, error) {
	as := o.client.newAccount(http.DefaultTransport)
	token, err := o.config.Exchange(context.WithValue(ctx, oauth2.HTTPClient, as.http), code, oauth2.VerifierOption(verifier))
	if err != nil {
		return User{}, fmt.Errorf("redeeming GitHub's code: %w", err)
	}
	as.token = token.AccessToken
	var user User
	got, err := o.client.send(ctx, as, request{path: "user"})
	if err == nil {
		err = got.decode(&user)
	}
	if err == nil && (user.ID == 0 || !IsLogin(string(user.Login))) {
		err = errors.New("the answer names nobody")
	}
	if err != nil {
		return User{}, fmt.Errorf("asking GitHub who has signed in: %w", err)
	}
	return user, nil
}

// Maintainers returns the logins that have triage access or more, whether their membership is public or not.
// GitHub tells them to an App, and to a token that has push access.
func (c *Client) Maintainers(ctx context.Context, repository string) ([]string, error) {
	type collaborator struct {
		Login       string
		Permissions struct{ Triage, Push bool }
	}
	all, err := pages[collaborator](ctx, c, repository, "collaborators?per_page=100", maxPages)
	if err != nil {
		return nil, fmt.Errorf("listing the maintainers of %s: %w", repository, err)
	}
	logins := []string{}
	for _, person := range all {
		if person.Permissions.Triage || person.Permissions.Push {
			logins = append(logins, person.Login)
		}
	}
	return logins, nil
}
