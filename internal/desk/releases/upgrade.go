package releases

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Shift is what a move between two versions does about one bug.
type Shift string

// The shifts. A bug that neither version is known to have has none.
const (
	Gained Shift = "gained"
	// MaybeGained is in the new version, and may or may not be in the old.
	MaybeGained Shift = "maybe_gained"
	Lost        Shift = "lost"
	// MaybeLost is in the old version, and may or may not be in the new.
	MaybeLost Shift = "maybe_lost"
	Kept      Shift = "kept"
)

var shifts = map[[2]fix.Reply]Shift{
	{fix.IsFixed, fix.IsAffected}:    Gained,
	{fix.IsUnknown, fix.IsAffected}:  MaybeGained,
	{fix.IsAffected, fix.IsFixed}:    Lost,
	{fix.IsAffected, fix.IsUnknown}:  MaybeLost,
	{fix.IsAffected, fix.IsAffected}: Kept,
}

// Upgrade is the known bugs gained and lost between two versions.
type Upgrade struct {
	Provider string `json:"provider"`
	From     string `json:"from"`
	To       string `json:"to"`
	// Resources are the types that count. None means all.
	Resources []string            `json:"resources"`
	Shifts    map[Shift][]Passage `json:"bugs"`
	// Versions are those to choose from, oldest first.
	Versions []string `json:"-"`
}

// Passage is one bug on both versions.
type Passage struct {
	Bug
	From fix.Answer `json:"from"`
	To   fix.Answer `json:"to"`
}

// Upgrade compares two versions, for the resource types that occur in the text
// mine. With no to, the newest version is meant; with no from, nothing is compared.
// With a triage.RefusalError it still returns the versions to choose from.
func (s Scope) Upgrade(ctx context.Context, from, to, mine string) (Upgrade, error) {
	u := Upgrade{Provider: s.Provider, Resources: ResourceTypes(s.Provider, mine), Shifts: map[Shift][]Passage{}}
	which := store.SurveyBugsParams{Resources: u.Resources}
	if from == "" {
		which.Most = mapRows // They only add to the versions to choose from.
	}
	inv, err := s.load(ctx, which)
	if err != nil {
		return u, err
	}
	u.Versions = inv.versions
	if strings.TrimSpace(to) == "" {
		to = inv.newest()
	}
	var errFrom, errTo error
	u.From, errFrom = version.Parse(from)
	u.To, errTo = version.Parse(to)
	switch {
	case from == "":
		return u, nil
	case errFrom != nil || errTo != nil:
		return u, triage.Refuse("%v.", cmp.Or(errFrom, errTo))
	case len(u.Resources) == 0 && strings.TrimSpace(mine) != "":
		return u, triage.Refuse("No resource type of %s was found in that text. Their names start with %s_.", s.Provider, typePrefix(s.Provider))
	}
	for _, bug := range inv.bugs {
		known := bug.know()
		p := Passage{bug, known.Briefly(u.From), known.Briefly(u.To)}
		if shift, ok := shifts[[2]fix.Reply{p.From.Answer, p.To.Answer}]; ok {
			u.Shifts[shift] = append(u.Shifts[shift], p)
		}
	}
	return u, nil
}

var typeName = regexp.MustCompile(`\b[a-z0-9]+_[a-z0-9_]+`)

// ResourceTypes finds a provider's types in a list, in `terraform state list` or in a configuration.
func ResourceTypes(provider, text string) []string {
	types, prefix := []string{}, typePrefix(provider)
	for _, word := range typeName.FindAllString(strings.ToLower(text), -1) {
		if strings.HasPrefix(word, prefix+"_") {
			types = append(types, word)
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// typePrefix is google for google-beta, whose resources start with google_.
func typePrefix(provider string) string {
	prefix, _, _ := strings.Cut(scenario.ProviderName(provider), "-")
	return prefix
}
