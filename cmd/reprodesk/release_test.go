//go:build release

package main

import (
	"debug/buildinfo"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/github/githubtest"
	"github.com/reprodesk/reprodesk/internal/store/storetest"
)

// These tests are `make test-release`. They compile for several platforms, which is too slow for every commit.

const (
	trialVersion = "v0.0.0-trial"
	nobody       = 65534
)

func TestReleaseArchive(t *testing.T) {
	binary := unpackRelease(t, runtime.GOOS, runtime.GOARCH)
	assert.Equal(t, "reprodesk version "+trialVersion+"\n", shell(t, "/", binary+" --version"))
	demoAsEachUser(t, binary)
}

func TestReleaseFromAGitURL(t *testing.T) {
	bin := openFolder(t)
	// The command of docs/deployment.md. The first two settings let it share the archives' build cache.
	shell(t, bin, `CGO_ENABLED=0 GOFLAGS=-trimpath GOBIN=$PWD \
		GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.file://`+lastCommit(t)+`.insteadOf \
		GIT_CONFIG_VALUE_0=https://github.com/reprodesk/reprodesk GOPRIVATE=github.com/reprodesk/reprodesk \
		go install github.com/reprodesk/reprodesk/cmd/reprodesk@latest`)
	assert.Regexp(t, `^reprodesk version v\d`, shell(t, bin, "./reprodesk --version"))
	demoAsEachUser(t, filepath.Join(bin, "reprodesk"))
}

func TestReleaseLinksForEveryPlatform(t *testing.T) {
	for _, platform := range []string{"darwin_arm64", "darwin_amd64", "linux_arm64", "linux_amd64"} {
		t.Run(platform, func(t *testing.T) {
			system, processor, _ := strings.Cut(platform, "_")
			info, err := buildinfo.ReadFile(unpackRelease(t, system, processor))
			require.NoError(t, err)
			for _, setting := range []string{"GOOS=" + system, "GOARCH=" + processor, "CGO_ENABLED=0"} {
				assert.Contains(t, info.String(), setting)
			}
		})
	}
}

// No Mac is at hand, so this runs the source files that macOS gets, compiled for Linux.
func TestReleaseWithTheFilesOfMacOS(t *testing.T) {
	source, dir, gh := lastCommit(t), openFolder(t), githubtest.New(t)
	shell(t, source, "CGO_ENABLED=0 go build -trimpath -overlay "+withoutLinux(t, source)+" -o "+dir+" ./cmd/reprodesk")
	require.NoError(t, os.CopyFS(filepath.Join(dir, "fixture"), os.DirFS(filepath.Join(fixtures, "v0.1.0"))))
	shell(t, ".", "cp samples/random-bcrypt-long-password.md "+dir+"/issue.md")
	gh.Repository("maintainer/provider")
	start := func(args string) *program {
		cmd := programCommand(t, []string{
			"REPRODESK_DATA_DIR=desk", "REPRODESK_GITHUB_URL=" + gh.URL, "REPRODESK_GITHUB_TOKEN=",
		}, strings.Fields(args)...)
		cmd.Path, cmd.Dir = filepath.Join(dir, "reprodesk"), dir
		return startCommand(t, cmd)
	}
	const cure = "in a Linux container"
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"inspect issue.md", "hashicorp/random", 0},
		{"import issue.md", "stored and queued", 0},
		{"sync maintainer/provider", "is up to date", 0},
		{"token create bot", "expires", 0},
		{"backup desk.zip", "Backed up 1 issue", 0},
		{"restore desk.zip --data-dir restored", "Restored 1 issue", 0},
		{"export fixture/scenario", "Wrote", 0},
		{"export fixture/scenario --as test", "Wrote", 0},
		{"reproduce issue.md", cure, 1},
		{"run fixture/scenario", cure, 1},
		{"worker", cure, 1},
		{"doctor", cure, 1},
	} {
		p := start(c.args)
		<-p.ended
		assert.Contains(t, p.printed(), c.want, c.args)
		assert.Equal(t, c.status, p.cmd.ProcessState.ExitCode(), c.args)
	}
	// Only an admin's pages show the cure, and the demo's visitor is one.
	for command, home := range map[string]string{"serve": "Long random_password", "demo --samples 1": cure} {
		p := start(command + " --addr 127.0.0.1:0")
		p.until("the cure", func() bool { return strings.Contains(p.printed(), cure) })
		p.shows("/", home)
		assert.NotContains(t, p.shows("/issues/1", "Drafted config"), "Measured on")
		assert.Zero(t, p.stop(os.Interrupt))
	}
}

// withoutLinux returns an overlay for `go build` that drops the files for Linux, and lets in those for other systems.
func withoutLinux(t *testing.T, source string) string {
	replace := map[string]string{}
	require.NoError(t, filepath.WalkDir(source, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		text, err := os.ReadFile(path)
		if rest, ok := strings.CutPrefix(string(text), "//go:build !linux\n"); ok {
			replace[path] = fileWith(t, rest)
		} else if strings.HasSuffix(path, "_linux.go") || strings.HasPrefix(string(text), "//go:build linux\n") {
			replace[path] = ""
		}
		return err
	}))
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	require.NoError(t, err)
	return fileWith(t, string(overlay))
}

// demoAsEachUser runs the demo in an empty home, until its first sample shows its fix.
func demoAsEachUser(t *testing.T, binary string) {
	run := func(t *testing.T, home string, user *syscall.Credential, env ...string) {
		cmd := programCommand(t, []string{
			"HOME=" + home, "XDG_CACHE_HOME=", "XDG_DATA_HOME=", "REPRODESK_CACHE_DIR=", "REPRODESK_GITHUB_URL=" + githubtest.New(t).URL,
		}, "demo", "--samples", "1", "--addr", "127.0.0.1:0")
		cmd.Path, cmd.Dir, cmd.Env, cmd.SysProcAttr = binary, home, append(cmd.Env, env...), &syscall.SysProcAttr{Credential: user}
		demo := startCommand(t, cmd)
		demo.shows("/", `Fixed in 3\.5\.1`)
		assert.Contains(t, demo.printed(), "downloading tofu", "the cache was not empty")
		assert.Zero(t, demo.stop(os.Interrupt))
	}
	if os.Geteuid() != 0 {
		run(t, openFolder(t), nil)
		return
	}
	t.Run("root", func(t *testing.T) {
		home := openFolder(t) // root's default folders lie outside its home
		run(t, home, nil, "REPRODESK_CACHE_DIR="+home+"/cache", "REPRODESK_DATA_DIR="+home+"/data")
	})
	t.Run("nobody", func(t *testing.T) {
		home := openFolder(t)
		require.NoError(t, os.Chown(home, nobody, nobody))
		run(t, home, &syscall.Credential{Uid: nobody, Gid: nobody})
	})
}

// unpackRelease makes one platform's archive, checks what it holds, and returns its binary.
func unpackRelease(t *testing.T, system, processor string) string {
	source, dir := lastCommit(t), openFolder(t)
	name := "reprodesk_" + trialVersion + "_" + system + "_" + processor
	shell(t, source, "make release VERSION="+trialVersion+" PLATFORMS="+system+"/"+processor)
	shell(t, filepath.Join(source, "dist"), "sha256sum --check SHA256SUMS && tar -xzf "+name+".tar.gz -C "+dir)
	for _, file := range []string{
		"LICENSE", "README.md", "docs/deployment.md", "licenses/go/LICENSE", "licenses/github.com/spf13/cobra/LICENSE.txt",
	} {
		assert.FileExists(t, filepath.Join(dir, name, file))
	}
	return filepath.Join(dir, name, "reprodesk")
}

// lastCommit returns a clone, so that a file which git lacks is missed here too.
func lastCommit(t *testing.T) string {
	dir := t.TempDir()
	shell(t, "../..", "git clone --quiet . "+dir)
	return dir
}

// openFolder is one that other users can enter.
func openFolder(t *testing.T) string {
	dir := storetest.DataDir(t)
	require.NoError(t, os.Chmod(dir, 0o755))
	return dir
}

func shell(t *testing.T, dir, line string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s\n%s", line, out)
	return string(out)
}
