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

// List returns the paths of all that the scratch folder holds, but for sockets.
func (b *Box) List() ([]Found, error) {
	rep, _, err := b.call(request{Op: opList})
	return rep.Found, err
}

// Run runs a command to its end, and ends what the command left running.
// A non-zero status is no error.
func (b *Box) Run(cmd Command) (Output, error) {
	outputs, err := b.RunAll(cmd)
	return outputs[0], err
}

// RunAll is Run for commands side by side. It returns an output for each, with an error too.
func (b *Box) RunAll(commands ...Command) ([]Output, error) {
	rep, _, err := b.call(request{Op: opRun, Commands: commands})
	outputs := make([]Output, len(commands))
	copy(outputs, rep.Outputs)
	for _, output := range outputs {
		if err == nil && output.Code != 0 {
			err = b.limits.Refusal(slices.Concat(output.Stdout, output.Stderr))
		}
	}
	return outputs, err
}

// Process is a command in the background. Only the end of its output is kept.
type Process struct {
	// PID is its id inside the sandbox.
	PID int
	box *Box
}

// Start starts a command in the background.
func (b *Box) Start(cmd Command) (*Process, error) {
	rep, _, err := b.call(request{Op: opStart, Commands: []Command{cmd}})
	if err != nil {
		return nil, err
	}
	return &Process{PID: rep.PID, box: b}, nil
}

// Peek returns the output so far.
func (p *Process) Peek() (Output, error) { return p.ask(opPeek) }

// AwaitLine returns the output once the process has printed a line, or has
// ended, or has been silent for minutes.
func (p *Process) AwaitLine() (Output, error) { return p.ask(opLine) }

// Stop kills the process, and returns its output.
func (p *Process) Stop() (Output, error) { return p.ask(opStop) }

func (p *Process) ask(kind op) (Output, error) {
	rep, _, err := p.box.call(request{Op: kind, PID: p.PID})
	if len(rep.Outputs) == 0 {
		return Output{}, err
	}
	return rep.Outputs[0], err
}
