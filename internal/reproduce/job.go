package reproduce

import (
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// job is one call of Thread or Scenario.
type job struct {
	*Reproducer
	reading
	opts Options
	// builds are the versions known to exist, and selected those that may get a verdict. Both are sorted.
	builds, selected []string
	checkpoints      runner.Checkpoints

	mu sync.Mutex
	// runs holds this job's runs by what ran, so that a new symptom or variant for another version repeats nothing.
	runs map[string]Judged
	// advice holds the deprecation warnings seen so far, for porting.
	advice map[string]string
}

func (r *Reproducer) newJob(rep reading, opts Options) *job {
	opts.Hints = append(opts.Hints[:len(opts.Hints):len(opts.Hints)], claim.Versions(rep.claims, rep.facts.Provider)...)
	return &job{Reproducer: r, reading: rep, opts: opts, runs: map[string]Judged{}, advice: map[string]string{}}
}

func (j *job) say(stage Stage, format string, args ...any) {
	j.tell(Progress{Stage: stage, Message: fmt.Sprintf(format, args...)})
}

func (j *job) tell(p Progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.opts.Progress != nil {
		j.opts.Progress(p)
	}
}

// run gives the judged run of a scenario on a version. Its error wraps
// toolchain.ErrNoBuild, or else is a failure of our own machinery.
func (j *job) run(ctx context.Context, sc scenario.Scenario, release string, attempt int) (Judged, error) {
	key := fmt.Sprint(effective(sc, release).Hash(), release, " ", attempt)
	j.mu.Lock()
	judged, known := j.runs[key]
	j.mu.Unlock()
	if !known {
		var err error
		if judged, err = j.recallOrRun(ctx, sc, release, attempt); err != nil {
			return Judged{}, err
		}
		j.remember(key, judged)
		if run := judged.Run; !judged.Recalled {
			j.tell(Progress{Ended: &run})
		}
	}
	if hash := sc.Hash(); judged.Run.Scenario != hash {
		judged.Run.Scenario, judged.Recalled = hash, false
	}
	judged.Verdict = verdict.Judge(sc, judged.Run)
	return judged, nil
}

// effective keeps only what bears on a run of sc on that version.
func effective(sc scenario.Scenario, release string) scenario.Scenario {
	sc = sc.Clone()
	sc.Symptom = scenario.Symptom{}
	for i, step := range sc.Steps {
		if release != toolchain.LocalVersion {
			sc.Steps[i].Files, sc.Steps[i].Variants = step.VariantFor(step.Version(release)).Files, nil
		}
	}
	return sc
}

func (j *job) recallOrRun(ctx context.Context, sc scenario.Scenario, release string, attempt int) (Judged, error) {
	req := runner.Request{Scenario: sc, Engine: j.opts.Engine, Version: release, Attempt: attempt, Checkpoints: &j.checkpoints}
	if release == toolchain.LocalVersion {
		req.Binary = j.opts.ProviderBinary
	}
	if j.opts.Memory != nil {
		want, err := j.runner.Builds(ctx, req)
		if err != nil {
			return Judged{}, err
		}
		if run, found, err := j.opts.Memory.Recall(ctx, want); found || err != nil {
			return Judged{Run: run, Recalled: true}, err
		}
	}
	run, err := j.runner.Run(ctx, req)
	return Judged{Run: run}, err
}

func (j *job) remember(key string, judged Judged) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.runs[key] = judged
	for _, step := range judged.Run.Steps {
		for _, c := range step.Commands {
			for _, d := range c.Diagnostics {
				if f := repair.Locate(d, step.Files, nil); d.Warning && f.Path != "" {
					j.advice[scenario.ResourceType(f.Block)+"."+f.Path] = d.Detail
				}
			}
		}
	}
}

func (j *job) warnings() map[string]string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return maps.Clone(j.advice)
}

// schemas returns those of a scenario's providers, with the one under test at a version.
func (j *job) schemas(ctx context.Context, sc scenario.Scenario, release string) (hcledit.Schemas, error) {
	versions := map[string]string{}
	maps.Copy(versions, sc.Pins)
	versions[sc.Provider] = release
	schemas := hcledit.Schemas{}
	for provider, v := range versions {
		schema, err := j.runner.Schema(ctx, j.opts.Engine, provider, v)
		if err != nil {
			return nil, err
		}
		schemas[scenario.ProviderName(provider)] = schema
	}
	return schemas, nil
}

// failure returns the last step of a run, and the command at which it failed.
func failure(run record.Run) (int, record.Command, bool) {
	if len(run.Steps) == 0 {
		return 0, record.Command{}, false
	}
	c, failed := run.Steps[len(run.Steps)-1].Failure()
	return len(run.Steps) - 1, c, failed
}

// ranThrough reports whether every step ran to its end.
func ranThrough(run record.Run) bool {
	_, _, failed := failure(run)
	return len(run.Steps) > 0 && !failed && run.Stopped == "" && len(run.Gaps()) == 0
}
