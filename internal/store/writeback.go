package store

// Labels maps a bug's state to the label that it gets on GitHub.
type Labels map[string]string

// Written is what has been written on an issue on GitHub.
type Written struct {
	// Comment is the id of the summary, and Digest that of its text.
	Comment int64  `json:"comment,omitempty"`
	Digest  string `json:"digest,omitempty"`
	// Withdrawn is set once somebody has deleted the summary. No comment follows that.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// Calls name what people have been asked to do.
	Calls []string `json:"calls,omitempty"`
	// Corrected is the digest of the call that the further comments were last compared with.
	Corrected string   `json:"corrected,omitempty"`
	Labels    []string `json:"labels,omitempty"`
	Assignee  string   `json:"assignee,omitempty"`
	// Posting is stored before a comment is posted. After a crash it tells whether that arrived.
	Posting *Posting `json:"posting,omitempty"`
}

// Posting is a comment that is on its way.
type Posting struct {
	// Nonce stands in the comment's first line.
	Nonce string `json:"nonce"`
	Call  string `json:"call,omitempty"`
	// AsIssue is set where it is a new issue, since the old one is locked.
	AsIssue bool `json:"as_issue,omitempty"`
	// Digest is set for the summary.
	Digest string `json:"digest,omitempty"`
}
