package workflow

// Audience says who may see an issue. Each audience is a part of the one before it,
// and a reader is described by the narrowest one that they belong to.
type Audience int16

// The audiences, widest first.
const (
	// Everybody sees what is known to be public.
	Everybody Audience = iota
	// Members also see private repositories.
	Members
	// Admins also see imported files, and the issues that GitHub no longer shows.
	// Tokens with the scope "private" and the desk's own jobs count as admins.
	Admins
)

// Sees reports whether a reader of this audience may see what is meant for the other.
func (a Audience) Sees(other Audience) bool { return a >= other }
