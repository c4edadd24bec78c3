// Command deskbench measures the dashboard at 10,000 and at 100,000 issues, side
// by side, and the webhook while reproductions run. Run it from the project's
// root. It starts its own Postgres and servers, and reaches loopback only, but
// for fetching builds.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"

	"github.com/jackc/pgx/v5"

	"github.com/reprodesk/reprodesk/internal/localpg"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

type bench struct {
	binary   string
	postgres *localpg.Server
}

func main() {
	dir := flag.String("data-dir", "", "a folder to keep the seeded databases in, for the next run (default: a temporary one)")
	binary := flag.String("bin", "", "the reprodesk binary (default: build ./cmd/reprodesk)")
	issues := flag.Int("issues", 100_000, "issues in the large desk; the small one has a tenth")
	requests := flag.Int("requests", 50, "requests for each page on each desk; over 60 meets the API's limit for visitors")
	seconds := flag.Int("seconds", 15, "how long to deliver webhooks; 0 delivers none")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *dir, *binary, *issues, *requests, *seconds)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, dir, binary string, issues, requests, seconds int) error {
	if issues < 1000 || requests < 1 {
		return errors.New("it takes at least 1000 issues and one request")
	}
	scratch, err := os.MkdirTemp("/tmp", "deskbench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if dir == "" {
		dir = scratch + "-data"
		defer func() { _ = os.RemoveAll(dir) }()
	}
	b := bench{binary: binary}
	if binary == "" {
		b.binary = filepath.Join(scratch, "reprodesk")
		if out, err := exec.CommandContext(ctx, "go", "build", "-o", b.binary, "./cmd/reprodesk").CombinedOutput(); err != nil {
			return fmt.Errorf("building reprodesk: %w\n%s", err, out)
		}
	}
	cfg, err := toolchain.ConfigFromEnv()
	if err != nil {
		return err
	}
	tc, err := toolchain.New(cfg)
	if err != nil {
		return err
	}
	if b.postgres, err = localpg.Start(ctx, localpg.Config{Dir: dir, Install: localpg.FromConda(tc.Program)}); err != nil {
		return err
	}
	defer b.postgres.Close()

	sizes := [2]int{issues / 10, issues}
	var urls [2]string
	for i, size := range sizes {
		if urls[i], err = b.seeded(ctx, size); err != nil {
			return fmt.Errorf("seeding %d issues: %w", size, err)
		}
	}
	if err := b.storage(ctx); err != nil {
		return err
	}
	if err := b.pages(ctx, urls, sizes, requests); err != nil || seconds == 0 {
		return err
	}
	// The deliveries change the desk, so they go to a copy.
	admin, err := pgx.Connect(ctx, b.postgres.URL("postgres"))
	if err != nil {
		return err
	}
	defer admin.Close(ctx)
	duplicate := fmt.Sprintf("CREATE DATABASE burst TEMPLATE desk_%d", issues)
	if err := execute(ctx, admin, "DROP DATABASE IF EXISTS burst", duplicate); err != nil {
		return err
	}
	return b.webhooks(ctx, b.postgres.URL("burst"), seconds)
}
