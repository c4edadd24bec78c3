// Command googletypes writes the table of package discovery from the documents in Google's Go module.
package main

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const module = "google.golang.org/api@v0.317.0"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: googletypes OUTPUT.zip")
	}
	if err := generate(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(ctx context.Context, output string) error {
	download := exec.CommandContext(ctx, "go", "mod", "download", "-json", module)
	download.Dir = os.TempDir() // Outside the repository it leaves go.sum alone.
	answer, err := download.Output()
	var downloaded struct{ Dir string }
	if err != nil || json.Unmarshal(answer, &downloaded) != nil {
		return fmt.Errorf("downloading %s: %s: %w", module, answer, err)
	}
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	names, _ := filepath.Glob(filepath.Join(downloaded.Dir, "*", "*", "*-api.json")) // The pattern is well formed.
	for _, name := range names {
		var d document
		text, err := os.ReadFile(name)
		if err == nil {
			err = json.Unmarshal(text, &d)
		}
		if err != nil {
			return fmt.Errorf("reading %s: %w", name, err)
		}
		// No provider speaks an alpha version.
		if !bytes.Contains(text, []byte("/auth/cloud-platform")) || strings.Contains(d.Version, "alpha") {
			continue
		}
		file, _ := files.Create(d.service() + "/" + d.Version) // Writing to memory cannot fail.
		_ = json.NewEncoder(file).Encode(d.api())
	}
	_ = files.Close()
	return os.WriteFile(output, archive.Bytes(), 0o644)
}
