package runner

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/sandbox"
)

// pluginEnv is what an engine tells a provider that it starts. The cookie is a
// public constant, there to tell people that a provider is no command.
var pluginEnv = []string{
	"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
	"PLUGIN_PROTOCOL_VERSIONS=5,6",
}

// attached is a provider's process that we started, and that the engine connects to.
type attached struct {
	process *sandbox.Process
	// reattach is the value of TF_REATTACH_PROVIDERS.
	reattach string
}

func (a *attached) env() []string {
	if a == nil {
		return nil
	}
	return []string{"TF_REATTACH_PROVIDERS=" + a.reattach}
}

// chooseAttached picks the provider that we start for the engine, which would
// start it up to three times a command: the cloud's, or else the one under test.
func (w *workspace) chooseAttached(files map[string]string) {
	w.attachable = nil
	// One process holds one configuration, so aliases would overwrite each other.
	if !w.runner.plain && !mentions(files, aliasArgument) && !mentions(files, moduleBlock) {
		i := slices.IndexFunc(w.providers, func(p plugin) bool { return p.Name == w.builds.cloud })
		w.attachable = &w.providers[max(i, 0)]
	}
}

// attachFor has the provider ready for an engine command. A cloud's takes a
// second or more to start, and serves the whole step. A small one starts afresh
// for all but show, as some of its bugs depend on a new process.
func (w *workspace) attachFor(command string) error {
	if w.attachable != nil && w.builds.cloud == "" && command != "show" {
		if err := w.detach(); err != nil {
			return err
		}
	}
	if w.attachable == nil || w.attached != nil {
		return nil
	}
	return w.attach()
}

// attach leaves a provider that does not come up to the engine, which tells why.
func (w *workspace) attach() error {
	p := *w.attachable
	process, err := w.box.Start(sandbox.Command{Path: w.builds.inside(p), Dir: workDir, Env: slices.Concat(w.env, pluginEnv)})
	if err != nil {
		return err
	}
	output, err := process.AwaitLine()
	if err != nil {
		return err
	}
	line, _, _ := strings.Cut(string(output.Stdout), "\n")
	if reattach := reattachTo(w.builds.address(p), process.PID, line); reattach != "" && !output.Exited {
		w.attached = &attached{process: process, reattach: reattach}
		return nil
	}
	w.attachable = nil
	_, err = process.Stop()
	return err
}

func (w *workspace) detach() error {
	if w.attached == nil {
		return nil
	}
	_, err := w.attached.process.Stop()
	w.attached = nil
	return err
}

// reattachTo turns a handshake, "1|5|unix|/path|grpc|", into the engine's
// setting. It returns "" for any other line.
func reattachTo(address string, pid int, handshake string) string {
	fields := strings.Split(handshake, "|")
	if len(fields) < 5 || fields[4] != "grpc" {
		return ""
	}
	protocol, err := strconv.Atoi(fields[1])
	if err != nil || protocol < 5 {
		return ""
	}
	setting, _ := json.Marshal(map[string]any{address: map[string]any{ // Strings and numbers always encode.
		"Protocol": "grpc", "ProtocolVersion": protocol, "Pid": pid,
		// Test keeps the engine from ending the process after a command.
		"Test": true,
		"Addr": map[string]string{"Network": fields[2], "String": fields[3]},
	}})
	return string(setting)
}
