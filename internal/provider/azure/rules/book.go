// Package rules holds what particular Azure services do, as data in the language of package rulebook.
package rules

import (
	"embed"
	"errors"
	"slices"
	"sync"

	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
)

var (
	//go:embed builtin/*.hcl
	builtinFiles embed.FS
	//go:embed generated/described.zip
	described []byte
	//go:embed generated/learned.zip
	learned []byte
)

// Builtin returns the rules that ship with Reprodesk: the written ones, those from the API's description, and the learned ones.
var Builtin = sync.OnceValues(func() (rulebook.Book, error) {
	written, err := Written()
	fromAPI, errAPI := Language.Unpack("described", described)
	fromTraffic, errTraffic := Language.Unpack("learned", learned)
	return slices.Concat(written, fromAPI, fromTraffic), errors.Join(err, errAPI, errTraffic)
})

// Written returns the built-in rules that are not generated.
var Written = sync.OnceValues(func() (rulebook.Book, error) { return Language.Read(builtinFiles, "builtin", "builtin") })

// Load returns the built-in rules with those of an operator's folder, which may be "".
func Load(folder string) (rulebook.Book, error) {
	builtin, err := Builtin()
	if err != nil || folder == "" {
		return builtin, err
	}
	return Language.Extend(builtin, folder)
}
