package releases

import (
	"context"
	"slices"

	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
)

// A heat map shows this many bugs and versions at a time.
const (
	mapRows    = 50
	mapColumns = 30
)

// HeatMap is a window on a provider's bugs by its versions.
type HeatMap struct {
	// Issues counts all of the provider's, on the map or not.
	Issues  int64
	Newest  string
	Columns []Column
	Rows    []Row
	// Older and Newer are the last versions of the windows on either side, or "".
	Older, Newer string
	// More is set where another page of bugs follows.
	More bool
}

// Column is one version.
type Column struct {
	Version string `json:"version"`
	Bugs    int64  `json:"bugs" doc:"How many it has, measured or inferred, on all pages. 0 does not say that it was run."`
}

// Row is one bug, with a spot for each column.
type Row struct {
	Bug
	Spots []Spot
}

// Spot is what is known of one bug on one version.
type Spot struct {
	fix.Answer
	// Cell is the strip's, and empty where that has none.
	Cell verdict.Cell
}

// HeatMap returns a page of bugs, from 1, on the versions up to last. With no
// last, the window ends with the newest version.
func (s Scope) HeatMap(ctx context.Context, last string, page int16) (HeatMap, error) {
	inv, err := s.load(ctx, store.SurveyBugsParams{Most: mapRows + 1, Skip: (int32(max(page, 1)) - 1) * mapRows})
	if err != nil {
		return HeatMap{}, err
	}
	bugsIn, err := s.bugsByVersion(ctx)
	if err != nil {
		return HeatMap{}, err
	}
	m := HeatMap{Issues: inv.issues, Newest: inv.newest(), More: len(inv.bugs) > mapRows}
	end := len(inv.versions)
	if at, found := slices.BinarySearchFunc(inv.versions, last, version.Compare); found {
		end = max(at+1, min(end, mapColumns))
	}
	start := max(end-mapColumns, 0)
	if start > 0 {
		m.Older = inv.versions[start-1]
	}
	if end < len(inv.versions) {
		m.Newer = inv.versions[min(end+mapColumns, len(inv.versions))-1]
	}
	for _, v := range inv.versions[start:end] {
		m.Columns = append(m.Columns, Column{v, bugsIn[v]})
	}
	for _, bug := range inv.bugs[:min(len(inv.bugs), mapRows)] {
		row, known := Row{Bug: bug}, bug.know()
		for _, column := range m.Columns {
			cell, _ := bug.row.Strip.Cell(column.Version)
			row.Spots = append(row.Spots, Spot{known.Briefly(column.Version), cell})
		}
		m.Rows = append(m.Rows, row)
	}
	for i, column := range m.Columns {
		m.Columns[i].Bugs = max(column.Bugs, m.drawn(i))
	}
	return m, nil
}

// drawn counts a column's spots that runs show to be affected. The stored count
// lacks what is inferred for a version that is not on a bug's own strip.
func (m HeatMap) drawn(column int) (bugs int64) {
	for _, row := range m.Rows {
		if spot := row.Spots[column]; spot.Answer.Answer == fix.IsAffected && spot.Basis != fix.ByClaim {
			bugs++
		}
	}
	return bugs
}
