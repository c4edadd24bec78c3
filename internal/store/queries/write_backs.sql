-- name: GetWriteBack :one
SELECT * FROM write_backs WHERE repository_id = @repository_id;

-- name: SaveWriteBack :exec
INSERT INTO write_backs (repository_id, site, labels, on_since, changed_by)
VALUES (@repository_id, @site, @labels, CASE WHEN @is_on::boolean THEN now() END, @changed_by)
ON CONFLICT (repository_id) DO UPDATE SET site = excluded.site, labels = excluded.labels, changed_by = excluded.changed_by,
    on_since = CASE WHEN @is_on::boolean THEN coalesce(write_backs.on_since, now()) END;

-- name: DeleteWriteBack :exec
DELETE FROM write_backs WHERE repository_id = @repository_id;

-- name: IssuesWithResults :many
SELECT issues.id FROM issues JOIN bugs ON bugs.id = bug_id
WHERE repository_id = @repository_id::bigint AND github_id IS NOT NULL AND NOT closed
    AND (outcome IN ('reproduced', 'not_reproduced', 'needs_info') AND ruling = '' OR ruling = 'duplicate')
ORDER BY number DESC LIMIT @most;
