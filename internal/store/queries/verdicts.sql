-- name: SaveVerdict :exec
INSERT INTO verdicts (run_id, verdict) VALUES (@run_id, @verdict)
ON CONFLICT (run_id) DO UPDATE SET verdict = excluded.verdict;
