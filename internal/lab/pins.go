package lab

import (
	"context"
	"errors"
	"slices"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/version"
)

// PinHelpers gives a version to each other provider that the scenario uses and that can be had.
func (b *Bench) PinHelpers(ctx context.Context, sc scenario.Scenario) (scenario.Scenario, error) {
	sc = sc.Clone()
	for _, helper := range repair.Helpers(sc) {
		if sc.Pins[helper] != "" {
			continue
		}
		choices := []string{provider.Of(sc.Provider).Beside(helper)}
		// The reporter's own version matters where the syntax may differ.
		if theirs := b.Report.OtherProviders[helper]; theirs != "" && version.Major(theirs) != version.Major(choices[0]) {
			choices = slices.Insert(choices, 0, theirs)
		}
		for _, v := range choices {
			_, err := b.Schema(ctx, helper, v)
			if err == nil {
				if sc.Pins == nil {
					sc.Pins = map[string]string{}
				}
				sc.Pins[helper] = v
				break
			}
			if !Unusable(err) && !errors.Is(asInput(err), ErrBadInput) {
				return sc, err
			}
		}
	}
	return sc, nil
}
