package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/conclude"
	"github.com/reprodesk/reprodesk/internal/desk/ingest"
	"github.com/reprodesk/reprodesk/internal/desk/work"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/verdict"
	"github.com/reprodesk/reprodesk/internal/workflow"
)

const widgets = "/providers/acme/widget"

// surveyed is a bug of acme/widget. Its runs have a letter for each version from
// 1.0.0 on: x is affected, o is not, u is untestable, ! has another symptom,
// and a dot was not run.
type surveyed struct {
	title, resource, runs, claimed string
	ruling                         workflow.Ruling
	closed, private                bool
}

func stock(t testing.TB, s *store.Store, builds int, bugs ...surveyed) {
	ctx, release := t.Context(), func(minor int) string { return fmt.Sprintf("1.%d.0", minor) }
	for minor := range builds + 1 {
		_, err := s.NoteReleases(ctx, store.NoteReleasesParams{
			Provider: "acme/widget", Versions: []string{release(minor)}, HasBuild: minor < builds,
		})
		require.NoError(t, err)
	}
	for n, bug := range bugs {
		th := thread.Thread{Repository: fmt.Sprint("acme/private-", bug.private), Number: n +
			1, Title: bug.title, Closed: bug.closed, Private: bug.private,
			Posts: []thread.Post{
				{Author: "reporter", Text: fmt.Sprintf("It fails.\n```hcl\nresource %q \"a\" {\n  size = 1\n}\n```", bug.resource)},
			}}
		stored, err := ingest.Import(ctx, s, th, ingest.Options{Fetched: true, Provider: "acme/widget", Hold: true})
		require.NoError(t, err)
		require.NoError(t, s.InTx(ctx, func(tx *store.Tx) error {
			_, err := tx.AddRevision(ctx, stored.BugID, store.Revision{
				Candidate: scenario.Candidate{Origin: scenario.Origin{By: scenario.ByMaintainer}},
			})
			return err
		}))
		result := store.SetBugResultParams{
			ID: stored.BugID, Search: conclude.Search{Ended: true}, Symptom: scenario.Error, Revision: 1, Measured: verdict.Strip{},
		}
		for minor, letter := range bug.runs {
			if kind, ran := map[rune]verdict.Kind{
				'x': verdict.Affected, 'o': verdict.NotAffected, '!': verdict.NotAffected, 'u': verdict.Untestable,
			}[letter]; ran {
				result.Measured = append(result.Measured, verdict.Cell{
					Version: release(minor), Measured: true, Verdict: verdict.Verdict{Kind: kind, Evidence: record.Local},
				})
			}
			if letter == '!' {
				result.Measured[len(result.Measured)-1].Instead = scenario.Crash
			}
		}
		require.NoError(t, s.SetBugResult(ctx, result))
		if bug.claimed != "" {
			require.NoError(t, s.AddClaim(ctx, store.AddClaimParams{
				IssueID: stored.IssueID, Origin: "test", Claim: claim.Claim{
					Kind: claim.Fixed, Version: bug.claimed, Role: claim.Maintainer, Quote: "\x00",
				},
			}))
		}
		require.NoError(t, s.SetMarks(ctx, store.SetMarksParams{ID: stored.BugID, Ruling: bug.ruling}))
		require.NoError(t, s.InTx(ctx, func(tx *store.Tx) error { _, err := work.Refresh(ctx, tx, stored.BugID); return err }))
	}
}

// listed returns the titles of the bugs under each key of a JSON object.
func listed(t *testing.T, r response, field string) map[string]string {
	var whole map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(r.body), &whole), r.body)
	var groups map[string][]struct{ Title string }
	require.NoError(t, json.Unmarshal(whole[field], &groups))
	titles := map[string]string{}
	for key, bugs := range groups {
		for _, bug := range bugs {
			titles[key] = strings.TrimSpace(titles[key] + " " + bug.Title)
		}
	}
	return titles
}

func TestSurveyingAProvider(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	stock(t, s, 5,
		surveyed{title: "<b>mended</b>", resource: "widget_box", runs: "x.xoo"},
		surveyed{title: "back", resource: "widget_box", runs: "xo.x.", closed: true},
		surveyed{title: "unmended", resource: "widget_lid", runs: "xxxxx", claimed: "1.3.0"},
		surveyed{title: "new", resource: "widget_lid", runs: "uooxx"},
		surveyed{title: "hearsay", resource: "widget_box", claimed: "1.3.0"},
		surveyed{title: "intended", resource: "widget_box", runs: "oooxx", ruling: workflow.ByDesign},
		surveyed{title: "secret", resource: "widget_box", runs: "oooxx", private: true},
	)
	anybody, admin := visit(t, s), visit(t, s).signIn("maintainer")

	t.Run("the heat map", func(t *testing.T) {
		page := anybody.get(widgets)
		var rows []string
		for node := range page.root().Descendants() {
			if node.Data == "tr" {
				var cells []string
				for cell := range node.ChildNodes() {
					if cell.Data == "td" {
						cells = append(cells, strings.TrimSpace(textOf(cell)))
					}
				}
				rows = append(rows, strings.Join(cells, "|"))
			}
		}
		require.Contains(t, rows, "3|2|2|3|2|–")
		require.Contains(t, rows, "Affected|Affected, inferred|Affected|Not affected|Not affected|Not affected, inferred")
		require.Contains(t, rows, "Unknown|Unknown|Unknown|Said to be unaffected|Said to be unaffected|Said to be unaffected")
		require.Contains(t, page.text(), "<b>mended</b>")
		require.NotContains(t, page.text(), "secret")
		require.NotContains(t, page.text(), "intended")
		require.Contains(t, admin.get(widgets).text(), "secret")
	})

	t.Run("a release", func(t *testing.T) {
		require.Equal(t, map[string]string{
			"fixed": "<b>mended</b>", "broke_again": "back", "still_fails": "unmended", "introduced": "new", "claimed": "hearsay",
		},
			listed(t, anybody.get(widgets+"/releases/v1.3.0?format=json"), "effects"))
		page := anybody.get(widgets + "/releases/1.3.0").text()
		require.Contains(t, page, "4 of 4 reproduced bugs")
		require.Contains(t, page, "Back after 1.1.0, by 1.3.0.")
		require.Regexp(t, "Still open, with a verified fix.*mended.*Fixed in 1.3.0", page)
		require.NotContains(t, anybody.get(widgets+"/releases/1.2.0").text(), "mended")
		require.Contains(t, anybody.get(widgets+"/releases/1.5.0").text(), "No source has a build")
	})

	t.Run("an upgrade", func(t *testing.T) {
		require.Equal(t, map[string]string{"lost": "<b>mended</b>", "kept": "unmended", "gained": "new", "maybe_gained": "back"},
			listed(t, anybody.get(widgets+"/upgrade?format=json&from=1.2&to=1.3.0"), "bugs"))
		mine := url.QueryEscape("module.a.widget_lid.b[0]\r\ndata.other_thing.c")
		page := anybody.get(widgets + "/upgrade?from=1.2.0&to=1.4.0&resources=" + mine).text()
		require.Contains(t, page, "From 1.2.0 to 1.4.0 you lose 0 known bugs and gain 1.")
		require.NotContains(t, page, "mended</b>")
	})

	t.Run("bad addresses", func(t *testing.T) {
		for path, status := range map[string]int{
			"/providers/acme/gadget": http.StatusNotFound, "/providers/acme/%00": http.StatusNotFound,
			widgets + "/releases/9.9.9": http.StatusNotFound, widgets + "/releases/next": http.StatusNotFound,
			widgets + "/upgrade?from=old": http.StatusUnprocessableEntity, widgets + "/upgrade?format=json": http.StatusUnprocessableEntity,
			widgets + "/upgrade?from=1.0&resources=%00%ffaws_vpc": http.StatusUnprocessableEntity,
			widgets + "/upgrade": http.StatusOK, widgets + "?page=99999999999&to=%00": http.StatusOK,
		} {
			require.Equal(t, status, anybody.get(path).StatusCode, path)
		}
	})
}

func TestTheHeatMapPagesThroughVersions(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	stock(t, s, 69, surveyed{title: "old", resource: "widget_box", runs: "xo"})
	v := visit(t, s)
	require.Regexp(t, `Issue ?1\.40\.0.*1\.69\.0`, v.get(widgets).text())
	require.Contains(t, v.get(widgets).body, `?to=1.39.0">Older versions`)
	oldest := v.get(widgets + "?to=1.9.0")
	require.Regexp(t, `Issue ?1\.0\.0`, oldest.text())
	require.NotContains(t, oldest.body, "Older versions")
	require.Contains(t, oldest.body, `?to=1.59.0">Newer versions`)
}

func TestTheHeatMapCountsWhatItDraws(t *testing.T) {
	s := storetest.New(t)
	stock(t, s, 0, surveyed{title: "sparse", resource: "widget_box", runs: "x.x"}, surveyed{
		title: "dense", resource: "widget_box", runs: "oxo",
	})
	require.Regexp(t, "Reproduced bugs in this version ?1 ?2 ?1", visit(t, s).get(widgets).text())
}

func TestAnotherSymptomIsNotDrawnAsHealthy(t *testing.T) {
	s := storetest.New(t)
	stock(t, s, 2, surveyed{title: "traded", resource: "widget_box", runs: "x!"})
	for path, want := range map[string]string{
		"/":                                      `badge tone-warn">.*?</svg> ?Fixed in 1.1.0`,
		"/issues/1/fixed?version=1.1.0":          `(?s)1.1.0 has another symptom in its place.*symptom gone`,
		widgets + "/upgrade?from=1.0.0&to=1.1.0": `badge tone-warn">.*?</svg> ?1.1.0 · measured, another symptom`,
	} {
		require.Regexp(t, want, visit(t, s).get(path).body)
	}
}
