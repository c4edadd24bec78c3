package store

// TidyAPIArgs is the periodic job that keeps the API's tables small where nobody calls it.
type TidyAPIArgs struct{}

// Kind implements river.JobArgs.
func (TidyAPIArgs) Kind() string { return "tidy_api" }
