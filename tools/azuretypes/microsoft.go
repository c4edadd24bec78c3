package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	statusName      = regexp.MustCompile(`http\.Status(OK|Created|Accepted|NoContent)\b`)
	statusCodes     = map[string]int{"OK": 200, "Created": 201, "Accepted": 202, "NoContent": 204}
	parameter       = regexp.MustCompile(`\{\w+\}|%s`)
	microsoftHeader = regexp.MustCompile(`^\(client \w+\) (\w+)(Preparer|Sender|Responder)\(.*\) \((?:(?:result|future) (\w+))?`)
)

func codesIn(source string) (codes []int) {
	for _, m := range statusName.FindAllStringSubmatch(source, -1) {
		if !slices.Contains(codes, statusCodes[m[1]]) {
			codes = append(codes, statusCodes[m[1]])
		}
	}
	return codes
}

// between returns the text from the first start to the next end, or "".
func between(source, start, end string) string {
	_, rest, _ := strings.Cut(source, start)
	inner, _, _ := strings.Cut(rest, end)
	return inner
}

// readMicrosoft reads the packages services/…/mgmt/VERSION/NAME, oldest first.
func readMicrosoft(root string, add func(call)) error {
	var folders []string
	err := filepath.WalkDir(filepath.Join(root, "services"), func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Name() == "models.go" && strings.Contains(path, "/mgmt/") {
			folders = append(folders, filepath.Dir(path))
		}
		return err
	})
	if err != nil {
		return err
	}
	date := func(folder string) string { return strings.TrimPrefix(filepath.Base(filepath.Dir(folder)), "v") }
	slices.SortStableFunc(folders, func(a, b string) int { return strings.Compare(date(a), date(b)) })
	for _, folder := range folders {
		if err := readMicrosoftPackage(folder, add); err != nil {
			return err
		}
	}
	return nil
}

func readMicrosoftPackage(folder string, add func(call)) error {
	files, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return err
	}
	types := newDeclarations(true)
	var clients []string
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if name := filepath.Base(file); name == "models.go" || name == "enums.go" {
			types.scan(string(source))
		} else {
			clients = append(clients, string(source))
		}
	}
	for _, source := range clients {
		microsoftCalls(source, types, add)
	}
	return nil
}

// microsoftCalls reads each operation's three functions, which follow one another.
func microsoftCalls(source string, types *declarations, add func(call)) {
	var c call
	for function := range strings.SplitSeq(source, "\nfunc ") {
		header, _, _ := strings.Cut(function, "\n")
		m := microsoftHeader.FindStringSubmatch(header)
		if m == nil {
			continue
		}
		switch m[2] {
		case "Preparer":
			c = call{
				version: between(function, `const APIVersion = "`, `"`),
				path:    parameter.ReplaceAllString(between(between(function, "autorest.WithPath", "\n"), `"`, `"`), "*"),
			}
			for _, method := range []string{"Get", "Put", "Patch", "Post", "Delete", "Head"} {
				if strings.Contains(function, "autorest.As"+method+"()") {
					c.method = strings.ToUpper(method)
				}
			}
			if body := between(function, "autorest.WithJSON(", ")"); body != "" && c.method == "PUT" {
				c.sent = types.shape(between(strings.ReplaceAll(header, ")", ","), " "+body+" ", ","), nil)
			}
		case "Sender":
			c.long = m[3] != ""
		case "Responder":
			c.codes = codesIn(between(function, "WithErrorUnlessStatusCode(", ")"))
			if c.method == "GET" || c.method == "POST" {
				c.answer = types.shape(m[3], nil)
				if strings.Contains(function, "ByUnmarshallingJSON(&result.Value)") && c.answer.fields["value"] != nil {
					c.answer = c.answer.fields["value"]
				}
			}
			add(c)
		}
	}
}
