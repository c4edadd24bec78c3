package main

import (
	"fmt"

	"github.com/spf13/cobra"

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
		RunE: func(cmd *cobra.Command, _ []string) error {
			public, err := parsePublicURL(address)
			if err != nil {
				return err
			}
			s, done, err := openStore(cmd)
			if err != nil {
				return err
			}
			defer done()
			link, err := auth.NewLink(cmd.Context(), s)
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), public.String()+link)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&address, "public-url", "http://"+defaultAddr, "the `URL` of the desk")
	addDataDirFlag(cmd)
	return cmd
}
