package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Places inside the sandbox. All that is ours lies beside the working folder,
// which a config may well archive or list.
const (
	providersDir = "/providers"
	workDir      = sandbox.Scratch + "/work"
	dataDir      = sandbox.Scratch + "/data"
	homeDir      = sandbox.Scratch + "/home"
	tempDir      = sandbox.Scratch + "/tmp"
	planFile     = sandbox.Scratch + "/tfplan"
	showLogFile  = sandbox.Scratch + "/show.log"
	logFile      = sandbox.Scratch + "/engine.log"
	caFile       = sandbox.Scratch + "/ca.pem"
	stateFile    = workDir + "/terraform.tfstate"
	lockFile     = workDir + "/.terraform.lock.hcl"

	proxyPort = 3128
)

// baseEnv is all the environment that an engine and its providers get.
var baseEnv = []string{
	"HOME=" + homeDir, "TMPDIR=" + tempDir, "TF_DATA_DIR=" + dataDir,
	"CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0",
	// TLS between engine and provider guards nothing here, and doubles the CPU of a small run.
	"TF_DISABLE_PLUGIN_TLS=1",
	// OpenTofu tells of a provider's panic only in its log. The SDKs trace all unless told not to.
	"TF_LOG_PROVIDER=ERROR", "TF_LOG_SDK=ERROR", "TF_LOG_PATH=" + logFile,
	// These processes live for seconds, so they collect late. Their threads
	// count towards a cap, so they do not grow with the machine.
	"GOGC=400", "GOMEMLIMIT=768MiB", "GOMAXPROCS=2",
}

// workspace is one run's sandbox, with the working folder that its steps share.
type workspace struct {
	runner   *Runner
	scenario scenario.Scenario
	builds   *builds
	box      *sandbox.Box
	limits   sandbox.Limits
	env      []string

	cloud    backend.Backend
	listener net.Listener
	// traffic holds the exchanges that no recorded command has taken yet.
	traffic []record.Exchange
	// attachable is the step's provider that we start, if any, and attached its process.
	attachable *plugin
	attached   *attached
	// types is set where the engine is told only of these resource types.
	types map[string]bool

	// written holds the entries of the step before, providers those of this one.
	written   []sandbox.Entry
	providers []plugin
	lastApply time.Time
}

func (r *Runner) openWorkspace(ctx context.Context, sc scenario.Scenario, b *builds) (*workspace, error) {
	w := &workspace{runner: r, scenario: sc, builds: b, limits: r.limits(b.cloud != ""), env: slices.Clone(baseEnv)}
	if b.cloud != "" && !r.plain {
		w.types = namesIn(sc)
	}
	var err error
	if w.box, err = r.launcher.Open(ctx, sandbox.Spec{Programs: b.programs(), Limits: w.limits}); err != nil {
		return nil, err
	}
	entries := []sandbox.Entry{{Path: workDir, Folder: true}, {Path: homeDir, Folder: true}, {Path: tempDir, Folder: true}}
	if !r.plain {
		// With this link and a lock file that has no hashes, there is no need for
		// init, which would hash hundreds of megabytes.
		entries = append(entries, sandbox.Entry{Path: dataDir + "/providers", Link: providersDir})
	}
	if err := w.box.Write(entries...); err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

// openCloud gives the run a cloud of its own, if its providers need one: an
// empty one, or a copy of that at the checkpoint.
func (w *workspace) openCloud(ctx context.Context, from *checkpoint) error {
	if w.builds.cloud == "" {
		return nil
	}
	open := func(sc scenario.Scenario) (backend.Backend, error) {
		return serviceOf(w.runner.services, w.builds.cloud).Open(ctx, w.runner.toolchain, sc)
	}
	if from != nil {
		open = from.cloud
	}
	cloud, err := open(w.scenario)
	if err != nil {
		// The error is not wrapped: whatever the cause, it is ours and not the scenario's.
		return errors.Join(errors.New("starting the provider's backend: "+err.Error()), ctx.Err())
	}
	w.cloud = cloud
	setup, proxy := cloud.Setup(), "http://127.0.0.1:"+strconv.Itoa(proxyPort)
	if w.listener, err = w.box.Listen(cmp.Or(setup.Port, proxyPort)); err != nil {
		return err
	}
	var entries []sandbox.Entry
	if w.env = append(w.env, setup.Env...); setup.Port == 0 {
		w.env = append(w.env, "HTTPS_PROXY="+proxy, "HTTP_PROXY="+proxy, "SSL_CERT_FILE="+caFile)
		entries = append(entries, sandbox.Entry{Path: caFile, Content: cloud.CA()})
	}
	if !w.runner.plain && setup.Port == 0 {
		w.listener = w.box.SkipIdleTime(w.listener, w.builds.cloudPrograms(), cloud.Idle)
	}
	go cloud.Serve(w.listener)
	for name, content := range setup.Home {
		entries = append(entries, sandbox.Entry{Path: path.Join(homeDir, name), Content: content})
	}
	return w.box.Write(entries...)
}

func (w *workspace) close() {
	w.box.Close()
	w.attached.disconnect()
	if w.listener != nil {
		_ = w.listener.Close() // The sandbox's network has gone already, so an error does not matter.
	}
	if w.cloud != nil {
		w.cloud.Close()
	}
}

// lay replaces the files of the step before with this step's, and returns them.
// State, and what providers wrote, stay.
func (w *workspace) lay(step scenario.Step) (map[string]string, error) {
	w.providers = w.builds.forStep(step)
	files := w.builds.filesFor(w.scenario, step)
	w.chooseAttached(files)

	var entries []sandbox.Entry
	for _, name := range step.Folders {
		entries = append(entries, sandbox.Entry{Path: path.Join(workDir, name), Folder: true})
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entries = append(entries, sandbox.Entry{Path: path.Join(workDir, name), Content: []byte(files[name])})
	}
	for _, name := range slices.Sorted(maps.Keys(step.Links)) {
		entries = append(entries, sandbox.Entry{Path: path.Join(workDir, name), Link: step.Links[name]})
	}
	if !w.runner.plain {
		entries = append(entries, sandbox.Entry{Path: lockFile, Content: w.lock()})
	}

	if err := w.box.Remove(w.leftovers(entries)...); err != nil {
		return files, err
	}
	// A file that is the same is still written: a provider may have changed it.
	w.written = entries
	return files, w.box.Write(entries...)
}

// leftovers lists what the step before made and this one lacks, children first.
func (w *workspace) leftovers(next []sandbox.Entry) []string {
	gone, kept := withParents(w.written), withParents(next)
	maps.DeleteFunc(gone, func(name string, wasFolder bool) bool { return wasFolder && kept[name] })
	paths := slices.Sorted(maps.Keys(gone))
	slices.Reverse(paths)
	return paths
}

// withParents says of each entry, and of each folder that it needs, whether it is a folder.
func withParents(entries []sandbox.Entry) map[string]bool {
	isFolder := map[string]bool{}
	for _, e := range entries {
		isFolder[e.Path] = e.Folder
		for dir := path.Dir(e.Path); dir != workDir; dir = path.Dir(dir) {
			isFolder[dir] = true
		}
	}
	return isFolder
}

func (w *workspace) lock() []byte {
	var lock []byte
	for _, p := range w.providers {
		lock = fmt.Appendf(lock, "provider %q {\n  version = %q\n}\n", w.builds.address(p), p.number)
	}
	return lock
}

// state returns the engine's state file, or nil when there is none.
func (w *workspace) state() ([]byte, error) {
	state, err := w.box.Read(stateFile)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(state) == 0) {
		return nil, nil
	}
	if err == nil && !record.IsJSONObject(state) {
		return nil, stop("the state file is no longer JSON")
	}
	return state, err
}

var (
	moduleBlock   = regexp.MustCompile(`(?m)^\s*module[\s"]`)
	aliasArgument = regexp.MustCompile(`\balias\s*=`)
)

// mentions reports whether any configuration file matches.
func mentions(files map[string]string, pattern *regexp.Regexp) bool {
	for name, content := range files {
		if strings.HasSuffix(name, ".tf") && pattern.MatchString(content) {
			return true
		}
	}
	return false
}
