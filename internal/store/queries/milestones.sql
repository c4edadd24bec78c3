-- name: SaveMilestone :execrows
INSERT INTO milestones (github_id, repository_id, url, title, version, closed, updated_at)
SELECT @github_id::bigint, @repository_id::bigint, @url::text, @title::text, @version::text, @closed::boolean, @updated_at::timestamptz
WHERE NOT EXISTS (SELECT FROM tombstones WHERE kind = 'milestone' AND tombstones.github_id = @github_id::bigint)
ON CONFLICT (github_id) DO UPDATE SET url = excluded.url, title = excluded.title, version = excluded.version,
    closed = excluded.closed, updated_at = excluded.updated_at
WHERE milestones.updated_at < excluded.updated_at
    OR (milestones.updated_at = excluded.updated_at AND excluded.closed AND NOT milestones.closed);

-- name: MilestonesOfRepository :many
SELECT * FROM milestones WHERE repository_id = @repository_id;

-- name: DeleteMilestones :exec
DELETE FROM milestones WHERE github_id = ANY (@github_ids::bigint[]);

-- name: GetMilestone :one
-- Where a repository publishes releases, a milestone that was closed without one was given up.
SELECT url, title, version, closed, (
    EXISTS (SELECT FROM github_releases r WHERE r.repository_id = m.repository_id AND r.version = m.version)
    OR EXISTS (SELECT FROM changelog_lines l WHERE l.repository_id = m.repository_id AND l.version = m.version AND l.released)
    OR closed AND NOT EXISTS (SELECT FROM github_releases r WHERE r.repository_id = m.repository_id)
)::boolean AS released
FROM milestones m WHERE m.github_id = @github_id AND m.version <> '';
