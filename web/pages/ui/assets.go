package ui

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/reprodesk/reprodesk/static"
)

const stylesheet = "desk.css"

// assets returns the embedded files by name, with the styles joined into one, and a digest of them all.
var assets = sync.OnceValues(func() (map[string][]byte, string) {
	files, digest := map[string][]byte{}, sha256.New()
	_ = fs.WalkDir(static.Files, ".", func(name string, _ fs.DirEntry, _ error) error {
		if content, err := static.Files.ReadFile(name); err == nil { // Reading fails for a folder.
			if path.Dir(name) == "css" {
				name = stylesheet
			}
			files[name] = append(files[name], content...)
			digest.Write(content)
		}
		return nil
	})
	return files, fmt.Sprintf("%x", digest.Sum(nil)[:6])
})

// asset returns a file's URL, which changes when any file does.
func asset(name string) string {
	_, digest := assets()
	return "/static/" + name + "?v=" + digest
}

// ServeAsset answers /static/*.
func ServeAsset(c echo.Context) error {
	files, digest := assets()
	content, ok := files[c.Param("*")]
	if !ok {
		return c.String(http.StatusNotFound, "There is no such file.\n")
	}
	cache := "public, max-age=86400"
	if c.QueryParam("v") == digest {
		cache = "public, max-age=31536000, immutable"
	}
	c.Response().Header().Set("Cache-Control", cache)
	c.Response().Header().Set("ETag", `"`+digest+`"`)
	http.ServeContent(c.Response(), c.Request(), c.Param("*"), time.Time{}, bytes.NewReader(content))
	return nil
}
