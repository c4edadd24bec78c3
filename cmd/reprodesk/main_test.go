package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reprodesk/reprodesk/internal/sandbox"
)

// Started under the name reprodesk, the test binary is the program.
func TestMain(m *testing.M) {
	sandbox.Init()
	testscript.Main(m, map[string]func(){"reprodesk": main})
}
