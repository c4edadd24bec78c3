package repositories

import (
	"cmp"

	"github.com/reprodesk/reprodesk/internal/desk/publish"
	"github.com/reprodesk/reprodesk/internal/desk/triage"
	"github.com/reprodesk/reprodesk/web/pages/ui"
)

var modeLooks = map[publish.Mode]ui.Look{
	publish.Off:     ui.NewLook("Off", "circle-minus", ui.ToneNone),
	publish.Preview: ui.NewLook("Preview", "search", ui.ToneInfo),
	publish.On:      ui.NewLook("On", "message-square", ui.ToneGood),
}

type writeBackView struct {
	repositoryView
	Status publish.Status
	// Form holds the stored settings, unless a refused form has others.
	Form publish.Settings
}

func showWriteBack(c *ui.Request, v repositoryView, refused *publish.Settings) error {
	status, err := c.Desk.WriteBack().Status(c.Ctx, v.Repository.ID)
	if err != nil {
		return err
	}
	return c.Show(v.frame("Write-back"), writeBackPage(writeBackView{v, status, *cmp.Or(refused, &status.Settings)}))
}

func configureWriteBack(c *ui.Request, v repositoryView) error {
	form := publish.Settings{Mode: publish.Mode(c.FormValue("mode")), Site: c.FormValue("site"), Labels: map[string]string{}}
	for _, state := range publish.States() {
		form.Labels[state] = c.FormValue("label_" + state)
	}
	now, err := c.Desk.WriteBack().Settings(c.Ctx, v.Repository.ID)
	if was := publish.Mode(c.FormValue("was")); was == publish.On && now.Mode != publish.On && form.Mode == publish.On {
		err = triage.StaleError("Somebody has stopped write-back since this page was loaded. Nothing was changed.")
	}
	if err == nil {
		err = c.Desk.WriteBack().Configure(c.Ctx, v.Repository, form, c.Desk.Name)
	}
	if !c.Refused(err, &v.Refusal) {
		return c.SeeOther(v.url("/write-back"), err)
	}
	return showWriteBack(c, v, &form)
}
