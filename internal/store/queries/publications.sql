-- name: NextPublication :one
SELECT * FROM publications WHERE published < changes AND not_before <= now() ORDER BY not_before, issue_id LIMIT 1;

-- name: SaveWritten :exec
UPDATE publications SET written = @written WHERE issue_id = @issue_id;

-- name: PutOffPublication :exec
UPDATE publications SET not_before = @not_before, problem = @problem WHERE issue_id = @issue_id;

-- name: FinishPublication :exec
UPDATE publications SET published = @published, problem = @problem, not_before = now() WHERE issue_id = @issue_id;

-- name: PublicationProblems :many
SELECT issue_id, number, problem FROM publications JOIN issues ON issues.id = issue_id
WHERE repository_id = @repository_id::bigint AND problem <> '' ORDER BY not_before DESC LIMIT 5;

-- name: RetryPublications :exec
UPDATE publications SET changes = changes + 1 FROM issues
WHERE issues.id = issue_id AND repository_id = @repository_id::bigint AND problem <> '';

-- name: KeepPublications :exec
INSERT INTO former_publications SELECT github_id, written FROM publications JOIN issues ON issues.id = issue_id
WHERE repository_id = @repository_id::bigint AND github_id IS NOT NULL AND written::text <> '{}'
ON CONFLICT (github_id) DO UPDATE SET written = excluded.written;

-- name: ResumePublication :one
WITH former AS (DELETE FROM former_publications f USING issues WHERE issues.id = @issue_id AND f.github_id = issues.github_id RETURNING f.written)
UPDATE publications SET written = former.written FROM former WHERE publications.issue_id = @issue_id RETURNING publications.written;
