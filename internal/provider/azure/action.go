package azure

import (
	"net/http"
	"path"
	"regexp"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// harmless are the actions that take a body and change nothing that a provider reads back.
var harmless = regexp.MustCompile(`(?i)^(list|get|check|validate|verify|query|read|retrieve|` +
	`generate|regenerate|sync|restart|reimage|manualupgrade|purge|start|stop)`)

// action answers a POST for which there is no rule. One that only reads gets an
// answer made up from the API's types; one that would change something is a gap.
func (c *call) action() backend.Response {
	holder, name := path.Dir(c.path), path.Base(c.path)
	if name == "list" && apitypes.Find(http.MethodPut, holder) != nil {
		// Settings that hold secrets are read by a POST.
		if c.store.get(holder) == nil {
			c.write(holder, map[string]any{"properties": map[string]any{}})
		}
		return c.succeed(false, filled(holder, c.gather(holder)))
	}
	op := apitypes.Find(http.MethodPost, c.path)
	if len(tree.Object(c.body)) > 0 && !harmless.MatchString(name) {
		return gap("the simulator does not know what the action %s does", name)
	}
	answer := map[string]any{}
	switch {
	case op == nil:
	case op.Answer == "array":
		return c.succeed(false, []any{})
	case op.Answer == "text":
		return c.succeed(false, "https://simulated.invalid/"+apitypes.GUID(c.path))
	case op.Answer == "list":
		answer["value"] = []any{}
	default:
		op.Echo(answer, tree.Object(filled(holder, c.store.get(holder))["properties"]))
		op.Fill(answer, holder)
	}
	return c.succeed(false, answer)
}
