package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

func addLogFlags(root *cobra.Command) {
	root.PersistentFlags().String("log-format", "text",
		"the log's `format`: text or json; with json, every line on standard error is one JSON object")
	root.PersistentFlags().String("log-level", "info", "the lowest `level` to log: debug, info, warn or error")
}

// startLogs leads the log and all other writing to standard error past the mask for secrets.
func startLogs(cmd *cobra.Command) (err error) {
	format, _ := cmd.Flags().GetString("log-format")
	levelName, _ := cmd.Flags().GetString("log-level")
	var level slog.Level
	if level.UnmarshalText([]byte(levelName)) != nil {
		err = fmt.Errorf("--log-level %q is unknown: choose debug, info, warn or error", levelName)
	}
	stderr, mask := cmd.ErrOrStderr(), newMask(secretsIn(os.Environ()))
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if text := a.Value.String(); mask(text) != text {
			a.Value = slog.StringValue(mask(text))
		}
		return a
	}}
	if format == "json" {
		slog.SetDefault(slog.New(slog.NewJSONHandler(stderr, options)))
		cmd.Root().SetErr(lineWriter(logLine))
		return err
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(stderr, options)))
	cmd.Root().SetErr(lineWriter(func(text string) { _, _ = io.WriteString(stderr, mask(text)) }))
	if format != "text" {
		return fmt.Errorf("--log-format %q is unknown: choose text or json", format)
	}
	return err
}

// lineWriter is for cobra's PrintErr, which writes each message at once.
type lineWriter func(string)

func (w lineWriter) Write(text []byte) (int, error) {
	w(string(text))
	return len(text), nil
}

// logLine logs a message that was written for a terminal.
func logLine(text string) {
	level := slog.LevelInfo
	if rest, ok := strings.CutPrefix(text, "reprodesk: "); ok {
		level, text = slog.LevelError, rest
	} else if rest, ok := strings.CutPrefix(text, "warning: "); ok {
		level, text = slog.LevelWarn, rest
	}
	slog.Log(context.Background(), level, strings.TrimSpace(text))
}
