package tfoutput

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const trace = "panic: boom\n\ngoroutine 7 [running]:\nmain.f()\n\tmain.go:3 +0x1\n"

func TestFindPanic(t *testing.T) {
	var logged strings.Builder
	for line := range strings.Lines(trace) {
		logged.WriteString("2026-01-02T03:04:05.678Z [ERROR] provider.terraform-provider-a_v1.0.0: " + line)
	}
	for name, c := range map[string]struct{ source, want string }{
		"engine's log":       {logged.String() + "2026-01-02T03:04:05.679Z [ERROR] provider: plugin process exited\n", trace},
		"Terraform's stderr": {"Stack trace from the a plugin:\n\n" + trace + "\nError: The a plugin crashed!\n\nThis is always", trace},
		"provider's stderr":  {"2026/01/02 03:04:05 [DEBUG] a\n" + trace + `{"@level":"error"}` + "\n", trace},
		"fatal error": {"fatal error: concurrent map writes\n\ngoroutine 1 [running]:\n",
			"fatal error: concurrent map writes\n\ngoroutine 1 [running]:\n"},
		"only quoted": {"Error: the service said\npanic: boom\n", ""},
	} {
		assert.Equal(t, c.want, FindPanic("", c.source), name)
	}
}

func FuzzEngineOutput(f *testing.F) {
	f.Add(`{"type":"diagnostic","diagnostic":{"summary":"a\u0000","range":{},"snippet":{"values":[{}]}}}` + "\n\x1b[31m\xff" + trace)
	f.Add(`{"type":"outputs","outputs":{"a":{"value":1}}}`)
	f.Fuzz(func(t *testing.T, output string) {
		s := Stream([]byte(output), nil, "")
		texts := []string{s.Output, FindPanic(output)}
		for _, d := range s.Diagnostics {
			texts = append(texts, d.Summary, d.Detail, d.Address, d.File)
		}
		for _, text := range texts {
			require.True(t, utf8.ValidString(text))
			require.False(t, strings.ContainsAny(text, "\x00\x1b"))
		}
	})
}
