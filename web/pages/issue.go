package pages

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/web/auth"
)

type issueView struct {
	triage.Detail
	// Maintainer is set for a viewer who may act on this issue, and read its notes.
	Maintainer bool
	// Shown is the run whose output is on the page, and Beside another to compare. Either may be nil.
	Shown, Beside *shownRun
	Similar       []triage.SimilarIssue
	// Original is the issue that this one repeats, or nil. Duplicates repeat this one.
	Original   *triage.Subject
	Duplicates []store.DuplicatesOfIssueRow
	Notes      []store.Note
	Bridge     bridge
	Bots       fromBots
}

func issueURL(id int64) string { return fmt.Sprintf("/issues/%d", id) }

// url returns the address of something of the issue's.
func (v issueView) url(rest string) string { return issueURL(v.Issue.ID) + rest }

func issueName(owner string, number int32) string {
	if number == 0 {
		return owner
	}
	return strings.TrimSpace(fmt.Sprintf("%s #%d", owner, number))
}

// subject returns the issue in the path, if the viewer may see it.
func (p *Pages) subject(c echo.Context) (triage.Subject, error) {
	return p.open(c, idOf(c.Param("id")))
}

// open returns an issue, if the viewer may see it.
func (p *Pages) open(c echo.Context, id int64) (triage.Subject, error) {
	ctx := c.Request().Context()
	return auth.From(ctx).Open(ctx, p.Store, id)
}

// openToAct returns an issue, if the viewer may act on it.
func (p *Pages) openToAct(c echo.Context, id int64) (triage.Subject, error) {
	subject, err := p.open(c, id)
	if err == nil && !auth.From(c.Request().Context()).Maintains(subject.Repository) {
		return triage.Subject{}, auth.ErrRole
	}
	return subject, err
}

// view reads all about the issue in the path but its runs' records.
func (p *Pages) view(c echo.Context) (issueView, error) {
	subject, err := p.subject(c)
	if err != nil {
		return issueView{}, err
	}
	detail, err := triage.Read(c.Request().Context(), p.Store, subject)
	return issueView{Detail: detail, Maintainer: auth.From(c.Request().Context()).Maintains(subject.Repository)}, err
}

func (p *Pages) showIssue(c echo.Context) error {
	v, err := p.view(c)
	if err == nil {
		err = p.chooseRuns(c, &v)
	}
	if err == nil {
		err = p.readAround(c, &v)
	}
	if err == nil {
		v.Bots, err = p.readBots(c.Request().Context(), v.Bug.ID)
	}
	if err != nil {
		return err
	}
	f := v.frame("")
	f.Actions = issueActions(v)
	return p.render(c, f, issuePage(v))
}

// readAround loads the issues around this one, and its notes.
func (p *Pages) readAround(c echo.Context, v *issueView) (err error) {
	ctx := c.Request().Context()
	if v.Similar, err = triage.Similar(ctx, p.Store, v.Detail, auth.From(ctx).Audience); err != nil {
		return err
	}
	if v.Bridge, err = p.readBridge(ctx, *v); err != nil {
		return err
	}
	if v.Bug.DuplicateOf != nil {
		if original, err := p.open(c, *v.Bug.DuplicateOf); err == nil {
			v.Original = &original
		}
	}
	if v.Duplicates, err = p.Store.DuplicatesOfIssue(ctx, store.DuplicatesOfIssueParams{IssueID: v.Issue.ID, RepositoryID: v.Repository.ID, Audience: auth.From(ctx).Audience}); err == nil && v.Maintainer {
		v.Notes, err = p.Store.NotesOfBug(ctx, v.Bug.ID)
	}
	if err != nil {
		return fmt.Errorf("loading the duplicates and notes of issue %d: %w", v.Issue.ID, err)
	}
	return nil
}

// frame is that of the issue's page, or of the named page below it.
func (v issueView) frame(below string) frame {
	f := frame{Title: v.Issue.Title, Crumbs: []link{{"Issues", "/"}}}
	if v.Bug.Provider != "" {
		f.Crumbs = append(f.Crumbs, link{shortProvider(v.Bug.Provider), providerURL(v.Bug.Provider)})
	}
	name := cmp.Or(issueName("", v.Issue.Number), fmt.Sprint("Report ", v.Issue.ID))
	if below == "" {
		f.Crumbs = append(f.Crumbs, link{Text: name})
	} else {
		f.Title, f.Crumbs = below+": "+f.Title, append(f.Crumbs, link{name, v.url("")}, link{Text: below})
	}
	return f
}

// showProgress answers the page's poll. Once the work has ended it tells the page to load anew.
func (p *Pages) showProgress(c echo.Context) error {
	subject, err := p.subject(c)
	if err != nil {
		return err
	}
	if !subject.Bug.Work.Busy() {
		c.Response().Header().Set("HX-Trigger", "finished")
	}
	return write(c, http.StatusOK, progress(subject))
}

// showByName gives GitHub's own path of an issue a meaning here, so that a link needs no id of ours.
func (p *Pages) showByName(c echo.Context) error {
	number, err := strconv.ParseInt(c.Param("number"), 10, 32)
	if err != nil {
		return echo.ErrNotFound
	}
	ctx := c.Request().Context()
	id, err := p.Store.FindIssueByName(ctx, store.FindIssueByNameParams{Repository: thread.Clean(c.Param("owner") + "/" + c.Param("repo")), Number: int32(number)})
	if err == nil {
		_, err = p.open(c, id)
	}
	if err != nil {
		return fmt.Errorf("looking an issue up by name: %w", err)
	}
	to := issueURL(id)
	if strings.HasSuffix(c.Path(), "/fixed") {
		to += "/fixed"
	}
	return c.Redirect(http.StatusFound, strings.TrimSuffix(to+"?"+c.QueryString(), "?"))
}
