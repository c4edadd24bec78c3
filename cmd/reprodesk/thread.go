package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/github"
	"github.com/reprodesk/reprodesk/internal/thread"
)

// readThread reads the thread that an argument names: a file, an issue's URL, or "-" for standard input.
func readThread(cmd *cobra.Command, arg string) (thread.Thread, error) {
	if github.IsURL(arg) {
		return fetchThread(cmd, arg)
	}
	in := cmd.InOrStdin()
	if arg != "-" {
		file, err := os.Open(arg)
		if err != nil {
			return thread.Thread{}, err
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	t, err := thread.Read(in)
	if err != nil {
		return thread.Thread{}, fmt.Errorf("%s: %w", arg, err)
	}
	return t, nil
}

// fetchThread reads the issue at a URL.
func fetchThread(cmd *cobra.Command, url string) (thread.Thread, error) {
	client, err := openGitHub(cmd, shortWait)
	if err != nil {
		return thread.Thread{}, err
	}
	t, err := client.Thread(cmd.Context(), url, func(err error) { cmd.PrintErrln(printable(err.Error())) })
	if err != nil {
		return thread.Thread{}, fmt.Errorf("reading the issue: %w", err)
	}
	return t, nil
}

// filesFor returns a reader of the repository's files for a thread that was given by
// its URL. A saved file causes no fetch.
func filesFor(cmd *cobra.Command, arg string, t thread.Thread) func(context.Context, string) (string, error) {
	if !github.IsURL(arg) {
		return nil
	}
	client, err := openGitHub(cmd, 0)
	if err != nil {
		return nil // Reading the thread has reported this error already.
	}
	return client.Files(t.Repository)
}
