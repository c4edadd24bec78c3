package pages

import (
	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/web/auth"
)

// Routes adds every page. The group's guards keep each POST to those who have the
// role for it; a GET that takes a role says so with Required.
func (p *Pages) Routes(site *echo.Group) {
	site.GET(auth.SignInPath, p.showSignIn)
	site.POST(auth.SignInPath, p.signIn)
	site.GET(auth.GitHubPath, p.beginGitHubSignIn)
	site.GET(auth.CallbackPath, p.finishGitHubSignIn)
	site.POST("/sign-out", p.signOut)

	p.deskRoutes(site)
	p.repositoryRoutes(site)
	p.issueRoutes(site)
}

func (p *Pages) deskRoutes(site *echo.Group) {
	site.GET("/", p.showList)
	site.GET("/import", p.showImport, p.Sessions.Required)
	site.POST("/import", p.importReport)
	site.POST("/triage", p.decide)
	site.POST("/decisions/:decision/undo", p.undo)
	site.GET("/activity", p.showActivity, p.Sessions.Required)
	site.POST("/views", p.saveView)
	site.POST("/views/delete", p.deleteView)
	site.GET("/insights", p.showInsights)
	site.GET("/workers", p.showWorkers, p.Sessions.Required)
	site.POST("/jobs/:job/retry", p.retryJob)
	site.POST("/jobs/:job/cancel", p.cancelJob)
	site.GET(referenceURL, p.showReference)
	site.GET(tokensURL, p.showTokens, p.Sessions.Required)
	site.POST(tokensURL, p.createToken)
	site.POST("/tokens/:token/revoke", p.revokeToken)
	site.GET("/providers/:namespace/:name", p.showProvider)
	site.GET("/providers/:namespace/:name/releases/:version", p.showRelease)
	site.GET("/providers/:namespace/:name/upgrade", p.showUpgrade)
}

func (p *Pages) repositoryRoutes(site *echo.Group) {
	site.GET(repositoriesURL, p.showRepositories, p.Sessions.Required)
	site.POST(repositoriesURL, p.addRepository, p.connected)
	site.GET("/repositories/:id", p.showRepository, p.Sessions.Required)
	site.POST("/repositories/:id", p.configureRepository, p.connected)
	site.POST("/repositories/:id/sync", p.syncRepository, p.connected)
	site.POST("/repositories/:id/remove", p.removeRepository, p.connected)
	site.POST("/repositories/:id/backlog", p.acceptBacklog, p.connected)
	site.POST("/repositories/:id/backlog/pause", p.pauseBacklog(true))
	site.POST("/repositories/:id/backlog/resume", p.pauseBacklog(false))
	site.GET("/repositories/:id/write-back", p.showWriteBack, p.Sessions.Required)
	site.POST("/repositories/:id/write-back", p.configureWriteBack, p.connected)
	site.GET(deliveriesURL, p.showDeliveries, p.Sessions.Required)
	site.POST("/deliveries/:id/replay", p.replayDelivery)
}

func (p *Pages) issueRoutes(site *echo.Group) {
	site.GET("/issues/:id", p.showIssue)
	site.GET("/issues/:id/progress", p.showProgress)
	site.GET("/issues/:id/fixed", p.showFixed)
	site.GET("/issues/:id/thread", p.downloadThread)
	site.GET("/issues/:id/file", p.downloadFile)
	site.GET("/issues/:id/runs/:run", p.downloadRun)
	site.GET("/issues/:id/revisions", p.showRevisions)
	site.GET("/issues/:id/edit", p.showEdit, p.Sessions.Required)
	site.POST("/issues/:id/edit", p.saveEdit)
	site.GET("/issues/:id/cloud", p.showCloud, p.Sessions.Required)
	site.POST("/issues/:id/cloud", p.saveCloud)
	site.POST("/issues/:id/revert", p.revert)
	site.POST("/issues/:id/assertion", p.assert)
	site.GET("/issues/:id/facts", p.showCorrections, p.Sessions.Required)
	site.POST("/issues/:id/facts", p.correct)
	site.POST("/issues/:id/proposals/:proposal/adopt", p.adoptProposal)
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
