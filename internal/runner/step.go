package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/reprodesk/reprodesk/internal/pause"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// steps carries out the scenario up to the first step that fails, from the
// furthest checkpoint that fits. With an error, it returns what was recorded so far.
func (w *workspace) steps(ctx context.Context, checkpoints *Checkpoints) ([]record.Step, error) {
	keys := w.checkpointKeys()
	last := len(w.scenario.Steps) - 1
	from := checkpoints.furthest(keys[:min(last, len(keys))])
	if err := w.openCloud(ctx, from); err != nil {
		return nil, err
	}
	done, err := w.resume(from)
	for i := len(done); err == nil && i < len(w.scenario.Steps); i++ {
		var recorded record.Step
		recorded, err = w.step(ctx, i+1, w.scenario.Steps[i])
		done = append(done, recorded)
		if _, failed := recorded.Failure(); failed {
			break
		}
		// A probe's creation in a cloud is the first step of its edits.
		if err == nil && checkpoints != nil && i < len(keys) && (i < last || i == 0 && w.cloud != nil) {
			err = w.saveCheckpoint(checkpoints, keys[i], done)
		}
	}
	return done, err
}

// step carries out one step. With an error, it returns what was recorded so far.
func (w *workspace) step(ctx context.Context, number int, step scenario.Step) (record.Step, error) {
	if w.cloud != nil {
		w.cloud.BeginStep(number)
	}
	s := &stepRun{workspace: w, step: step}
	var err error
	s.record.Files, err = w.lay(step)
	s.record.ProviderVersion = w.providers[0].Version
	if err == nil && step.Outside {
		err = s.actOutside(ctx)
	} else if err == nil {
		err = s.act(ctx)
	}
	if err == nil {
		err = w.detach()
	}
	if err == nil && w.cloud == nil {
		s.record.Disk, err = w.disk()
	}
	if err == nil {
		s.record.State, err = w.state()
	}
	if cloud, ok := w.cloud.(backend.Reviewer); ok {
		cloud.Review(&s.record)
	}
	return s.record, err
}

// stepRun is a step under way.
type stepRun struct {
	*workspace
	step   scenario.Step
	record record.Step
}

// errFailed ends a step at a command that failed, which is a result like any other.
var errFailed = errors.New("the command failed")

func (s *stepRun) act(ctx context.Context) error {
	err := s.install(s.record.Files)
	if err != nil {
		return err
	}
	switch s.step.Action {
	case scenario.Cloud:
		err = s.changeCloud()
	case scenario.Import:
		err = s.importAll()
	case scenario.Plan:
		err = s.keep(s.planAndShow(record.PhasePlan, s.step))
	case scenario.Apply, scenario.Destroy:
		err = s.planAndApply(ctx)
	default:
		err = fmt.Errorf("the action %q is unknown", s.step.Action)
	}
	if err == nil && hasQuery(s.record.Files) {
		err = s.keep(s.query())
	}
	if errors.Is(err, errFailed) {
		return nil
	}
	return err
}

// actOutside acts as somebody else would, who leaves the state as it was.
func (s *stepRun) actOutside(ctx context.Context) error {
	kept, err := s.state()
	if err == nil {
		err = s.act(ctx)
	}
	if err != nil {
		return err
	}
	return s.box.Write(sandbox.Entry{Path: stateFile, Content: kept})
}

func (s *stepRun) planAndApply(ctx context.Context) error {
	plan, changes, err := s.plan(record.PhasePlan, s.step)
	// Showing the plan beside the apply needs a second provider process, which costs too much for a cloud's provider.
	showBeside := changes && s.builds.cloud == "" && !s.runner.plain
	if changes && !showBeside {
		plan.Plan, err = s.showPlan()
	}
	if err := s.keep(plan, err); err != nil {
		return err
	}
	// Some providers seed from the clock's second, and no person applies twice in one.
	if pause.For(ctx, time.Until(s.lastApply.Truncate(time.Second).Add(time.Second))) != nil {
		return context.Cause(ctx)
	}
	var applied record.Command
	if showBeside {
		applied, s.record.Commands[0].Plan, err = s.applyAndShow()
	} else {
		applied, err = s.apply()
	}
	err = s.keep(applied, err)
	s.lastApply = time.Now()
	if err != nil || s.step.Action == scenario.Destroy {
		return err
	}
	return s.keep(s.planAndShow(record.PhaseReplan, s.step))
}

// keep records a command with the traffic that it caused.
func (s *stepRun) keep(command record.Command, err error) error {
	command.Failed = command.Failed || err != nil
	s.record.Commands = append(s.record.Commands, command)
	s.collectTraffic()
	for _, exchange := range s.traffic {
		exchange.Phase = command.Phase
		s.record.Traffic = append(s.record.Traffic, exchange)
	}
	s.traffic = nil
	if err == nil && command.Failed {
		return errFailed
	}
	return err
}

func (s *stepRun) changeCloud() error {
	state, err := s.state()
	if err != nil {
		return err
	}
	id, err := lookUp(s.step.Cloud.Address+".id", instances(state))
	if err == nil {
		err = s.cloud.Change(id, *s.step.Cloud)
	}
	if err != nil {
		return stopf("changing %s in the simulated cloud: %v", s.step.Cloud.Address, err)
	}
	return nil
}
