package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/web/auth"
)

func init() { register(newSignInCommand) }

func newSignInCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:     "sign-in",
		Short:   "Print a link that signs one admin in",
		Long:    "Sign-in prints a link that works once, within a day. Run it where 'reprodesk serve' runs, or with the same DATABASE_URL.",
		Example: "  reprodesk sign-in --public-url https://desk.example.com",
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			public, err := parsePublicURL(address)
			if err == nil {
				address = public.String()
			}
			return err
		},
	}
	cmd.Flags().StringVar(&address, "public-url", "http://"+defaultAddr,
		"the `URL` of the desk, in place of that of the server that started last")
	return onDesk(cmd, func(cmd *cobra.Command, s *store.Store, _ []string) error {
		if site, err := access.In(s).Site(cmd.Context()); err != nil {
			return err
		} else if site != "" && !cmd.Flags().Changed("public-url") {
			address = site
		}
		link, err := auth.NewLink(cmd.Context(), access.In(s))
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), address+link)
		}
		return err
	})
}
