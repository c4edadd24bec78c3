package lab

import (
	"context"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// Options are the choices for one job. The zero value bisects with OpenTofu.
type Options struct {
	Engine   record.Engine
	Versions Selection
	// ProviderBinary is a local build to run beside the selected versions.
	ProviderBinary string
	// Hints are versions for bisection to start from, besides those that the case names.
	Hints []string
	// Files reads a file of the provider's repository, where git cannot. Its error for a missing one wraps fs.ErrNotExist. It may be nil.
	Files func(ctx context.Context, path string) (string, error)
	// Memory, if set, holds the runs that earlier jobs made.
	Memory Memory
	// Progress, if set, hears of each piece of work, never from two goroutines at once.
	Progress func(Progress)
}

// Selection says which versions get a verdict. With neither All nor List, they
// are chosen by bisection.
type Selection struct {
	All  bool
	List []string
	// Ends runs only the reported and the newest build.
	Ends bool
	// None runs no release, and so only Options.ProviderBinary.
	None bool
	// Floor leaves out older versions, unless List names them.
	Floor string
}

func (s Selection) bisects() bool { return len(s.List) == 0 && !s.All && !s.Ends && !s.None }

// Progress is one piece of work that has begun or ended.
type Progress struct {
	Stage Stage
	// Message is a short line for a person.
	Message string
	// Ended is a run that has just ended. It comes alone, with no stage or message.
	Ended *record.Run
	// Cell is set when a version has got its verdict.
	Cell *verdict.Cell
}

// Stage is a part of the job.
type Stage string

// The stages, in order.
const (
	Drafting  Stage = "drafting"
	Trying    Stage = "trying"
	Reducing  Stage = "reducing"
	Measuring Stage = "measuring"
)

// ParseSelection reads "bisect", "all" or a list of versions with commas between.
func ParseSelection(text string) (Selection, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "", "bisect":
		return Selection{}, nil
	case "all":
		return Selection{All: true}, nil
	}
	var list []string
	for _, field := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' }) {
		v, err := version.Parse(field)
		if err != nil {
			return Selection{}, BadInput("the versions must be bisect, all, or a list with commas: %w", err)
		}
		list = append(list, v)
	}
	if len(list) == 0 {
		return Selection{}, BadInput("the list of versions %q is empty", text)
	}
	return Selection{List: version.Sorted(list)}, nil
}
