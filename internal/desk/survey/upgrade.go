package survey

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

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
	// Refusal says what is wrong with the question. There are then no shifts.
	Refusal string `json:"-"`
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
func (s Scope) Upgrade(ctx context.Context, from, to, mine string) (Upgrade, error) {
	u := Upgrade{Provider: s.Provider, Resources: ResourceTypes(s.Provider, mine), Shifts: map[Shift][]Passage{}}
	inv, err := s.load(ctx, store.SurveyBugsParams{Resources: u.Resources})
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
		u.Refusal = cmp.Or(errFrom, errTo).Error() + "."
	case len(u.Resources) == 0 && strings.TrimSpace(mine) != "":
		u.Refusal = "No resource type of " + s.Provider + " was found in that text. Their names start with " + scenario.ProviderName(s.Provider) + "_."
	default:
		for _, bug := range inv.bugs {
			p := Passage{bug, bug.known.Briefly(u.From), bug.known.Briefly(u.To)}
			if shift, ok := shifts[[2]fix.Reply{p.From.Answer, p.To.Answer}]; ok {
				u.Shifts[shift] = append(u.Shifts[shift], p)
			}
		}
	}
	return u, nil
}

var typeName = regexp.MustCompile(`\b[a-z0-9]+_[a-z0-9_]+`)

// ResourceTypes finds a provider's types in a list, in `terraform state list` or in a configuration.
func ResourceTypes(provider, text string) []string {
	// google-beta's resources start with google_.
	prefix, _, _ := strings.Cut(scenario.ProviderName(provider), "-")
	types := []string{}
	for _, word := range typeName.FindAllString(strings.ToLower(text), -1) {
		if strings.HasPrefix(word, prefix+"_") {
			types = append(types, word)
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}
