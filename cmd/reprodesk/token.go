package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/desk/access"
	"github.com/reprodesk/reprodesk/internal/store"
)

func init() { register(newTokenCommand) }

func newTokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "token",
		Short:   "Make, list and revoke the API's tokens",
		Long:    "Run these where 'reprodesk serve' runs, or with the same DATABASE_URL. An admin can do the same at /tokens.",
		Example: "  reprodesk token create triage-bot --scope propose\n  reprodesk token list\n  reprodesk token revoke 3",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		newTokenCreateCommand(),
		onDesk(&cobra.Command{Use: "list", Short: "List the tokens", Example: "  reprodesk token list", Args: cobra.NoArgs}, listTokens),
		onDesk(&cobra.Command{
			Use: "revoke ID", Short: "End a token at once", Example: "  reprodesk token revoke 3", Args: oneArgument("a token's id"),
		}, revokeToken),
	)
	return cmd
}

func newTokenCreateCommand() *cobra.Command {
	grant := access.Grant{By: "the command line"}
	cmd := &cobra.Command{
		Use:     "create NAME",
		Short:   "Make a token, and print it once",
		Long:    "Create prints a new token. Only its digest is kept, so it cannot be shown again.\n\nScopes:",
		Example: "  reprodesk token create provider-ci --scope check --days 30",
		Args:    oneArgument("a name for the token"),
	}
	for _, scope := range access.Scopes() {
		cmd.Long += fmt.Sprintf("\n  %-8s %s", scope, scope.About())
	}
	cmd.Flags().StringSliceVar(&grant.Scopes, "scope", nil, "its `scopes`; with none, it only reads what is public")
	cmd.Flags().IntVar(&grant.Days, "days", access.DefaultDays, "the `number` of days until it expires")
	return onDesk(cmd, func(cmd *cobra.Command, s *store.Store, args []string) error {
		grant.Name = args[0]
		token, secret, err := access.In(s).Create(cmd.Context(), grant)
		if err != nil {
			return err
		}
		cmd.PrintErrf("Token %d expires on %s. It cannot be shown again.\n", token.ID, token.ExpiresAt.Format(time.DateOnly))
		_, err = fmt.Fprintln(cmd.OutOrStdout(), secret)
		return err
	})
}

func listTokens(cmd *cobra.Command, s *store.Store, _ []string) error {
	tokens, err := s.ListTokens(cmd.Context())
	if err != nil {
		return fmt.Errorf("listing the tokens: %w", err)
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tSCOPES\tEXPIRES\tLAST USED\t")
	for _, token := range tokens {
		used := "never"
		if token.UsedAt != nil {
			used = token.UsedAt.Format(time.DateOnly)
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\n", token.ID, token.Name, strings.Join(token.Scopes, ","),
			token.ExpiresAt.Format(time.DateOnly), used, access.Ended(token))
	}
	return table.Flush()
}

func revokeToken(cmd *cobra.Command, s *store.Store, args []string) error {
	id, _ := strconv.ParseInt(args[0], 10, 64) // Text that is not a number gives 0, which no token has.
	err := access.In(s).Revoke(cmd.Context(), id)
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("no token has the id %q: see `reprodesk token list`", args[0])
	}
	if err == nil {
		cmd.PrintErrf("Token %d is revoked.\n", id)
	}
	return err
}
