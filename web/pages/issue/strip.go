package issue

import (
	"fmt"
	"slices"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// stripCell is one version as it is drawn, or a stretch of like versions that were not run.
type stripCell struct {
	ui.Look
	Label, Title string
	Measured     bool
	// Marks stand above the cell.
	Marks []string
	// URL leads to the version's output, if there is any. Shown marks the one on the page.
	URL   string
	Shown bool
}

func plainCells(strip verdict.Strip) []stripCell {
	cells := make([]stripCell, len(strip))
	for i, cell := range strip {
		l := ui.CellLook(cell)
		cells[i] = stripCell{Look: l, Label: cell.Version, Title: l.Text + ". " + cell.Reason, Measured: cell.Measured}
	}
	return cells
}

// roomy is the number of cells up to which none are folded together.
const roomy = 16

func (v issueView) stripCells() []stripCell {
	cells, b := plainCells(v.Bug.Strip), v.Bug.Strip.Boundaries()
	for i, cell := range v.Bug.Strip {
		for _, mark := range []struct {
			text    string
			applies bool
		}{
			{"live", cell.Measured && cell.Evidence == record.Live}, {"reported", cell.Version == v.Bug.ReportedVersion},
			{"claimed", cell.Version == v.Bug.ClaimedIn}, {"first bad", cell.Version == b.IntroducedIn},
			{"first good", cell.Version == b.FixedIn && cell.Instead == ""}, {"symptom gone", cell.Version == b.FixedIn && cell.Instead != ""},
		} {
			if mark.applies {
				cells[i].Marks = append(cells[i].Marks, mark.text)
			}
		}
		if slices.Contains(v.runVersions(), cell.Version) {
			cells[i].URL = v.outputURL(cell.Version)
			cells[i].Shown = v.Shown != nil && v.Shown.Version == cell.Version
		}
	}
	if len(cells) <= roomy {
		return cells
	}
	return folded(cells)
}

// folded draws each stretch of like cells that were not run as one.
func folded(cells []stripCell) []stripCell {
	var out []stripCell
	for i := 0; i < len(cells); {
		end := i
		for end < len(cells) && !cells[end].Measured && len(cells[end].Marks) == 0 && cells[end].Look == cells[i].Look {
			end++
		}
		cell := cells[i]
		if end-i > 1 {
			cell.Label = fmt.Sprintf("%d more", end-i)
			cell.Title = fmt.Sprintf("%s: %s to %s.", cell.Text, cells[i].Label, cells[end-1].Label)
		}
		out, i = append(out, cell), max(end, i+1)
	}
	return out
}

// legendOf explains only what the strip shows.
func legendOf(strip verdict.Strip) []stripCell {
	var entries []stripCell
	for _, measured := range []bool{true, false} {
		for _, cell := range plainCells(strip) {
			if cell.Measured == measured && !slices.ContainsFunc(entries, func(e stripCell) bool { return e.Look == cell.Look }) {
				entries = append(entries, cell)
			}
		}
	}
	return entries
}
