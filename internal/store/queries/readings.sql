-- name: GetFacts :one
SELECT facts FROM readings WHERE issue_id = @issue_id;

-- name: GetFactsDigest :one
SELECT digest FROM readings WHERE issue_id = @issue_id;

-- name: SaveReading :exec
INSERT INTO readings (issue_id, facts, digest, words)
VALUES (@issue_id, @facts, @digest, array_to_tsvector(coalesce(@words::text[], '{}')))
ON CONFLICT (issue_id) DO UPDATE SET facts = excluded.facts, digest = excluded.digest, words = excluded.words;

-- name: ReportOfBug :one
-- It is that of the bug's first issue, whose thread is the one that is reproduced.
SELECT facts FROM readings JOIN issues ON issues.id = issue_id WHERE bug_id = @bug_id::bigint ORDER BY issues.id LIMIT 1;
