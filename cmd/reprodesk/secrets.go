package main

import (
	"cmp"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// minSecret is the shortest value that is hidden wherever it stands. A shorter one is part of too many words.
	minSecret = 6
	hidden    = "[hidden]"
)

var (
	secretName  = regexp.MustCompile(`(TOKEN|SECRET|PASSWORD)$`)
	urlPassword = regexp.MustCompile(`://[^:/]*:(.+)@`)
)

// secretsIn returns the secrets among the variables, as they might be printed.
func secretsIn(environ []string) (secrets []string) {
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if value = strings.TrimSpace(value); value == "" || !settingName.MatchString(name) {
			continue
		}
		if secretName.MatchString(name) || strings.Contains(value, "PRIVATE KEY") {
			secrets = append(secrets, value)
		} else if found := urlPassword.FindStringSubmatch(value); found != nil {
			secrets = append(secrets, ":"+found[1]+"@")
		}
		if name == "DATABASE_URL" {
			// A password that equals the user's or the database's name is not masked, since that would hide ordinary words.
			if cfg, err := pgconn.ParseConfig(value); err == nil && cfg.Password != cfg.User && cfg.Password != cfg.Database {
				secrets = append(secrets, cfg.Password)
			}
		}
	}
	return secrets
}

// maskSecrets is for standard output, which the log's mask does not cover.
func maskSecrets(text string) string { return newMask(secretsIn(os.Environ()))(text) }

// newMask returns a function that hides the secrets in a text, also where it is quoted or part of a URL.
func newMask(secrets []string) func(string) string {
	var forms []string
	for _, secret := range secrets {
		if quoted := strconv.Quote(secret); len(secret) >= minSecret {
			forms = append(forms, secret, quoted[1:len(quoted)-1], url.QueryEscape(secret))
		}
	}
	// Longest first, as one secret may begin with another.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, form := range forms {
		pairs = append(pairs, form, hidden)
	}
	return strings.NewReplacer(pairs...).Replace
}
