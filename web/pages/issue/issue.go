// Package issue shows one issue, and takes a maintainer's edits to it.
package issue

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/desk"
	"github.com/reprodesk/reprodesk/internal/desk/propose"
	"github.com/reprodesk/reprodesk/internal/desk/search"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/report"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

type issueView struct {
	triage.Detail
	// Maintainer is set for a viewer who may act on this issue, and read its notes.
	Maintainer bool
	// Shown is the run whose output is on the page, and Beside another to compare. Either may be nil.
	Shown, Beside *shownRun
	Similar       []search.SimilarIssue
	// Original is the issue that this one repeats, or nil. Duplicates repeat this one.
	Original   *triage.Subject
	Duplicates []desk.Duplicate
	// Upheld is the original whose verdicts answer for this issue, or nil.
	Upheld         *triage.Detail
	Notes          []desk.Note
	Bridge         bridge
	Investigations []investigation
	// Checks and Held came through the API: results from CI, and proposals that wait for a maintainer.
	Checks []desk.Check
	Held   []desk.Proposal
}

// url returns the address of something of the issue's.
func (v issueView) url(rest string) string { return ui.IssueURL(v.Issue.ID) + rest }

// answering returns the view whose verdicts stand at the top of the page.
func (v issueView) answering() issueView {
	if v.Upheld != nil {
		return issueView{Detail: *v.Upheld}
	}
	return v
}

// reproducedToo returns the other reports that this issue's scenario reproduces.
func (v issueView) reproducedToo() []search.SimilarIssue {
	return slices.DeleteFunc(slices.Clone(v.Similar), func(other search.SimilarIssue) bool { return !other.Reproduced })
}

// frame is that of the issue's page, or of the named page below it.
func (v issueView) frame(below string) ui.Frame {
	f := ui.Frame{Title: v.Issue.Title, Crumbs: []ui.Link{{Text: "Issues", URL: "/"}}}
	if v.Bug.Provider != "" {
		f.Crumbs = append(f.Crumbs, ui.Link{Text: ui.ShortProvider(v.Bug.Provider), URL: ui.ProviderURL(v.Bug.Provider)})
	}
	name := cmp.Or(ui.IssueName("", v.Issue.Number), fmt.Sprint("Report ", v.Issue.ID))
	if below == "" {
		f.Crumbs = append(f.Crumbs, ui.Link{Text: name})
	} else {
		f.Title, f.Crumbs = below+": "+f.Title, append(f.Crumbs, ui.Link{Text: name, URL: v.url("")}, ui.Link{Text: below})
	}
	return f
}

// Routes adds an issue's pages and forms.
func Routes(r ui.Router) {
	const at = "/issues/:id"
	r.Public(at, withRuns(showIssue))
	r.Public(at+"/progress", onSubject(showProgress))
	r.Public(at+"/fixed", onSubject(showFixed))
	r.Public(at+"/thread", onIssue(downloadThread))
	r.Public(at+"/file", onIssue(downloadFile))
	r.Public(at+"/runs/:run", onSubject(downloadRun))
	r.Public(at+"/revisions", onIssue(showRevisions))
	r.Public(at+"/export/scenario.zip", onIssue(exportZip))
	r.Public(at+"/export/test.go", onIssue(exportTest))
	r.Guarded(at+"/edit", withRuns(showEdit))
	r.Post(at+"/edit", onIssue(saveEdit))
	r.Guarded(at+"/cloud", withRuns(editCloud))
	r.Post(at+"/cloud", withRuns(editCloud))
	r.Guarded(at+"/facts", onIssue(showCorrections))
	r.Post(at+"/facts", onIssue(correct))
	r.Post(at+"/live", onSubject(uploadLive))
	r.Post(at+"/blame", investigating(blame))
	r.Post(at+"/default-branch", investigating(runOnDefaultBranch))
	for path, act := range actions {
		r.Post(at+path, onSubject(func(c *ui.Request, s triage.Subject) error {
			return c.SeeOther(ui.IssueURL(s.Issue.ID), act(c, s.As(c.Desk.Name)))
		}))
	}
	r.Public("/:owner/:repo/issues/:number", showByName(""))
	r.Public("/:owner/:repo/issues/:number/fixed", showByName("/fixed"))
}

// actions are the forms that lead back to the issue's page, by their paths below it.
var actions = map[string]func(*ui.Request, triage.Actor) error{
	"/run":                func(c *ui.Request, a triage.Actor) error { return a.Run(c.Ctx, c.Field("version")) },
	"/cancel":             func(c *ui.Request, a triage.Actor) error { return a.Cancel(c.Ctx) },
	"/redo":               func(c *ui.Request, a triage.Actor) error { return a.Redo(c.Ctx, c.FormValue("version")) },
	"/assertion":          func(c *ui.Request, a triage.Actor) error { return a.Assert(c.Ctx, c.FormValue("assertion")) },
	"/revert":             func(c *ui.Request, a triage.Actor) error { return a.Revert(c.Ctx, ui.Number(c.FormValue("revision"))) },
	"/live/discard":       func(c *ui.Request, a triage.Actor) error { return a.DiscardLive(c.Ctx, c.FormValue("version")) },
	"/notes":              func(c *ui.Request, a triage.Actor) error { return a.AddNote(c.Ctx, c.FormValue("text")) },
	"/notes/:note/delete": func(c *ui.Request, a triage.Actor) error { return a.DeleteNote(c.Ctx, ui.ID(c.Param("note"))) },
	"/caveats/:index/lift": func(c *ui.Request, a triage.Actor) error {
		return a.LiftCaveat(c.Ctx, ui.Number(c.FormValue("base")), int(ui.Number(c.Param("index"))))
	},
	"/proposals/:proposal/adopt": func(c *ui.Request, a triage.Actor) error {
		return propose.Adopt(c.Ctx, a, ui.ID(c.Param("proposal")), ui.Number(c.FormValue("base")))
	},
}

// onSubject hands over the issue in the path, if the viewer may see it.
func onSubject(h func(*ui.Request, triage.Subject) error) ui.Handler {
	return func(c *ui.Request) error {
		subject, err := c.Desk.Open(c.Ctx, ui.ID(c.Param("id")))
		if err != nil {
			return err
		}
		return h(c, subject)
	}
}

// onIssue hands over all about the issue in the path but its runs' records.
func onIssue(h func(*ui.Request, issueView) error) ui.Handler {
	return onSubject(func(c *ui.Request, subject triage.Subject) error {
		detail, err := subject.Read(c.Ctx)
		if err != nil {
			return err
		}
		return h(c, issueView{Detail: detail, Maintainer: c.Desk.Maintains(subject.Repository)})
	})
}

// withRuns also loads the runs that the address asks for.
func withRuns(h func(*ui.Request, issueView) error) ui.Handler {
	return onIssue(func(c *ui.Request, v issueView) error {
		if err := chooseRuns(c, &v); err != nil {
			return err
		}
		return h(c, v)
	})
}

func showIssue(c *ui.Request, v issueView) error {
	var errs [7]error
	v.Similar, errs[0] = c.Desk.Similar(c.Ctx, v.Detail)
	v.Duplicates, errs[1] = c.Desk.Duplicates(c.Ctx, v.Subject)
	v.Bridge, errs[2] = readBridge(c, v)
	v.Checks, errs[3] = v.Subject.Checks(c.Ctx, 10)
	v.Held, errs[4] = v.HeldProposals(c.Ctx)
	v.Investigations, errs[6] = readInvestigations(c, v.Subject)
	if v.Maintainer {
		v.Notes, errs[5] = v.Subject.Notes(c.Ctx)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return fmt.Errorf("loading what stands around issue %d: %w", v.Issue.ID, err)
	}
	if v.Bug.DuplicateOf != nil {
		if original, err := c.Desk.Open(c.Ctx, *v.Bug.DuplicateOf); err == nil {
			v.Original = &original
		}
	}
	if upheld, err := v.Subject.Upheld(c.Ctx); err == nil && upheld.Issue.ID != v.Issue.ID {
		detail, err := upheld.Read(c.Ctx)
		if v.Upheld = &detail; err != nil {
			return err
		}
	}
	f := v.frame("")
	f.Actions = issueActions(v)
	return c.Show(f, issuePage(v))
}

// showProgress answers the page's poll. Once the work has ended it tells the page to load anew.
func showProgress(c *ui.Request, subject triage.Subject) error {
	if !subject.Bug.Work.Busy() {
		c.Response().Header().Set("HX-Trigger", "finished")
	}
	return c.ShowPart(progress(subject))
}

// showByName redirects the path that an issue has on GitHub, so that a link needs no id of ours.
func showByName(below string) ui.Handler {
	return func(c *ui.Request) error {
		s, err := c.Desk.OpenNamed(c.Ctx, c.Param("owner")+"/"+c.Param("repo"), ui.Number(c.Param("number")))
		if err != nil {
			return err
		}
		return c.Redirect(http.StatusFound, strings.TrimSuffix(ui.IssueURL(s.Issue.ID)+below+"?"+c.QueryString(), "?"))
	}
}

func showCorrections(c *ui.Request, v issueView) error {
	return c.Show(v.frame("Correct the facts"), correctionsPage(v, v.Bug.Corrections, ""))
}

func correct(c *ui.Request, v issueView) error {
	typed, refusal := report.Corrections{
		Provider: c.FormValue("provider"), ReportedVersion: c.FormValue("reported_version"), UpgradeFrom: c.FormValue("upgrade_from"),
		Resource: c.FormValue("resource"), Symptom: scenario.Kind(c.FormValue("symptom")),
	}, ""
	if err := c.Desk.Correct(c.Ctx, v.Issue.ID, typed); !c.Refused(err, &refusal) {
		return c.SeeOther(v.url(""), err)
	}
	return c.Show(v.frame("Correct the facts"), correctionsPage(v, typed, refusal))
}

// resourceURL leads to a resource type's page. Another provider's type leads to its issues.
func (v issueView) resourceURL(resourceType string) string {
	if v.Bug.Provider != "" && scenario.Owns(v.Bug.Provider, resourceType) {
		return ui.ResourceURL(v.Bug.Provider, resourceType)
	}
	return ui.SearchURL("resource:" + resourceType)
}

// isFinding reports whether the scenario is a probe's that was filed with no report. Its facts were given, and not read.
func (v issueView) isFinding() bool {
	return v.Revision != nil && v.Revision.Author != "" && v.Revision.Origin.By == scenario.ByProbe && v.Issue.FileKey != nil
}

// corrected reports whether a fact, by its JSON name, is a maintainer's and not the thread's.
func (v issueView) corrected(name string) bool {
	if v.isFinding() {
		return false
	}
	c := v.Bug.Corrections
	return map[string]string{
		"provider": c.Provider, "reported_version": c.ReportedVersion, "upgrade_from": c.UpgradeFrom, "symptom": string(c.Symptom),
	}[name] != ""
}

func uploadLive(c *ui.Request, s triage.Subject) error {
	file, _, err := c.Request().FormFile("record")
	if err != nil {
		return triage.RefusalError("Choose the record.tar.gz that the zip's run.sh left.")
	}
	defer file.Close()
	release, err := s.As(c.Desk.Name).AddLive(c.Ctx, file)
	return c.SeeOther(ui.IssueURL(s.Issue.ID)+"?version="+url.QueryEscape(release), err)
}
