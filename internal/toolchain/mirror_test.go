package toolchain

import (
	"debug/elf"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprodesk/reprodesk/internal/record"
)

func put(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func TestMirrorLayouts(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my [mirror]")
	packed := func(v string) string { return string(zipOf(t, "terraform-provider-widget_v"+v, v)) }
	for name, content := range map[string]string{
		"registry.opentofu.org/acme/widget/terraform-provider-widget_1.0.0_" + platform + ".zip":    packed("1.0.0"),
		"registry.opentofu.org/acme/widget/index.json":                                              "{}",
		"registry.terraform.io/acme/widget/1.1.0/" + platform + "/terraform-provider-widget_v1.1.0": "1.1.0",
		"Acme/widget/terraform-provider-widget_1.2.0_" + platform + ".zip":                          packed("1.2.0"),
		"Acme/widget/v1.3.0/terraform-provider-widget":                                              "1.3.0",
		"Acme/widget/terraform-provider-widget_7.0.0_plan9_386.zip":                                 packed("7.0.0"),
		"Acme/widget/8.0.0/terraform-provider-widgetry":                                             "another provider",
		"other/widget/9.0.0/terraform-provider-widget":                                              "another owner",
		"tofu/1.11.5/tofu":                     "tofu",
		"terraform_1.5.7_" + platform + ".zip": string(zipOf(t, "terraform", "terraform")),
	} {
		put(t, dir, name, content)
	}
	tc := open(t, Config{Sources: []string{Mirror}, Mirror: dir})
	versions, err := tc.Versions(t.Context(), record.Tofu, widget)
	require.NoError(t, err)
	require.Equal(t, []string{"1.0.0", "1.1.0", "1.2.0", "1.3.0"}, versions)
	for _, v := range versions {
		require.True(t, tc.Has(widget, v))
		require.Equal(t, v, tc.content(t, v))
	}
	for engine := range engines {
		lease, err := tc.Engine(t.Context(), engine)
		require.NoError(t, err)
		require.Equal(t, digest(string(engine)), lease.SHA256)
		lease.Release()
	}
}

func TestTheFirstSourceThatHasItWins(t *testing.T) {
	reg := newFakeRegistry(t)
	reg.publish(t, "1.0.0", "published")
	cfg := reg.config()
	cfg.Mirror = t.TempDir()
	tc := open(t, cfg)

	file := put(t, cfg.Mirror, "acme/widget/1.0.0/terraform-provider-widget", "mirrored")
	require.Equal(t, "mirrored", tc.content(t, "1.0.0"))
	put(t, cfg.Mirror, "acme/widget/1.0.0/terraform-provider-widget", "mirrored anew")
	require.Equal(t, "mirrored anew", tc.content(t, "1.0.0"))
	require.Zero(t, reg.count(""))

	require.NoError(t, os.Remove(file))
	put(t, cfg.Mirror, "acme/widget/terraform-provider-widget_1.0.0_"+platform+".zip", "half a zip")
	require.Equal(t, "published", tc.content(t, "1.0.0"))
	put(t, cfg.Mirror, "acme/widget/1.0.0/terraform-provider-widget", "back")
	require.Equal(t, "back", tc.content(t, "1.0.0"), "the mirror comes before a cached download")
}

func TestFile(t *testing.T) {
	tc, dir := open(t, Config{Sources: []string{Mirror}}), t.TempDir()
	self, err := os.ReadFile(os.Args[0])
	require.NoError(t, err)
	path := put(t, dir, "built", string(self))
	first, err := tc.File(widget, path)
	require.NoError(t, err)
	defer first.Release()
	require.Equal(t, record.Build{Name: widget, Version: "local", Source: "file", SHA256: digest(string(self))}, first.Build)

	second, err := tc.File(widget, put(t, dir, "built", string(self)+"rebuilt"))
	require.NoError(t, err)
	defer second.Release()
	require.NotEqual(t, first.Path, second.Path)

	const machineAt = 18 // in the ELF header
	self[machineAt] = byte(elf.EM_S390)
	for path, want := range map[string]string{
		put(t, dir, "foreign", string(self)): "for this processor",
		filepath.Join(dir, "absent"):         "no such file",
		dir:                                  "is not a file",
		put(t, dir, "p.exe", "MZ"):           "is not a Linux program",
		put(t, dir, "p.zip", string(zipOf(t, "README", ""))): "holds no program of acme/widget",
	} {
		_, err := tc.File(widget, path)
		require.ErrorContains(t, err, want)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for _, row := range [][3]string{
		{"REPRODESK_SOURCES", "conda, pypi", `unknown source "pypi"`},
		{"REPRODESK_CACHE_SIZE", "lots", "write a size like 20GiB"},
		{"REPRODESK_CACHE_DIR", os.DevNull, "set REPRODESK_CACHE_DIR to a writable folder"},
		{"REPRODESK_MIRROR", os.DevNull, "is not a folder"},
		{"REPRODESK_TOFU_VERSION", "new", "REPRODESK_TOFU_VERSION"},
	} {
		t.Run(row[0], func(t *testing.T) {
			t.Setenv("REPRODESK_SOURCES", "mirror")
			t.Setenv("REPRODESK_CACHE_DIR", t.TempDir())
			t.Setenv(row[0], row[1])
			cfg, err := ConfigFromEnv()
			if err == nil {
				_, err = New(cfg)
			}
			require.ErrorContains(t, err, row[2])
		})
	}
}
