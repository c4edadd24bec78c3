package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/version"
)

// Limits of a scenario.
const (
	MaxSteps     = 12
	MaxFiles     = 200
	MaxStepBytes = 4 << 20
)

// Validate reports the first reason why s cannot be run.
func (s Scenario) Validate() error {
	switch {
	case s.Format != Format:
		return fmt.Errorf(`the scenario's "format" is %d, and must be %d`, s.Format, Format)
	case !providerAddress.MatchString(s.Provider):
		return fmt.Errorf(`the scenario's "provider" is %q: write it like hashicorp/random`, s.Provider)
	case len(s.Steps) == 0 || len(s.Steps) > MaxSteps:
		return fmt.Errorf("the scenario has %d steps, and must have 1 to %d", len(s.Steps), MaxSteps)
	case !slices.Contains(Kinds(), s.Symptom.Kind):
		return fmt.Errorf("the symptom's kind is %q, and must be one of %v", s.Symptom.Kind, Kinds())
	case s.Symptom.Step < 0 || s.Symptom.Step > len(s.Steps):
		return fmt.Errorf("the symptom is at step %d, but the scenario has %d", s.Symptom.Step, len(s.Steps))
	}
	for _, provider := range slices.Sorted(maps.Keys(s.Pins)) {
		if !providerAddress.MatchString(provider) {
			return fmt.Errorf("the pin %q is not a provider: write it like hashicorp/random", provider)
		}
		if err := checkVersion(s.Pins[provider]); err != nil {
			return fmt.Errorf("the pin of %s: %w", provider, err)
		}
	}
	for i, step := range s.Steps {
		if err := step.validate(); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	for i, rule := range s.CloudRules {
		if (rule.Refuse == nil) != rule.Changes() || (rule.Refuse != nil && (rule.Refuse.Status < 400 || rule.Refuse.Status > 599)) {
			return fmt.Errorf(`cloud rule %d needs either "set", "fill" or "replace", or else "refuse" with a status from 400 to 599`, i+1)
		}
	}
	return nil
}

func checkVersion(v string) error {
	canonical, err := version.Parse(v)
	if err == nil && canonical != v {
		return fmt.Errorf("write the version %q as %s", v, canonical)
	}
	return err
}

func (s Step) validate() error {
	switch s.Action {
	case Apply, Plan, Destroy:
	case Import:
		if len(s.Imports) == 0 || slices.ContainsFunc(s.Imports, func(t ImportTarget) bool { return t.Address == "" || t.ID == "" }) {
			return errors.New(`an import needs "imports", each with an address and an id`)
		}
	case Cloud:
		if s.Cloud == nil || s.Cloud.Address == "" {
			return errors.New(`a cloud step needs "cloud" with an address`)
		}
	default:
		return fmt.Errorf("the action is %q, and must be apply, plan, import, destroy or cloud", s.Action)
	}
	if s.Outside && s.Action != Apply && s.Action != Destroy {
		return fmt.Errorf(`only an apply or a destroy can be "outside", and this is %s`, s.Action)
	}
	if s.ProviderVersion != "" {
		if err := checkVersion(string(s.ProviderVersion)); err != nil {
			return err
		}
	}
	for _, v := range s.Variants {
		if err := s.validateTree(v.Files); err != nil {
			return err
		}
	}
	return s.validateTree(s.Files)
}

func (s Step) validateTree(files map[string]string) error {
	size := 0
	for _, content := range files {
		size += len(content)
	}
	names := slices.Concat(slices.Sorted(maps.Keys(files)), slices.Sorted(maps.Keys(s.Links)), s.Folders)
	if size > MaxStepBytes || len(names) > MaxFiles {
		return fmt.Errorf("it has %d files of %d bytes in all, and the limit is %d files and %d bytes", len(names), size, MaxFiles, MaxStepBytes)
	}
	for i, name := range names {
		if err := CheckPath(name); err != nil {
			return err
		}
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("%q is listed twice", name)
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if _, isFile := files[dir]; isFile || s.Links[dir] != "" {
				return fmt.Errorf("%q lies under %q, which is no folder", name, dir)
			}
		}
	}
	for name, target := range s.Links {
		if IsConfig(name) {
			return fmt.Errorf("the configuration file %q must not be a link", name)
		}
		if target != path.Clean(target) || path.IsAbs(target) || !fs.ValidPath(path.Join(path.Dir(name), target)) {
			return fmt.Errorf("the link %q must point to a plain relative path inside the scenario's folder, not %q", name, target)
		}
	}
	return nil
}

// reserved matches the names that the engine or the run uses itself, or that would bring in configuration that is never checked.
var reserved = regexp.MustCompile(`(?i)^(\.terraform|terraform\.d(/|$)|terraform\.tfstate|versions\.tf$)|` +
	`^[^/]*(\.tf\.json|\.tofu|\.tofu\.json)$|^([^/]*_)?override\.tf$`)

// CheckPath reports why a step cannot have a file, folder or link of that name.
func CheckPath(name string) error {
	if !fs.ValidPath(name) || name == "." || len(name) > 200 || strings.ContainsAny(name, "\\\x00\n") {
		return fmt.Errorf("%q is not a plain relative path inside the scenario's folder", name)
	}
	if reserved.MatchString(name) {
		return fmt.Errorf("the name %q is kept for the engine and the run: choose another", name)
	}
	return nil
}

// IsConfig reports whether the engine reads the named file as configuration.
func IsConfig(name string) bool {
	return strings.HasSuffix(name, ".tf") && !strings.Contains(name, "/")
}
