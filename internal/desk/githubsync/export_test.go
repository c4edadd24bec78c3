package githubsync

// ReadChangelog lets a test make the reader panic.
var ReadChangelog = &readChangelog
