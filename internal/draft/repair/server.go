package repair

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/provider"
)

// disconnect removes the settings that lead to the reporter's own server. That is a change worth telling where they may be the bug.
func (w *Work) disconnect(file *hcledit.Node) {
	removed := provider.Of(w.sc.Provider).Disconnect(file)
	named := slices.ContainsFunc(removed, func(setting string) bool { return slices.Contains(w.in.Named, setting) })
	if named || len(removed) > 0 && w.sc.Symptom.Kind.IsFailure() {
		w.note("Removed the connection settings from the provider block: the run has its own server.")
	}
}

// replaceRemote puts a small folder in the place of what would be downloaded.
func (w *Work) replaceRemote(file *hcledit.Node) {
	for _, remote := range provider.Of(w.sc.Provider).Remote {
		for _, top := range file.Body {
			was, _ := constantPath(file, top.Get(remote.Argument))
			if !slices.Contains(remote.Types, top.Type()) || was != "" && w.has(path.Clean(was)) && !w.added[path.Clean(was)] {
				continue
			}
			w.madeUp()
			w.note("Replaced the %s of %s, which the report does not hold, by a small one.", remote.Argument, top.Address())
			top.Remove(func(c *hcledit.Node) bool { return slices.Contains(remote.Drops, c.Name) })
			top.Set(remote.Argument, hcledit.Quote("./"+remote.Folder))
			for name, content := range remote.Files {
				w.added[remote.Folder] = w.addFile(path.Join(remote.Folder, name), content) || w.added[remote.Folder]
			}
		}
	}
}

var (
	objectName = regexp.MustCompile(`^[\w.-]{1,63}$`)
	notInLabel = regexp.MustCompile(`\W`)
)

// createMissing makes an object that an error says is missing, and that the reporter's server must have had.
func (w *Work) createMissing(f Fault) bool {
	for _, missing := range provider.Of(w.sc.Provider).Missing {
		m := regexp.MustCompile(missing.Error).FindStringSubmatch(f.text()) // The profile has been checked.
		if m == nil || !objectName.MatchString(m[1]) || !strings.HasPrefix(w.steps.Find(f.Block).Type(), missing.Types) {
			continue
		}
		body, err := hcledit.Parse(strings.ReplaceAll(missing.Body, "NAME", m[1]) + "\n")
		if err != nil {
			continue
		}
		if missing.Create != "" {
			made := &hcledit.Node{Name: "resource", Labels: []string{missing.Create, "made_" + notInLabel.ReplaceAllString(m[1], "_")}}
			if made.Body = body.Body; w.steps.Find(made.Address()) == nil && !w.declare(made) {
				return false
			}
			others := strings.Trim(w.steps.Find(f.Block).Get("depends_on"), "[], \n")
			body = &hcledit.Node{}
			body.Set("depends_on", "["+strings.TrimPrefix(others+", "+made.Address(), ", ")+"]")
		} else {
			w.assume(f.Block, "Let %s create %s, which the report needs and does not show.", f.Block, m[1])
		}
		for _, file := range w.steps {
			for _, argument := range body.Body {
				if top := file.Find(f.Block); top != nil {
					top.Set(argument.Name, argument.Expr)
				}
			}
		}
		return true
	}
	return false
}
