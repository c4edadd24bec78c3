package live

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/redact"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// longSecret is the length from which a secret is also replaced where it is only part of a string.
const longSecret = 6

// scrubber replaces each secret with one stand-in throughout a run, so that
// values that were equal stay equal, and those that differed still differ.
type scrubber struct {
	standIns map[string]string
	inText   *strings.Replacer
}

// redacted returns a copy of the run without what the engine marks as sensitive,
// and without what looks like a secret or an account's id.
func redacted(run record.Run, sc scenario.Scenario, files map[string]string) (record.Run, error) {
	s := newScrubber(findSecrets(files), sc)
	run.Steps = slices.Clone(run.Steps)
	var err error
	for i := range run.Steps {
		step := &run.Steps[i]
		step.Files, step.Commands = maps.Clone(step.Files), slices.Clone(step.Commands)
		for name, content := range step.Files {
			step.Files[name] = s.text(content)
		}
		if step.State, err = s.document(step.State); err != nil {
			return run, err
		}
		for j := range step.Commands {
			c := &step.Commands[j]
			c.Output, c.Panic, c.Diagnostics = s.text(c.Output), s.text(c.Panic), slices.Clone(c.Diagnostics)
			for k := range c.Diagnostics {
				d := &c.Diagnostics[k]
				d.Summary, d.Detail, d.Address = s.text(d.Summary), s.text(d.Detail), s.text(d.Address)
			}
			if c.Plan, err = s.document(c.Plan); err != nil {
				return run, err
			}
		}
	}
	return run, nil
}

func newScrubber(found secrets, sc scenario.Scenario) scrubber {
	public := string(sc.Canonical())
	s := scrubber{standIns: map[string]string{}}
	var pairs []string
	// Longer secrets are replaced first, because one can contain another, as a connection string contains a key.
	for _, secret := range slices.SortedFunc(maps.Keys(found), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if strings.Contains(public, `\"`+escaped(escaped(secret))+`\"`) {
			continue // The scenario itself has it, for all to see.
		}
		standIn := scramble(secret)
		if s.standIns[secret] = standIn; len(secret) < longSecret {
			continue
		}
		pairs = append(pairs, secret, standIn, escaped(secret), escaped(standIn))
		// Output indents each line of a long value.
		lines := strings.Split(standIn, "\n")
		for i, line := range strings.Split(secret, "\n") {
			if line = strings.TrimSpace(line); len(lines) > 1 && len(line) >= 16 {
				pairs = append(pairs, line, strings.TrimSpace(lines[i]))
			}
		}
	}
	s.inText = strings.NewReplacer(pairs...)
	return s
}

func escaped(text string) string {
	quoted, _ := json.Marshal(text) // Every string has a JSON form.
	return string(quoted[1 : len(quoted)-1])
}

// scramble returns random text with the secret's length, punctuation and classes of character, so that an assertion about those properties
// gives the same result.
func scramble(secret string) string {
	letters := "abcdefghijklmnopqrstuvwxyz"
	if strings.Trim(secret, "0123456789abcdefABCDEF-") == "" {
		letters = letters[:6]
	}
	noise := make([]byte, len(secret))
	_, _ = rand.Read(noise) // It never fails.
	var out strings.Builder
	for i, r := range secret {
		switch letter := rune(letters[int(noise[i])%len(letters)]); {
		case unicode.IsDigit(r):
			r = '0' + rune(noise[i]%10)
		case unicode.IsUpper(r):
			r = unicode.ToUpper(letter)
		case unicode.IsLetter(r):
			r = letter
		}
		out.WriteRune(r)
	}
	return out.String()
}

func (s scrubber) text(text string) string {
	return redact.Text(strings.ReplaceAll(s.inText.Replace(text), "\x00", ""))
}

// document scrubs a plan or a state. It drops the variables, the configuration and the providers' private data, which no verdict reads and
// which may hide a secret.
func (s scrubber) document(raw json.RawMessage) (json.RawMessage, error) {
	if len(raw) == 0 {
		return nil, nil
	}
	var doc map[string]any
	if err := record.DecodeJSON(raw, &doc); err != nil {
		return nil, fmt.Errorf("reading a plan or state of the record: %w", err)
	}
	delete(doc, "variables")
	delete(doc, "configuration")
	eachObject(doc, func(o map[string]any) {
		if _, isInstance := o["schema_version"]; isInstance {
			delete(o, "private")
		}
	})
	out, err := json.Marshal(s.value(doc))
	return redact.JSON(out), err
}

func (s scrubber) value(value any) any {
	switch v := value.(type) {
	case string:
		return cmp.Or(s.standIns[v], s.inText.Replace(v))
	case []any:
		for i := range v {
			v[i] = s.value(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = s.value(v[key])
		}
	}
	return value
}
