package main

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/reprodesk/reprodesk/internal/store"
	"github.com/reprodesk/reprodesk/web/webhook"
)

const (
	deliveriesPerSecond = 300
	repository          = "acme/terraform-provider-random"
)

// webhooks delivers comments at a steady rate to a server whose workers are busy.
// Each time counts from when the delivery was due, so a stall hides none.
func (b bench) webhooks(ctx context.Context, url string, seconds int) error {
	db, err := store.Open(ctx, url)
	if err != nil {
		return err
	}
	defer db.Close()
	// These have no scenario yet, so each is a whole reproduction. The next run takes others.
	rows, _ := db.Pool.Query(ctx, "SELECT id FROM bugs WHERE revision = 0 ORDER BY id LIMIT $1", seconds)
	bugs, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		return err
	}
	for _, id := range bugs {
		if err := db.InTx(ctx, func(tx *store.Tx) error { return tx.RequestWork(ctx, id, store.Request{Redraft: true}) }); err != nil {
			return err
		}
	}
	// A comment's delivery quotes its issue as it is.
	var title, text string
	if err := db.Pool.QueryRow(ctx, "SELECT title, body FROM issues WHERE number = 1").Scan(&title, &text); err != nil {
		return err
	}
	s, err := b.serve(ctx, url)
	if err != nil {
		return err
	}
	defer s.stop()
	time.Sleep(3 * time.Second)

	took, start := make([]time.Duration, seconds*deliveriesPerSecond), time.Now()
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(500)
	for n := 0; n < len(took) && groupCtx.Err() == nil; n++ {
		due := start.Add(time.Duration(n) * time.Second / deliveriesPerSecond)
		time.Sleep(time.Until(due))
		group.Go(func() error {
			number := 500 + n%500
			err := deliver(groupCtx, s.address, start.UnixMicro()+int64(n), number, fmt.Sprint(title, " ", number), text)
			took[n] = time.Since(due)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var stored, running int
	if err := db.Pool.QueryRow(ctx, `SELECT count(*), (SELECT count(*) FROM bugs WHERE work = 'running')
		FROM deliveries WHERE received_at >= $1`, start).Scan(&stored, &running); err != nil {
		return err
	}
	applied, err := secondsUntilNone(ctx, db, start, "deliveries WHERE state = 'queued'")
	if err != nil {
		return err
	}
	read, err := secondsUntilNone(ctx, db, start, "issues WHERE unread AND number < 1000")
	if err != nil {
		return err
	}
	peak, err := s.peakMegabytes()
	fmt.Printf("\n%d deliveries at %d a second, beside %d reproductions: p50 %.0f ms, p99 %.0f ms, slowest %.0f ms.\n"+
		"%d were stored. From the first, all were applied in %.0f s, and their issues read again in %.0f s. That server peaked at %d MB.\n",
		len(took), deliveriesPerSecond, running, percentile(took, 50), percentile(took, 99), percentile(took, 100), stored, applied, read, peak)
	return err
}

// secondsUntilNone waits until a table has no such rows.
func secondsUntilNone(ctx context.Context, db *store.Store, start time.Time, rows string) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	for left := true; left; time.Sleep(500 * time.Millisecond) {
		if err := db.Pool.QueryRow(ctx, "SELECT EXISTS (SELECT FROM "+rows+")").Scan(&left); err != nil {
			return 0, fmt.Errorf("waiting for %s: %w", rows, err)
		}
	}
	return time.Since(start).Seconds(), nil
}

// deliver sends a new comment on an issue, of about the size that GitHub's has.
func deliver(ctx context.Context, address string, id int64, number int, title, text string) error {
	type object = map[string]any
	now, user := time.Now().UTC().Format(time.RFC3339), object{"login": "user", "type": "User"}
	body, err := json.Marshal(object{
		"action": "created", "sender": user,
		"repository": object{"id": 1, "full_name": repository, "description": strings.Repeat("x", 8000)},
		"issue": object{"id": number, "number": number, "title": title, "body": text, "state": "open",
			"user": user, "created_at": now, "updated_at": now},
		"comment": object{"id": id, "body": "The same here.", "user": user, "created_at": now, "updated_at": now},
	})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address+webhook.Path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	mac := hmac.New(sha256.New, []byte(webhookSecret))
	mac.Write(body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-GitHub-Event", "issue_comment")
	request.Header.Set("X-GitHub-Delivery", fmt.Sprint(id))
	request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	return send(request, "Queued.")
}
