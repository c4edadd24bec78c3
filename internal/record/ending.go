package record

// Failure returns the index of the run's last step, and the command at which that step failed.
func (r Run) Failure() (step int, c Command, failed bool) {
	if len(r.Steps) == 0 {
		return 0, Command{}, false
	}
	c, failed = r.Steps[len(r.Steps)-1].Failure()
	return len(r.Steps) - 1, c, failed
}

// Through reports whether every step ran to its end.
func (r Run) Through() bool {
	_, _, failed := r.Failure()
	return len(r.Steps) > 0 && !failed && r.Stopped == "" && len(r.Gaps()) == 0
}
