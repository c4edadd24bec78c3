package lab

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/internal/draft/repair"
	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/panics"
	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/toolchain"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

// Bench is one job's use of a Lab. Its runs may be made side by side.
type Bench struct {
	Lab
	Report report.Report
	opts   Options
	// releases are the versions known to exist, and selected those that may get a verdict with no compiling. Both are sorted.
	releases []toolchain.Release
	selected []string
	// thrifty is set while the reported version is passed over, because it must be compiled.
	thrifty bool

	mu sync.Mutex
	// runs holds this job's runs by what ran, so that a new symptom or a variant for another version repeats nothing.
	runs map[string]verdict.Judged
	// advice holds the deprecation warnings seen so far, for porting.
	advice map[string]string
	// pages holds the documentation that this job has read, since each probe asks for it again.
	pages sync.Map
}

// NewBench starts a job on a report.
func NewBench(l Lab, r report.Report, opts Options) *Bench {
	return &Bench{Lab: l, Report: r, opts: opts, runs: map[string]verdict.Judged{}, advice: map[string]string{}}
}

// Say tells whoever watches the job what it is doing.
func (b *Bench) Say(stage Stage, format string, args ...any) {
	b.tell(Progress{Stage: stage, Message: fmt.Sprintf(format, args...)})
}

func (b *Bench) tell(p Progress) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.opts.Progress != nil {
		b.opts.Progress(p)
	}
}

// Spent returns the number of runs so far.
func (b *Bench) Spent() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.runs)
}

// Judge runs a scenario on a version, with the controls that its symptom needs, and judges it.
// Its error is Unusable, or else is a failure of our own machinery.
func (b *Bench) Judge(ctx context.Context, sc scenario.Scenario, release string, attempt int) (verdict.Judged, error) {
	judged, err := b.once(ctx, sc, release, attempt)
	if err != nil {
		return judged, err
	}
	var controls []record.Run
	for _, control := range verdict.Controls(sc, judged.Run) {
		ran, err := b.once(ctx, control, release, 1)
		if err != nil {
			return judged, err
		}
		controls = append(controls, ran.Run)
	}
	judged.Verdict = verdict.Judge(sc, judged.Run, controls...)
	return judged, nil
}

// once makes a run unless this job has made the same before.
func (b *Bench) once(ctx context.Context, sc scenario.Scenario, release string, attempt int) (verdict.Judged, error) {
	key := fmt.Sprint(Effective(sc, release).Hash(), release, " ", attempt)
	b.mu.Lock()
	judged, known := b.runs[key]
	b.mu.Unlock()
	if !known {
		var err error
		if judged.Run, judged.Recalled, err = b.Run(ctx, sc, release, attempt); err != nil {
			return judged, err
		}
		b.remember(key, judged)
		if run := judged.Run; !judged.Recalled {
			b.tell(Progress{Ended: &run})
		}
	}
	if hash := sc.Hash(); judged.Run.Scenario != hash {
		judged.Run.Scenario, judged.Recalled = hash, false
	}
	return judged, nil
}

// Effective keeps only what bears on a run of sc on that version.
func Effective(sc scenario.Scenario, release string) scenario.Scenario {
	sc = sc.Clone()
	sc.Symptom = scenario.Symptom{}
	for i, step := range sc.Steps {
		if release != toolchain.LocalVersion {
			sc.Steps[i].Files, sc.Steps[i].Variants = step.VariantFor(step.Version(release)).Files, nil
		}
	}
	return sc
}

func (b *Bench) remember(key string, judged verdict.Judged) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.runs[key] = judged
	for _, step := range judged.Run.Steps {
		for _, c := range step.Commands {
			for _, d := range c.Diagnostics {
				if f := repair.Locate(d, step.Files, nil); d.Warning && f.Path != "" {
					b.advice[scenario.ResourceType(f.Block)+"."+f.Path] = d.Detail
				}
			}
		}
	}
}

func (b *Bench) warnings() map[string]string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.advice)
}

// Schemas returns those of a scenario's providers, with the one under test at a version.
func (b *Bench) Schemas(ctx context.Context, sc scenario.Scenario, release string) (hcledit.Schemas, error) {
	versions := map[string]string{}
	maps.Copy(versions, sc.Pins)
	versions[sc.Provider] = release
	schemas := hcledit.Schemas{}
	for provider, v := range versions {
		schema, err := b.Schema(ctx, provider, v)
		if err != nil {
			return nil, err
		}
		schemas[scenario.ProviderName(provider)] = schema
	}
	return schemas, nil
}

// Page returns a resource type's documentation at a version, or "". A page that was found is not read again.
func (b *Bench) Page(ctx context.Context, provider, resourceType, release string) string {
	key := [3]string{provider, resourceType, release}
	if page, known := b.pages.Load(key); known {
		return page.(string)
	}
	page := b.Source(provider).Page(ctx, resourceType, release)
	if page != "" {
		b.pages.Store(key, page)
	}
	return page
}

// RepairInput gathers what repair needs to know of a scenario at a version.
func (b *Bench) RepairInput(ctx context.Context, sc scenario.Scenario, release string) (repair.Input, error) {
	schemas, err := b.Schemas(ctx, sc, release)
	in := repair.Input{Scenario: sc, Schemas: schemas, Cloud: provider.Of(sc.Provider).HasBackend(), Named: b.Report.Named}
	in.Example = func(resourceType string) string {
		return cmp.Or(Examples(b.Page(ctx, sc.Provider, resourceType, release), resourceType)...)
	}
	return in, err
}

// atOnce bounds one job's concurrent runs and downloads. The runner has its own bound on cores and memory.
const atOnce = 4

// InParallel calls do for each index below n, a few at a time, and returns the first error. A panic is an error too.
func InParallel(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i := range n {
		group.Go(func() error { return panics.Catch(func() error { return do(ctx, i) }) })
	}
	return group.Wait()
}
