package issue

import (
	"github.com/reprodesk/reprodesk/internal/desk/investigate"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/version"
	"github.com/reprodesk/reprodesk/internal/workflow"
	"github.com/reprodesk/reprodesk/web/pages/investigations"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

// investigation is one that bears on the issue, with the address of its repository on GitHub.
type investigation struct {
	investigate.Investigation
	GitHub string
}

func readInvestigations(c *ui.Request, s triage.Subject) (shown []investigation, err error) {
	all, err := c.Desk.InvestigationsOf(c.Ctx, s, 10)
	for _, i := range all {
		shown = append(shown, investigation{i, investigations.GitHubURL(c, i)})
	}
	return shown, err
}

// look is what the investigation says of this bug, once it has an answer that stands.
func (i investigation) look() ui.Look {
	if i.State == workflow.InvestigationDone && i.Bugs[0].Change != "" {
		return ui.CheckedLook(i.Bugs[0].Checked)
	}
	return ui.InvestigationLooks[i.State]
}

// blameChoice is a boundary of the bug whose commit can be looked for.
type blameChoice struct{ Label, Good, Bad string }

func (v issueView) blameChoices() (choices []blameChoice) {
	b := v.Summary.Boundaries
	if b.IntroducedIn != "" {
		choices = append(choices, blameChoice{"Find the commit that introduced it", b.IntroducedAfter, b.IntroducedIn})
	}
	if b.FixedIn != "" {
		choices = append(choices, blameChoice{"Find the commit that fixed it", b.FixedIn, b.FixedAfter})
	} else if branch := v.Summary.FixedOnBranch; branch != "" {
		choices = append(choices, blameChoice{"Find the commit that fixed it", branch, version.Newest(v.Bug.Strip.Measured(verdict.Affected))})
	}
	return choices
}

// investigating makes the handler of a form that starts an investigation of the issue.
func investigating(ask func(*ui.Request, investigate.Asker, triage.Subject) (int64, error)) ui.Handler {
	return onSubject(func(c *ui.Request, s triage.Subject) error {
		asker, err := c.Desk.AskAboutIssue(c.Ctx, s)
		if err != nil {
			return err
		}
		id, err := ask(c, asker, s)
		return c.SeeOther(ui.InvestigationURL(id), err)
	})
}

func blame(c *ui.Request, a investigate.Asker, s triage.Subject) (int64, error) {
	return a.Blame(c.Ctx, s.Bug, c.Field("good"), c.Field("bad"))
}

func runOnDefaultBranch(c *ui.Request, a investigate.Asker, s triage.Subject) (int64, error) {
	return a.RunOnDefaultBranch(c.Ctx, s)
}
