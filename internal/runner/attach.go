package runner

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/sandbox"
)

// pluginEnv is what an engine tells a provider that it starts. The cookie is a
// public constant, there to tell people that a provider is no command.
var pluginEnv = []string{
	"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
	"PLUGIN_PROTOCOL_VERSIONS=5,6",
}

// attached is a provider's process that outlives the engine's commands.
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

// attach starts the cloud's provider once for the step: it takes a second or
// more to start, and the engine would start it several times a command. Small
// providers stay with the engine, as some of their bugs depend on a fresh process.
// If the provider does not come up, the engine starts it too, and tells why.
func (w *workspace) attach(ctx context.Context, files map[string]string) error {
	i := slices.IndexFunc(w.providers, func(p plugin) bool { return p.Name == w.builds.cloud })
	// One process holds one configuration, so aliases would overwrite each other.
	if i < 0 || mentions(files, aliasArgument) || mentions(files, moduleBlock) {
		return nil
	}
	p := w.providers[i]
	process, err := w.box.Start(sandbox.Command{Path: w.builds.inside(p), Dir: workDir, Env: slices.Concat(w.env, pluginEnv)})
	if err != nil {
		return err
	}
	for giveUp := time.Now().Add(3 * time.Minute); time.Now().Before(giveUp); {
		output, err := process.Peek()
		if err != nil {
			return err
		}
		line, _, whole := strings.Cut(string(output.Stdout), "\n")
		if reattach := reattachTo(w.builds.address(p), process.PID, line); whole && reattach != "" && !output.Exited {
			w.attached = &attached{process: process, reattach: reattach}
			return nil
		}
		if whole || output.Exited {
			break
		}
		if err := sleep(ctx, 25*time.Millisecond); err != nil {
			return err
		}
	}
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
