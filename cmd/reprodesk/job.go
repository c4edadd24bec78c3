package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/reproduce"
)

// jobFlags are what `reproduce` and `run` share.
type jobFlags struct {
	provider, versions, assertion, out string
	engine                             record.Engine
	asJSON                             bool
}

func (f *jobFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	addProviderFlag(cmd, &f.provider)
	flags.StringVar(&f.versions, "versions", "bisect", "the `versions` to run: bisect, all, or a list such as 3.5.0,3.5.1")
	addEngineFlag(cmd, &f.engine)
	flags.StringVar(&f.assertion, "assert", "", "an HCL `condition` that holds on a healthy build; makes the symptom a wrong value")
	flags.StringVar(&f.out, "out", "", "a `folder` to write the scenario, its plain files and the recorded output to")
	addJSONFlag(cmd, &f.asJSON)
}

// options refuses bad flags before any work is done.
func (f *jobFlags) options(cmd *cobra.Command) (reproduce.Options, error) {
	versions, err := reproduce.ParseSelection(f.versions)
	opts := reproduce.Options{
		Provider: f.provider, Engine: f.engine, Versions: versions, Assertion: f.assertion,
		Progress: func(p reproduce.Progress) {
			if p.Message != "" {
				cmd.PrintErrln(printable(p.Message))
			}
		},
	}
	err = errors.Join(err, opts.Check())
	if f.out != "" {
		err = errors.Join(err, reproduce.CheckFolder(f.out))
	}
	return opts, err
}

// deliver prints the result even where saving it fails, so that the work is not lost.
func (f *jobFlags) deliver(cmd *cobra.Command, res reproduce.Result) error {
	var err error
	if f.out != "" {
		if err = reproduce.Save(f.out, res); err == nil {
			cmd.PrintErrln("Wrote", f.out)
		}
	}
	if f.asJSON {
		return errors.Join(err, writeJSON(cmd.OutOrStdout(), res.Summary()))
	}
	return errors.Join(err, printResult(cmd.OutOrStdout(), res))
}
