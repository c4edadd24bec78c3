package githubtest

import (
	"cmp"
	"crypto/rand"
	"hash/crc32"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"

	"github.com/reprodesk/reprodesk/internal/github"
)

// The OAuth app that the server knows. Its callback is a path, to which a test adds the desk's address.
const (
	ClientID     = "test-client"
	ClientSecret = "test-client-secret" //nolint:gosec // opens only this fake
	Callback     = "/sign-in/github/callback"

	userToken = "user-token-of-" //nolint:gosec // likewise
)

func user(login string) github.User {
	return github.User{ID: int64(crc32.ChecksumIEEE([]byte(login))), Login: github.Text(login)}
}

func (r *Repository) getPermission(w http.ResponseWriter, request *http.Request) {
	if !mayRead(request) {
		refuse(w, http.StatusUnauthorized, "Requires authentication")
		return
	}
	role := r.Roles[request.PathValue("user")]
	if !r.Private {
		role = cmp.Or(role, "read")
	}
	permission := map[string]string{"": "none", "triage": "read", "maintain": "write"}[role]
	reply(w, http.StatusOK, map[string]any{"permission": cmp.Or(permission, role), "role_name": role, "user": user(request.PathValue("user"))})
}

func (r *Repository) listCollaborators(w http.ResponseWriter, request *http.Request) {
	if !mayRead(request) {
		refuse(w, http.StatusUnauthorized, "Requires authentication")
		return
	}
	var people []map[string]any
	for _, login := range slices.Sorted(maps.Keys(r.Roles)) {
		people = append(people, map[string]any{"login": login, "permissions": map[string]bool{"pull": true, "triage": r.Roles[login] != "read"}})
	}
	page(w, request, people, maxCommentOffset, nil)
}

func (s *Server) oauthRoutes() {
	s.challenges = map[string]string{}
	s.Pages.HandleFunc("GET /login/oauth/authorize", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		code := rand.Text() + "." + s.Visitor
		s.challenges[code] = r.FormValue("code_challenge")
		http.Redirect(w, r, Callback+"?"+url.Values{"code": {code}, "state": {r.FormValue("state")}}.Encode(), http.StatusFound)
	})
	s.Pages.HandleFunc("POST /login/oauth/access_token", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		code := r.FormValue("code")
		challenge := s.challenges[code]
		delete(s.challenges, code)
		_, login, _ := strings.Cut(code, ".")
		// GitHub answers with a form, and with 200 even for an error.
		answer := url.Values{"access_token": {userToken + login}, "token_type": {"bearer"}}
		if r.FormValue("client_id") != ClientID || r.FormValue("client_secret") != ClientSecret ||
			challenge != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
			answer = url.Values{"error": {"bad_verification_code"}}
		}
		w.Header().Set("Content-Type", "application/x-www-form-urlencoded")
		_, _ = w.Write([]byte(answer.Encode()))
	})
	s.Pages.HandleFunc("GET /api/v3/user", func(w http.ResponseWriter, r *http.Request) {
		if login, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "+userToken); ok {
			reply(w, http.StatusOK, user(login))
		} else {
			refuse(w, http.StatusUnauthorized, "Bad credentials")
		}
	})
}
