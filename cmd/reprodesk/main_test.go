package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Started under the name reprodesk, the test binary is the program.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"reprodesk": main})
}
