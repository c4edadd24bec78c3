package store

import (
	"context"

	"github.com/reprodesk/reprodesk/internal/verdict"
)

// sketchStretch is more inferred cells in a row than a list has room to draw.
const sketchStretch = 8

// SetBugDerived stores a bug's standing, with the sketch of its strip. A strip
// can have hundreds of cells, and a list would read fifty strips.
func (tx *Tx) SetBugDerived(ctx context.Context, arg SetBugDerivedParams) (Bug, error) {
	arg.Sketch = verdict.Strip{}
	stretch := 0
	for _, cell := range arg.Strip {
		if stretch++; cell.Measured {
			stretch = 0
		}
		if cell.Reason = ""; stretch <= sketchStretch {
			arg.Sketch = append(arg.Sketch, cell)
		}
	}
	return tx.Queries.SetBugDerived(ctx, arg)
}
