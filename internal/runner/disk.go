package runner

import (
	"errors"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
)

// The limits of what is recorded of the disk. A larger file is listed and not read.
const (
	maxDiskFiles = 100
	maxDiskRead  = 1 << 20
)

// disk describes what providers have written into the working folder. It gives nothing if that is unreadable or too much.
func (w *workspace) disk() (map[string]record.File, error) {
	all, err := w.box.List()
	if errors.Is(err, sandbox.ErrFile) {
		return nil, nil
	}
	ours, files := withParents(w.written), map[string]record.File{}
	for i := 0; i < len(all) && err == nil; i++ {
		found := all[i]
		name, inside := strings.CutPrefix(found.Path, workDir+"/")
		if _, laid := ours[found.Path]; laid || !inside || strings.HasPrefix(found.Path, stateFile) || strings.HasPrefix(name, ".terraform") {
			continue
		}
		if len(files) == maxDiskFiles {
			return nil, nil
		}
		var content []byte
		if found.Mode.IsRegular() && found.Size <= maxDiskRead {
			if content, err = w.box.Read(found.Path); errors.Is(err, sandbox.ErrFile) {
				err = nil // Its mode may forbid reading.
			}
		}
		files[name] = record.ReadFile(found.Mode, found.Size, content)
	}
	if len(files) == 0 {
		return nil, err
	}
	return files, err
}
