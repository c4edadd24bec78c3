package azure

import (
	"net/url"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/azure/apitypes"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
	"github.com/reprodesk/reprodesk/internal/record"
)

// revision is raised when a change to this package's Go code changes answers,
// so that stored runs are made again.
const revision = "3"

// serviceRule stands for the generic behaviour on a path. Its digest covers every
// rule about that service, so a new rule outdates only the runs that it may touch.
func serviceRule(book rulebook.Book, path string) record.Rule {
	service, _, _ := strings.Cut(subject(path), "/")
	all := []string{revision, apitypes.Digest()}
	for _, rule := range book.About(service) {
		all = append(all, rule.Digest)
	}
	return record.Rule{Name: "generic " + service, Digest: backend.Digest([]byte(strings.Join(all, " "))), Source: "Azure's published API"}
}

// Fresh reports whether a recorded run was made under the rules of this book:
// none that it leaned on has changed, and none is new for a service that it used.
func Fresh(book rulebook.Book, run record.Run) bool {
	for _, step := range run.Steps {
		for _, exchange := range step.Traffic {
			// A scenario's own refusal, or a limit of the proxy, never reached the simulator.
			if !slices.ContainsFunc(exchange.Rules, func(r record.Rule) bool { return !r.Assumed }) {
				continue
			}
			u, err := url.Parse(exchange.URL)
			if err != nil || exchange.Rules[0] != serviceRule(book, pathOf(u)) {
				return false
			}
			for _, used := range exchange.Rules[1:] {
				if now := book.Named(used.Name); !used.Assumed && (now == nil || now.Digest != used.Digest) {
					return false
				}
			}
		}
	}
	return true
}
