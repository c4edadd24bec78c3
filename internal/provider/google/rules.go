package google

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
)

// Language is that of Google's rules.
var Language = &rulebook.Language{
	ObjectEffects: []rulebook.Effect{
		rulebook.Defaults, rulebook.Set, rulebook.Remove, rulebook.Keep, rulebook.Children, rulebook.Stock, rulebook.Update,
		rulebook.View, rulebook.Exists, rulebook.Alias, rulebook.Name, rulebook.Refuse,
	},
	RequestEffects: []rulebook.Effect{rulebook.Answer, rulebook.Set, rulebook.Update, rulebook.Refuse},
	OwnVariables: func(s rulebook.Scope) map[string]any {
		return map[string]any{
			"path": relative(s.ID), "project": after(s.ID, "projects"), "now": now,
			"location": cmp.Or(after(s.ID, "locations"), after(s.ID, "zones"), after(s.ID, "regions")),
		}
	},
	OwnFunctions: map[string]function.Function{
		"number":     rulebook.OfText(func(seed string) any { return number(seed) }),
		"guid":       rulebook.OfText(func(seed string) any { return guid(seed) }),
		"trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc,
	},
}

// number makes up twelve digits that are the same on every run. A project's number is that of its id.
func number(seed string) string {
	sum := sha256.Sum256([]byte(seed))
	return strconv.FormatUint(1e11+binary.BigEndian.Uint64(sum[:])%9e11, 10)
}

func guid(seed string) string { return "00000000-0000-4000-8000-" + number(seed) }

//go:embed rules/*.hcl
var ruleFiles embed.FS

var builtin = sync.OnceValues(func() (rulebook.Book, error) { return Language.Read(ruleFiles, "rules", "builtin") })

// Rules returns the built-in rules and the operator's. It reads those anew each time, so that an edit needs no restart.
func Rules() (rulebook.Book, error) {
	book, err := builtin()
	folder := os.Getenv("REPRODESK_RULES_DIR")
	if err != nil || folder == "" {
		return book, err
	}
	extended, err := Language.Extend(book, filepath.Join(folder, "google"))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return book, nil
	case err != nil:
		return nil, fmt.Errorf("loading the simulator's rules (see REPRODESK_RULES_DIR): %w", err)
	}
	return extended, nil
}
