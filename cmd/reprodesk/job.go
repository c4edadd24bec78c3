package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprodesk/reprodesk/internal/bundle"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/lab"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// jobFlags are what `reproduce` and `run` share.
type jobFlags struct {
	provider, versions, assertion, out string
	engine                             record.Engine
	asJSON, modelReadsPrivate          bool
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
func (f *jobFlags) options(cmd *cobra.Command) (lab.Options, error) {
	versions, err := lab.ParseSelection(f.versions)
	opts := lab.Options{
		Engine: f.engine, Versions: versions,
		Progress: func(p lab.Progress) {
			if p.Message != "" {
				cmd.PrintErrln(printable(p.Message))
			}
		},
	}
	if f.engine != record.Tofu && f.engine != record.Terraform {
		err = errors.Join(err, fmt.Errorf("the engine is %q, and must be %s or %s", f.engine, record.Tofu, record.Terraform))
	}
	if f.provider != "" {
		var bad error
		f.provider, bad = scenario.ParseProvider(f.provider)
		err = errors.Join(err, bad)
	}
	if f.assertion != "" {
		err = errors.Join(err, verdict.CheckAssertion(f.assertion))
	}
	if f.out != "" {
		err = errors.Join(err, bundle.CheckFolder(f.out))
	}
	return opts, err
}

// deliver prints the result even where saving it fails, so that the work is not lost.
func (f *jobFlags) deliver(cmd *cobra.Command, res conclude.Case) error {
	var err error
	if f.out != "" {
		if err = bundle.Save(f.out, res); err == nil {
			cmd.PrintErrln("Wrote", f.out)
		}
	}
	if f.asJSON {
		return errors.Join(err, writeJSON(cmd.OutOrStdout(), bundle.Summarize(res)))
	}
	return errors.Join(err, printResult(cmd.OutOrStdout(), bundle.Summarize(res), res.Runs))
}
