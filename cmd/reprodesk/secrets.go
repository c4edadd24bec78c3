package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/reprodesk/reprodesk/internal/thread"
)

const (
	maxSecretFile = 64 << 10
	// minSecret is the shortest value that is hidden wherever it stands. A shorter one is part of too many words.
	minSecret = 6
	hidden    = "[hidden]"
)

var (
	settingName = regexp.MustCompile(`^(REPRODESK_\w+|DATABASE_URL|PGPASSWORD)$`)
	secretName  = regexp.MustCompile(`(TOKEN|SECRET|PASSWORD)$`)
	urlPassword = regexp.MustCompile(`://[^:/]*:(.+)@`)
)

// settingsFromFiles sets each variable X for which X_FILE names a file.
func settingsFromFiles() error {
	var errs []error
	for _, entry := range os.Environ() {
		variable, path, _ := strings.Cut(entry, "=")
		name, isFile := strings.CutSuffix(variable, "_FILE")
		if !isFile || path == "" || !settingName.MatchString(name) {
			continue
		}
		value, err := readSetting(name, path)
		if err == nil {
			err = errors.Join(os.Setenv(name, value), os.Unsetenv(variable))
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", variable, err))
		}
	}
	return errors.Join(errs...)
}

// readSetting never quotes path: people put the secret itself there.
func readSetting(name, path string) (string, error) {
	if os.Getenv(name) != "" {
		return "", fmt.Errorf("%s is set too: keep one", name)
	}
	if strings.HasSuffix(name, "_KEY") { // such a setting is a file's path already
		return path, nil
	}
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, maxSecretFile+1))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("it names no file that this user can read (%w): give the path of a file that holds the value", cause.Err)
	}
	text, err := thread.Decode(data)
	switch text = strings.TrimSpace(text); {
	case err != nil || len(data) > maxSecretFile || strings.Contains(text, "\n"):
		return "", errors.New("the file should hold the value alone, as one line of text")
	case text == "" && name == "DATABASE_URL": // the default folder would be taken with no word
		return "", errors.New("the file is empty: write the connection string into it")
	}
	return text, nil
}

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
			// A password like the user's name is not kept secret by hiding every such word.
			if cfg, err := pgconn.ParseConfig(value); err == nil && cfg.Password != cfg.User && cfg.Password != cfg.Database {
				secrets = append(secrets, cfg.Password)
			}
		}
	}
	return secrets
}

// maskSecrets is for standard output, which is no log and has no mask of its own.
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
