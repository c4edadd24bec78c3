package export

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// created reports whether an apply before step i made the object to import.
func (w *writer) created(i int, target scenario.ImportTarget) bool {
	return slices.ContainsFunc(w.sc.Steps[:i], func(s scenario.Step) bool {
		config, _ := hcledit.ParseFiles(s.Files) // They were parsed before, so this cannot fail.
		return s.Action == scenario.Apply && config.Find(scenario.BlockAddress(target.Address)) != nil
	})
}

// importJudgesPlan reports whether step i imports anew what the test created, and
// the judged step plans the same files. The library cannot forget an object and
// keep the import, but its import by block expects an empty plan by itself.
func (w *writer) importJudgesPlan(i int) bool {
	if i < 0 || i != w.judged-1 {
		return false
	}
	step, next := w.sc.Steps[i], w.sc.Steps[i+1]
	return step.Action == scenario.Import && next.Action == scenario.Plan &&
		maps.Equal(step.Files, next.Files) && step.ProviderVersion == next.ProviderVersion &&
		!slices.ContainsFunc(step.Imports, func(t scenario.ImportTarget) bool { return !w.created(i, t) })
}

func (w *writer) importFields(i int, target scenario.ImportTarget) ([]string, error) {
	fields := []string{"ResourceName: " + strconv.Quote(target.Address), "ImportState: true", w.importID(target.ID)}
	judged := i == w.judged
	switch {
	case w.importJudgesPlan(i):
		w.use("helper/resource")
		return append(fields, "ImportStateKind: resource.ImportBlockWithID"), nil
	case judged && w.sc.Symptom.Kind == scenario.WrongValue:
		return nil, unsupported("the assertion follows an import, where a test evaluates no outputs")
	case judged && w.refusal(i) != "":
		return append(fields, w.refusal(i)), nil
	case i == len(w.sc.Steps)-1:
		return fields, nil
	case w.created(i, target):
		return nil, unsupported("step %d imports an object that the state already holds and then goes on, "+
			"which terraform-plugin-testing cannot do; export the zip instead", i+1)
	}
	return append(fields, "ImportStatePersist: true"), nil
}

func (w *writer) importID(id string) string {
	if !idReference.MatchString(id) {
		return "ImportStateId: " + strconv.Quote(id)
	}
	w.use("terraform")
	flat := strings.NewReplacer("[", ".", "]", "")
	parts := idParts(id, strconv.Quote, func(address, attribute string) string {
		return fmt.Sprintf("s.RootModule().Resources[%q].Primary.Attributes[%q]", flat.Replace(address), flat.Replace(attribute))
	})
	return "ImportStateIdFunc: func(s *terraform.State) (string, error) {\nreturn " + strings.Join(parts, " + ") + ", nil\n}"
}
