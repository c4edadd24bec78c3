-- name: GetFacts :one
SELECT facts FROM readings WHERE issue_id = @issue_id;

-- name: GetFactsDigest :one
SELECT digest FROM readings WHERE issue_id = @issue_id;

-- name: SaveReading :exec
INSERT INTO readings (issue_id, facts, digest, words)
VALUES (@issue_id, @facts, @digest, array_to_tsvector(coalesce(@words::text[], '{}')))
ON CONFLICT (issue_id) DO UPDATE SET facts = excluded.facts, digest = excluded.digest, words = excluded.words;
