package main

import (
	"archive/zip"
	"encoding/xml"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner/runnertest"
)

func TestTestingAFix(t *testing.T) {
	tc := runnertest.Toolchain(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/fix",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPRODESK_SOURCES", "conda")
			env.Setenv("REPRODESK_CACHE_DIR", tc.CacheDir())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// build VERSION FILE: a release of the random provider stands for a local build.
			"build": func(ts *testscript.TestScript, _ bool, args []string) {
				lease, err := tc.Provider(t.Context(), record.Tofu, "hashicorp/random", args[0])
				ts.Check(err)
				ts.Defer(lease.Release)
				ts.Check(os.Symlink(lease.Path, ts.MkAbs(args[1])))
			},
			"unzip": func(ts *testscript.TestScript, _ bool, args []string) {
				archive, err := zip.OpenReader(ts.MkAbs(args[0]))
				ts.Check(err)
				defer archive.Close()
				ts.Check(os.CopyFS(ts.MkAbs(args[1]), archive))
			},
			"isxml": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(xml.Unmarshal([]byte(ts.ReadFile(args[0])), &struct{}{}))
			},
		},
	})
}
