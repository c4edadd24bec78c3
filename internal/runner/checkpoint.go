package runner

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Checkpoints holds the state after the first steps of runs, so that a run whose
// first steps are the same starts where they ended: an upgrade's first step is
// the same on every version. Make one for each report, and share it with no other.
// The zero value is ready, and safe for concurrent use.
type Checkpoints struct {
	mu    sync.Mutex
	byKey map[checkpointKey]*checkpoint
}

// checkpointKey is a digest of all that bears on a scenario's first steps.
type checkpointKey [sha256.Size]byte

type checkpoint struct {
	steps     []record.Step
	lastApply time.Time
	expires   time.Time
	// cloud is nil where the run has none.
	cloud func(scenario.Scenario) (backend.Backend, error)
}

// A resource may watch the clock, so a checkpoint is kept no longer than a slow
// run could have taken between two of its own steps.
const (
	localCheckpointLife     = 20 * time.Second
	simulatedCheckpointLife = 5 * time.Minute
)

// furthest returns the checkpoint of the last key that has one, or nil.
func (c *Checkpoints) furthest(keys []checkpointKey) *checkpoint {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, key := range slices.Backward(keys) {
		if found := c.byKey[key]; found != nil && time.Now().Before(found.expires) {
			return found
		}
	}
	return nil
}

func (c *Checkpoints) put(key checkpointKey, saved *checkpoint) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey == nil {
		c.byKey = map[checkpointKey]*checkpoint{}
	}
	c.byKey[key] = saved
}

// checkpointKeys returns a key for the end of each step.
func (w *workspace) checkpointKeys() []checkpointKey {
	digest := sha256.New()
	parts := json.NewEncoder(digest)
	var keys []checkpointKey
	for _, step := range w.scenario.Steps {
		builds := []string{w.builds.engine.SHA256}
		for _, p := range w.builds.forStep(step) {
			builds = append(builds, p.Name, p.SHA256)
		}
		step.Files, step.Variants = w.builds.filesFor(w.scenario, step), nil
		if parts.Encode([]any{builds, step, w.scenario.CloudRules}) != nil {
			break
		}
		keys = append(keys, checkpointKey(digest.Sum(nil)))
	}
	return keys
}

// saveCheckpoint keeps the state file and the cloud for later runs. It does nothing if the steps have left other files behind.
func (w *workspace) saveCheckpoint(to *Checkpoints, key checkpointKey, done []record.Step) error {
	saved := &checkpoint{steps: slices.Clone(done), lastApply: w.lastApply, expires: time.Now().Add(localCheckpointLife)}
	if w.cloud != nil {
		cloud, ok := w.cloud.(backend.Copyable)
		if !ok {
			return nil
		}
		saved.cloud, saved.expires = cloud.Snapshot(), time.Now().Add(simulatedCheckpointLife)
	}
	all, err := w.box.List()
	if err != nil {
		return err
	}
	ours := withParents(w.written)
	for _, name := range []string{
		workDir, homeDir, homeDir + "/.terraform.d", tempDir, planFile, logFile, showLogFile, caFile, stateFile, stateFile + ".backup",
	} {
		ours[name] = true
	}
	for _, found := range all {
		if _, known := ours[found.Path]; !known && !strings.HasPrefix(found.Path+"/", dataDir+"/") {
			return nil
		}
	}
	to.put(key, saved)
	return nil
}

// resume leaves the working folder as the checkpoint's steps did, and returns their records.
func (w *workspace) resume(from *checkpoint) ([]record.Step, error) {
	if from == nil {
		return nil, nil
	}
	done := slices.Clone(from.steps)
	for i := range done {
		done[i].Reused = true
	}
	w.lastApply = from.lastApply
	if state := done[len(done)-1].State; state != nil {
		return done, w.box.Write(sandbox.Entry{Path: stateFile, Content: state})
	}
	return done, nil
}
