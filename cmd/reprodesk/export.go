package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/commits"
	"github.com/reprodesk/reprodesk/internal/export"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/reproduce"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

func init() { register(newExportCommand) }

type exportFlags struct {
	export.Options
	as, out, fixedIn, binary string
	engine                   record.Engine
}

func newExportCommand() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:   "export DIR",
		Short: "Write a scenario as a zip for plain terraform, or as a regression test",
		Long: "The zip has a folder of files per step, and a script that runs them on your own account and leaves a\n" +
			"record to upload as live evidence. The test is for terraform-plugin-testing. Given a build with the fix,\n" +
			"export runs the scenario on it, and the test expects what that build does.",
		Example: "  reprodesk export repro --issue 396\n  reprodesk export repro --as test --fixed-in 3.5.1 --out -",
		Args:    oneArgument("a folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			name, content, err := f.render(cmd, args[0])
			if err != nil {
				return err
			}
			write := func(w io.Writer) error {
				_, err := w.Write(content)
				return err
			}
			if f.out == "-" {
				return write(cmd.OutOrStdout())
			}
			name = cmp.Or(f.out, name)
			if err := writeNewFile(name, 0o644, write); err != nil {
				return err
			}
			cmd.PrintErrln("Wrote", name)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.as, "as", "zip", "the `form` of the export: zip or test")
	flags.StringVar(&f.out, "out", "", "the new `file` to write, or - for standard output (default: a name from the scenario)")
	flags.StringVar(&f.Version, "provider-version", "", "the `version` that the zip pins (default: the reported one)")
	flags.IntVar(&f.Issue, "issue", 0, "the issue's `number`, for the names of the zip and the test")
	flags.StringVar(&f.Package, "package", "", "the test's Go `package`")
	flags.StringVar(&f.Factories, "factories", "", "the Go `expression` for the provider's factories in the test")
	flags.StringVar(&f.fixedIn, "fixed-in", "", "a `version` with the fix, for the test to expect what it does")
	flags.StringVar(&f.binary, "provider-binary", "", "the `file` of a local build with the fix, in place of --fixed-in")
	addEngineFlag(cmd, &f.engine)
	return cmd
}

func (f exportFlags) render(cmd *cobra.Command, dir string) (name string, content []byte, err error) {
	c, _, err := bundle.Load(dir, "")
	if err != nil {
		return "", nil, err
	}
	sc := c.Candidate.Scenario
	switch f.as {
	case "zip":
		f.Version = cmp.Or(f.Version, c.Report.ReportedVersion)
		f.Result = bundle.Result(c)
		content, err = export.Zip(sc, f.Options)
		return export.Folder(f.Options) + ".zip", content, err
	case "test":
		if f.fixedIn != "" || f.binary != "" {
			if f.Fixed, err = f.runFixed(cmd, sc); err != nil {
				return "", nil, err
			}
		}
		test, err := export.Test(sc, f.Options)
		return test.Name, test.Source, err
	}
	return "", nil, fmt.Errorf("--as is %q, and must be zip or test", f.as)
}

func (f exportFlags) runFixed(cmd *cobra.Command, sc scenario.Scenario) (*record.Run, error) {
	opts := lab.Options{Engine: f.engine, ProviderBinary: f.binary, Versions: lab.Selection{None: f.binary != ""}}
	build := toolchain.LocalVersion
	if f.binary == "" {
		var err error
		if build, err = version.Parse(f.fixedIn); err != nil {
			return nil, fmt.Errorf("--fixed-in: %w", err)
		}
		opts.Versions.List = []string{build}
	}
	r, err := openReproducer(cmd)
	if err != nil {
		return nil, err
	}
	res, err := r.Advance(cmd.Context(), reproduce.Given(sc), opts)
	if err != nil {
		return nil, err
	}
	fixed := commits.TrialOn(res, build)
	if fixed.Cell.Kind != verdict.NotAffected {
		return nil, fmt.Errorf("%s does not show the fix: it is %s. %s", cmp.Or(f.binary, f.fixedIn), fixed.Cell.Kind, fixed.Cell.Reason)
	}
	return &fixed.Run, nil
}
