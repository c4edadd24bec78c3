package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reprodesk/reprodesk/internal/provider"

	"github.com/reprodesk/reprodesk/internal/thread"
)

const maxSettingFile = 64 << 10

var settingName = regexp.MustCompile(`^(REPRODESK_\w+|DATABASE_URL|PGPASSWORD)$`)

// applySettings runs before every command. The log starts even after a bad setting, so that it can report it.
func applySettings(cmd *cobra.Command) error {
	return errors.Join(settingsFromFiles(), flagsFromEnvironment(cmd.Flags()), startLogs(cmd), addProfiles())
}

// addProfiles reads the operator's own profiles of providers.
func addProfiles() error {
	for _, name := range filepath.SplitList(strings.TrimSpace(os.Getenv("REPRODESK_PROFILES"))) {
		content, err := os.ReadFile(name)
		if err != nil {
			return fmt.Errorf("REPRODESK_PROFILES: %w", err)
		}
		profiles, err := provider.Parse(name, content)
		if err != nil {
			return fmt.Errorf("REPRODESK_PROFILES: %w", err)
		}
		provider.Add(profiles...)
	}
	return nil
}

// flagsFromEnvironment fills each flag that was not given from its REPRODESK_ variable.
func flagsFromEnvironment(flags *pflag.FlagSet) error {
	var errs []error
	flags.VisitAll(func(f *pflag.Flag) {
		name := variableOf(f.Name)
		// A file of variables that was saved on Windows leaves a carriage return.
		if value := strings.TrimSpace(os.Getenv(name)); value != "" && !f.Changed && f.Name != "help" {
			if err := flags.Set(f.Name, value); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", name, err))
			}
		}
	})
	return errors.Join(errs...)
}

func variableOf(flag string) string {
	return "REPRODESK_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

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

// readSetting never quotes path in an error, because people put the secret itself there by mistake.
func readSetting(name, path string) (string, error) {
	if os.Getenv(name) != "" {
		return "", fmt.Errorf("%s is set too: keep one", name)
	}
	if strings.HasSuffix(name, "_KEY") { // Such a setting is a file's path already.
		return path, nil
	}
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, maxSettingFile+1))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("it names no file that this user can read (%w): give the path of a file that holds the value", cause.Err)
	}
	text, err := thread.Decode(data)
	switch text = strings.TrimSpace(text); {
	case err != nil || len(data) > maxSettingFile || strings.Contains(text, "\n"):
		return "", errors.New("the file should hold the value alone, as one line of text")
	case text == "" && name == "DATABASE_URL": // Otherwise the default folder would be used silently.
		return "", errors.New("the file is empty: write the connection string into it")
	}
	return text, nil
}
