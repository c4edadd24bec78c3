package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/runner/relay"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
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
	// relay stands between the two where the schema is trimmed.
	relay *relay.Relay
}

func (a *attached) env() []string {
	if a == nil {
		return nil
	}
	// The engine then does little but start, which takes less CPU on one thread.
	return []string{"TF_REATTACH_PROVIDERS=" + a.reattach, "GOMAXPROCS=1"}
}

func (a *attached) stop() (sandbox.Output, error) {
	if a == nil {
		return sandbox.Output{}, nil
	}
	defer a.disconnect()
	return a.process.Stop()
}

func (a *attached) disconnect() {
	if a != nil && a.relay != nil {
		a.relay.Close()
	}
}

// chooseAttached picks the provider that we start for the engine, which would
// start it up to three times a command: the cloud's, or else the one under test.
func (w *workspace) chooseAttached(files map[string]string) {
	w.attachable = nil
	// A provider's process holds one configuration, so with aliases or modules the engine must start one for each.
	if !w.runner.plain && !mentions(files, aliasArgument) && !mentions(files, moduleBlock) {
		i := slices.IndexFunc(w.providers, func(p plugin) bool { return p.Name == w.builds.cloud })
		w.attachable = &w.providers[max(i, 0)]
	}
}

// attachFor has the provider ready for an engine command. A cloud's takes a
// second or more to start, and serves the whole step. A small one starts afresh
// for all but show, as some of its bugs depend on a new process.
func (w *workspace) attachFor(command string) error {
	if w.attachable != nil && (w.builds.cloud == "" || w.builds.server() != nil) && command != "show" {
		if err := w.detach(); err != nil {
			return err
		}
	}
	if w.attachable == nil || w.attached != nil {
		return nil
	}
	return w.attach()
}

// attach starts the provider for the engine to connect to. If it does not come up, the engine is left to
// start it, and so reports the reason.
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
	at, ok := readHandshake(line)
	if !ok || output.Exited {
		w.attachable = nil
		_, err = process.Stop()
		return err
	}
	w.attached = &attached{process: process}
	if w.types != nil && at.network == "unix" {
		if w.attached.relay, err = w.openRelay(at.address); err != nil {
			return fmt.Errorf("connecting to the provider: %w", err)
		}
		at.network, at.address = "tcp", w.attached.relay.Address()
	}
	w.attached.reattach = at.setting(w.builds.address(p), process.PID)
	return nil
}

func (w *workspace) openRelay(socket string) (*relay.Relay, error) {
	provider, err := w.box.DialUnix(socket)
	if err != nil {
		return nil, err
	}
	listener, err := w.box.Listen(0)
	if err != nil {
		return nil, errors.Join(err, provider.Close())
	}
	return relay.Start(listener, provider, w.types), nil
}

var typeName = regexp.MustCompile(`[a-zA-Z0-9]+_[\w-]+`)

// namesIn returns each word of a scenario that could be a resource type. A state
// can hold no other, since every object in it was declared in some step.
func namesIn(sc scenario.Scenario) map[string]bool {
	names := map[string]bool{}
	for _, step := range sc.Steps {
		for _, variant := range append([]scenario.Variant{{Files: step.Files}}, step.Variants...) {
			for _, content := range variant.Files {
				for _, name := range typeName.FindAllString(content, -1) {
					names[name] = true
				}
			}
		}
	}
	return names
}

func (w *workspace) detach() error {
	_, err := w.attached.stop()
	w.attached = nil
	return err
}

// handshake is where a provider says that it listens.
type handshake struct {
	protocol         int
	network, address string
}

// readHandshake reads a provider's first line, "1|5|unix|/path|grpc|".
func readHandshake(line string) (handshake, bool) {
	fields := strings.Split(line, "|")
	if len(fields) < 5 || fields[4] != "grpc" {
		return handshake{}, false
	}
	protocol, err := strconv.Atoi(fields[1])
	return handshake{protocol: protocol, network: fields[2], address: fields[3]}, err == nil && protocol >= 5
}

// setting returns the value of TF_REATTACH_PROVIDERS that leads an engine here.
func (h handshake) setting(provider string, pid int) string {
	setting, _ := json.Marshal(map[string]any{provider: map[string]any{ // Strings and numbers always encode.
		"Protocol": "grpc", "ProtocolVersion": h.protocol, "Pid": pid,
		// Test keeps the engine from ending the process after a command.
		"Test": true,
		"Addr": map[string]string{"Network": h.network, "String": h.address},
	}})
	return string(setting)
}
