package azure_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/reprodesk/reprodesk/internal/provider/azure"
	"github.com/reprodesk/reprodesk/internal/provider/azure/rules"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/rulebook"
)

const group = "/subscriptions/s/resourceGroups/g"

// tenant is a simulator with one resource group.
type tenant struct {
	*azure.Simulator
	header http.Header
}

func newTenant(book rulebook.Book) *tenant {
	n := &tenant{Simulator: azure.New(book), header: http.Header{}}
	n.send("PUT", group, "{}")
	return n
}

func builtin(tb testing.TB) rulebook.Book {
	tb.Helper()
	book, err := rules.Builtin()
	require.NoError(tb, err)
	return book
}

// expand turns "~Sql/servers/a" into the id of that Microsoft resource in the group.
var expand = strings.NewReplacer("~", group+"/providers/Microsoft.").Replace

func address(target string) *url.URL {
	if target = expand(target); strings.HasPrefix(target, "/") {
		target = "management.azure.com" + target
	}
	u, err := url.Parse("https://" + target)
	if err != nil {
		return &url.URL{}
	}
	return u
}

func (n *tenant) send(method, target, body string) backend.Response {
	return n.Answer(backend.Request{Method: method, URL: address(target), Header: n.header, Body: []byte(expand(body))})
}

// TestScripts plays testdata/*.txt. A line is a request, "METHOD TARGET [BODY]",
// which must succeed unless the indented lines below it say otherwise:
//
//	status 404          the status
//	gap                 the answer is a gap
//	PATH = JSON         a field of the answer (gjson syntax); "absent" for none
//	PATH has TEXT       a field that contains the text; PATH may be "body" or "Header:"
//
// "NEW TARGET…" creates empty objects, and "> Name: value" sets a header of the
// requests that follow. Every built-in rule must shape some answer here.
func TestScripts(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	leaned := map[string]bool{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		n := newTenant(builtin(t))
		// The checks stay with their request.
		for entry := range strings.SplitSeq(strings.ReplaceAll(string(text), "\n  ", "\t"), "\n") {
			lines := strings.Split(entry, "\t")
			t.Run(filepath.Base(file), func(t *testing.T) {
				for _, rule := range n.play(t, lines[0], lines[1:]).Rules {
					leaned[rule.Name] = true
				}
			})
		}
	}
	for _, rule := range builtin(t) {
		if !leaned[rule.Name] && rule.Packed() == nil {
			t.Errorf("no script in testdata shows the rule %q", rule.Name)
		}
	}
}

func (n *tenant) play(t *testing.T, line string, checks []string) (response backend.Response) {
	t.Helper()
	words := append(strings.SplitN(line, " ", 3), "", "")
	switch words[0] {
	case "", "#":
		return response
	case ">":
		if n.header.Set(strings.TrimSuffix(words[1], ":"), words[2]); words[2] == "" {
			n.header.Del(strings.TrimSuffix(words[1], ":"))
		}
		return response
	case "NEW":
		for _, target := range strings.Fields(line)[1:] {
			require.Less(t, n.send("PUT", target, `{"location":"westeurope","properties":{}}`).Status, 300, target)
		}
		return response
	}
	response = n.send(words[0], words[1], words[2])
	about := line + "\n" + string(response.Body)
	succeeds, gap := true, false
	for _, check := range checks {
		parts := append(strings.SplitN(expand(check), " ", 3), "", "")
		switch field := gjson.GetBytes(response.Body, parts[0]); {
		case parts[0] == "gap":
			succeeds, gap = false, true
		case parts[0] == "status" && parts[2] == "":
			succeeds = false
			require.Equal(t, parts[1], strconv.Itoa(response.Status), about)
		case parts[0] == "body":
			require.Contains(t, string(response.Body), parts[2], about)
		case strings.HasSuffix(parts[0], ":"):
			require.Contains(t, response.Header.Get(strings.TrimSuffix(parts[0], ":")), parts[2], about)
		case parts[1] == "has":
			require.Contains(t, field.String(), parts[2], about)
		case parts[2] == "absent":
			require.False(t, field.Exists(), "%s: %s", parts[0], about)
		default:
			require.JSONEq(t, parts[2], field.Raw, "%s: %s", parts[0], about)
		}
	}
	require.Equal(t, gap, response.Gap != "", about)
	require.True(t, !succeeds || response.Status < 300, about)
	return response
}
