package export

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// steps returns the literal of the test's steps.
func (w *writer) steps() (string, error) {
	configs, err := w.stepConfigs()
	if err != nil {
		return "", err
	}
	var steps []string
	for i, step := range w.sc.Steps {
		if step.Action == scenario.Cloud || step.Outside {
			return "", unsupported("step %d changes an object behind the engine's back, which a test does "+
				"with the provider's own client; export the zip instead", i+1)
		}
		if w.importJudgesPlan(i - 1) {
			continue // The import's step makes this plan.
		}
		fields := []string{}
		if w.sc.UpgradeFrom() != "" {
			fields = w.providers(step.ProviderVersion)
		}
		if before := w.awaitNextSecond(i) + w.layFiles(i); before != "" {
			fields = append(fields, "PreConfig: func() {\n"+before+"}")
		}
		if step.Action == scenario.Plan && i != w.judged {
			steps = append(steps, block(append(fields, "Config: "+w.config(neverEmpty(configs[i])), "PlanOnly: true", "ExpectNonEmptyPlan: true")))
			continue
		}
		fields = append(fields, "Config: "+w.config(configs[i]))
		if step.Action != scenario.Import {
			expectations, err := w.expect(i, configs)
			if err != nil {
				return "", err
			}
			steps = append(steps, block(append(fields, expectations...)))
			continue
		}
		for _, target := range step.Imports {
			importing, err := w.importFields(i, target)
			if err != nil {
				return "", err
			}
			steps = append(steps, block(slices.Concat(fields, importing)))
		}
	}
	return block(steps), nil
}

// neverEmpty returns a configuration whose plan always has a change. The library
// must be told whether a plan is empty, and of one that is not judged that is unknown.
func neverEmpty(config *hcledit.Node) *hcledit.Node {
	config = config.Clone()
	config.Add(&hcledit.Node{Name: "resource", Labels: []string{"terraform_data", "keeps_the_plan_from_being_empty"}})
	return config
}

// awaitNextSecond returns the statement that keeps two applies apart where values
// are compared. Without it, a quick machine would fail a healthy build.
func (w *writer) awaitNextSecond(i int) string {
	applied := slices.ContainsFunc(w.sc.Steps[:i], func(s scenario.Step) bool { return s.Action == scenario.Apply })
	if !applied || w.sc.Symptom.Kind != scenario.WrongValue {
		return ""
	}
	w.imports["time"] = true
	return "time.Sleep(time.Second) // Some providers seed from the clock's second.\n"
}

// expect returns the fields that say what a healthy build does at step i. The
// library itself fails a step that errs, or that leaves a plan with changes.
func (w *writer) expect(i int, configs []*hcledit.Node) ([]string, error) {
	step, symptom := w.sc.Steps[i], w.sc.Symptom
	var fields []string
	if step.Action == scenario.Destroy {
		fields = append(fields, "Destroy: true")
	}
	if i != w.judged {
		return append(fields, w.drift(i)...), nil
	}
	if refusal := w.refusal(i); refusal != "" {
		return append(fields, refusal), nil
	}
	if symptom.Kind == scenario.WrongValue {
		w.use("helper/resource")
		return slices.Concat(fields, w.drift(i), []string{fmt.Sprintf(`Check: resource.TestCheckOutput(%q, "true")`, healthyOutput)}), nil
	}
	before, stateVersion := w.stateBefore(i, configs)
	edited := configs[i].String() != before.String()
	var check string
	switch symptom.Kind {
	case scenario.ForcedReplacement, scenario.UnexpectedUpdate:
		var err error
		if check, err = w.actionCheck(i, before, configs[i]); err != nil {
			return nil, err
		}
	case scenario.IgnoredChange:
		check = "plancheck.ExpectNonEmptyPlan()"
	case scenario.PerpetualDiff:
		if step.Action == scenario.Plan {
			check = "plancheck.ExpectEmptyPlan()"
		}
	case scenario.Error, scenario.Crash, scenario.InconsistentResult, scenario.WrongValue: // These show without a check of the plan.
	}
	when := "PreApply"
	// An upgrade is applied: the library cannot clean up a state of an older schema.
	if step.Action == scenario.Plan && stateVersion == step.ProviderVersion {
		when, fields = "PostApplyPostRefresh", append(fields, "PlanOnly: true")
		if edited || symptom.Kind == scenario.IgnoredChange {
			fields = append(fields, "ExpectNonEmptyPlan: true")
		} else {
			check = ""
		}
	} else if symptom.Kind != scenario.PerpetualDiff {
		fields = append(fields, w.drift(i)...)
	}
	if check != "" {
		w.use("helper/resource")
		w.use("plancheck")
		fields = append(fields, "ConfigPlanChecks: resource.ConfigPlanChecks"+block([]string{
			when + ": []plancheck.PlanCheck" + block([]string{check}),
		}))
	}
	return fields, nil
}

// stateBefore returns the configuration and the provider version that made the state from which step i starts.
func (w *writer) stateBefore(i int, configs []*hcledit.Node) (*hcledit.Node, scenario.Pin) {
	for j := i - 1; j >= 0; j-- {
		if w.sc.Steps[j].Action != scenario.Plan {
			return configs[j], w.sc.Steps[j].ProviderVersion
		}
	}
	return &hcledit.Node{}, w.sc.Steps[i].ProviderVersion
}

// drift excuses a plan that was not empty after the apply on the fixed build either.
func (w *writer) drift(i int) []string {
	if w.opts.Fixed == nil || i >= len(w.opts.Fixed.Steps) || w.opts.Fixed.Evidence == record.Simulated {
		return nil
	}
	replan, _ := w.opts.Fixed.Steps[i].Command(record.PhaseReplan)
	if changes, _ := replan.Changes(); len(changes) > 0 {
		return []string{"ExpectNonEmptyPlan: true"}
	}
	return nil
}

// refusal expects the error with which the fixed build refuses step i, if it does.
func (w *writer) refusal(i int) string {
	if w.opts.Fixed == nil || i >= len(w.opts.Fixed.Steps) {
		return ""
	}
	failure, _ := w.opts.Fixed.Steps[i].Failure()
	if len(failure.Errors()) == 0 {
		return ""
	}
	w.imports["regexp"] = true
	// The engine wraps its messages.
	pattern := strings.Join(strings.Fields(regexp.QuoteMeta(failure.Errors()[0].Summary)), `\s+`)
	return "ExpectError: regexp.MustCompile(" + goString(pattern) + ")"
}

// actionCheck expects the symptom's resource to be updated in place if step i edits
// it, or if the fixed build did so, and else to be left alone.
func (w *writer) actionCheck(i int, before, config *hcledit.Node) (string, error) {
	symptom := w.sc.Symptom
	resource := config.Find(symptom.Address)
	if ofType := config.OfType(symptom.ResourceType()); resource == nil && len(ofType) == 1 {
		resource = ofType[0]
	}
	if resource == nil || before.Find(resource.Address()) == nil {
		return "", unsupported("the symptom does not name one resource that two steps share")
	}
	address := resource.Address()
	updates := !slices.Equal(values(config, resource), values(before, before.Find(address)))
	if w.opts.Fixed != nil && i < len(w.opts.Fixed.Steps) {
		plan, _ := w.opts.Fixed.Steps[i].Command(record.PhasePlan)
		changes, _ := plan.Changes()
		updates = slices.ContainsFunc(changes, func(c record.Change) bool { return scenario.BlockAddress(c.Address) == address })
	}
	switch {
	case updates && symptom.Kind == scenario.UnexpectedUpdate:
		return "", unsupported("step %d updates %s anyway, so no plan check tells the unexpected update from that", i+1, address)
	case resource.Get("for_each") != "":
		return "", unsupported("%s has for_each, so its address in a plan is not known", address)
	case resource.Get("count") != "":
		address += "[0]"
	}
	action := "Noop"
	if updates {
		action = "Update"
	}
	return fmt.Sprintf("plancheck.ExpectResourceAction(%q, plancheck.ResourceAction%s)", address, action), nil
}

// values lists a block's arguments with variables and local values written out.
func values(config, resource *hcledit.Node) []string {
	var lines []string
	for _, p := range resource.Inside() {
		lines = append(lines, p.Path+"="+config.Inline(p.Node.Expr))
	}
	slices.Sort(lines)
	return lines
}
