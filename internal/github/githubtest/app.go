package githubtest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"

	"github.com/reprodesk/reprodesk/internal/github"
)

const installationToken = "test-installation-token" //nolint:gosec // opens only this fake

// app is a GitHub App that is installed on every repository.
type app struct{ key *rsa.PrivateKey }

// AppConfig is like Config, for a GitHub App that the server knows from then on.
func (s *Server) AppConfig(t testing.TB) github.Config {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	s.app.key = key
	cfg := s.Config()
	cfg.Token, cfg.AppID = "", 7
	cfg.AppKey = pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	return cfg
}

func (a app) knows(credentials string) bool {
	return a.key != nil && (credentials == "token "+installationToken || a.signed(credentials))
}

func (a app) signed(credentials string) bool {
	if a.key == nil {
		return false
	}
	_, err := jwt.Parse(strings.TrimPrefix(credentials, "Bearer "), func(*jwt.Token) (any, error) { return &a.key.PublicKey, nil })
	return err == nil
}

// mayRead is false for the App's own signature, which reads no repository.
func mayRead(r *http.Request) bool {
	credentials := r.Header.Get("Authorization")
	return credentials == "Bearer "+Token || credentials == "token "+installationToken
}

func (s *Server) getApp(w http.ResponseWriter, r *http.Request) {
	if s.app.signed(r.Header.Get("Authorization")) {
		reply(w, http.StatusOK, map[string]any{"id": 7})
	} else {
		refuse(w, http.StatusUnauthorized, "A JSON web token could not be decoded")
	}
}

func (s *Server) installation(w http.ResponseWriter, r *http.Request) {
	switch {
	case !s.app.signed(r.Header.Get("Authorization")):
		refuse(w, http.StatusUnauthorized, "A JSON web token could not be decoded")
	case r.Method == http.MethodPost:
		reply(w, http.StatusCreated, map[string]any{"token": installationToken, "expires_at": time.Now().Add(time.Hour)})
	case s.named(r) == nil:
		refuse(w, http.StatusNotFound, "Not Found")
	default:
		reply(w, http.StatusOK, map[string]any{"id": 1})
	}
}
