package sandbox

import "slices"

// Write makes files, folders and links, with their parents, in the given order.
func (b *Box) Write(entries ...Entry) error {
	_, _, err := b.call(request{Op: opWrite, Entries: entries})
	return err
}

// Remove removes files, links and empty folders. Others are left as they are.
func (b *Box) Remove(paths ...string) error {
	_, _, err := b.call(request{Op: opRemove, Paths: paths})
	return err
}

// Read returns a regular file, or fs.ErrNotExist. It follows no final link.
func (b *Box) Read(path string) ([]byte, error) {
	rep, _, err := b.call(request{Op: opRead, Paths: []string{path}})
	return rep.Content, err
}

// Run runs a command to its end, and ends what the command left running.
// A non-zero status is no error.
func (b *Box) Run(cmd Command) (Output, error) {
	rep, _, err := b.call(request{Op: opRun, Command: cmd})
	if err == nil && rep.Output.Code != 0 {
		err = b.limits.Refusal(slices.Concat(rep.Output.Stdout, rep.Output.Stderr))
	}
	return rep.Output, err
}

// Process is a command in the background. Only the end of its output is kept.
type Process struct {
	// PID is its id inside the sandbox.
	PID int
	box *Box
}

// Start starts a command in the background.
func (b *Box) Start(cmd Command) (*Process, error) {
	rep, _, err := b.call(request{Op: opStart, Command: cmd})
	if err != nil {
		return nil, err
	}
	return &Process{PID: rep.PID, box: b}, nil
}

// Peek returns the output so far.
func (p *Process) Peek() (Output, error) {
	rep, _, err := p.box.call(request{Op: opPeek, PID: p.PID})
	return rep.Output, err
}

// AwaitLine returns the output once the process has printed a line, or has
// ended, or has been silent for minutes.
func (p *Process) AwaitLine() (Output, error) {
	rep, _, err := p.box.call(request{Op: opLine, PID: p.PID})
	return rep.Output, err
}

// Stop kills the process, and returns its output.
func (p *Process) Stop() (Output, error) {
	rep, _, err := p.box.call(request{Op: opStop, PID: p.PID})
	return rep.Output, err
}
