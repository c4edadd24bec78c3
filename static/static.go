// Package static embeds the pages' styles, scripts, fonts and icons. The licences
// of those that others made are in licenses/.
package static

import "embed"

// Files holds the assets. The files in css/ are served as one, in name order.
//
//go:embed css js fonts licenses *.svg
var Files embed.FS
