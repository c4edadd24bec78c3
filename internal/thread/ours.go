package thread

import "strings"

// OurMark opens each comment that Reprodesk writes on GitHub.
const OurMark = "<!-- reprodesk "

// IsOurs reports whether a comment is Reprodesk's. Such a comment is no part of
// the thread: its config and versions would come back as facts and claims.
func IsOurs(comment string) bool { return strings.HasPrefix(comment, OurMark) }
