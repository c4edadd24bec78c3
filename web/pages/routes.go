package pages

import (
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/web/auth"
)

// Routes adds every page. The group's guards keep each POST to those who have the
// role for it; a GET that takes a role says so with auth.Required.
func (p *Pages) Routes(site *echo.Group) {
	site.GET(auth.SignInPath, p.showSignIn)
	site.POST(auth.SignInPath, p.signIn)
	site.GET(auth.GitHubPath, p.beginGitHubSignIn)
	site.GET(auth.CallbackPath, p.finishGitHubSignIn)
	site.POST("/sign-out", p.signOut)

	site.GET("/", p.showList)
	site.GET("/import", p.showImport, auth.Required)
	site.POST("/import", p.importReport)
	site.POST("/triage", p.decide)
	site.POST("/decisions/:decision/undo", p.undo)
	site.GET("/activity", p.showActivity, auth.Required)
	site.POST("/views", p.saveView)
	site.POST("/views/delete", p.deleteView)
	site.GET("/insights", p.showInsights)
	site.GET("/workers", p.showWorkers, auth.Required)
	site.POST("/jobs/:job/retry", p.retryJob)
	site.POST("/jobs/:job/cancel", p.cancelJob)
	p.githubRoutes(site)
	p.providerRoutes(site)
	p.botRoutes(site)

	site.GET("/issues/:id", p.showIssue)
	site.GET("/issues/:id/progress", p.showProgress)
	site.GET("/issues/:id/fixed", p.showFixed)
	site.GET("/issues/:id/thread", p.downloadThread)
	site.GET("/issues/:id/file", p.downloadFile)
	site.GET("/issues/:id/runs/:run", p.downloadRun)
	site.GET("/issues/:id/revisions", p.showRevisions)
	site.GET("/issues/:id/edit", p.showEdit, auth.Required)
	site.POST("/issues/:id/edit", p.saveEdit)
	site.GET("/issues/:id/cloud", p.showCloud, auth.Required)
	site.POST("/issues/:id/cloud", p.saveCloud)
	site.POST("/issues/:id/revert", p.revert)
	site.POST("/issues/:id/assertion", p.assert)
	site.GET("/issues/:id/facts", p.showCorrections, auth.Required)
	site.POST("/issues/:id/facts", p.correct)
	site.POST("/issues/:id/notes", p.addNote)
	site.POST("/issues/:id/notes/:note/delete", p.deleteNote)
	site.POST("/issues/:id/run", p.run)
	site.POST("/issues/:id/redo", p.redo)
	site.POST("/issues/:id/cancel", p.cancel)
	site.GET("/issues/:id/export/scenario.zip", p.exportZip)
	site.GET("/issues/:id/export/test.go", p.exportTest)
	site.POST("/issues/:id/live", p.uploadLive)
	site.POST("/issues/:id/live/discard", p.discardLive)
	site.GET("/:owner/:repo/issues/:number", p.showByName)
	site.GET("/:owner/:repo/issues/:number/fixed", p.showByName)
}
