-- name: PlaceChanges :exec
-- The caller holds the feed's turn.
WITH marks AS (DELETE FROM change_marks RETURNING issue_id, changed_at)
INSERT INTO changes (issue_id, position, was_public, changed_at)
SELECT marks.issue_id,
    (SELECT coalesce(max(position), 0) FROM changes) + row_number() OVER (ORDER BY max(marks.changed_at), marks.issue_id),
    EXISTS (SELECT FROM issues WHERE issues.id = marks.issue_id AND audience = 0),
    max(marks.changed_at)
FROM marks GROUP BY marks.issue_id
ON CONFLICT (issue_id) DO UPDATE SET position = excluded.position, changed_at = excluded.changed_at,
    was_public = changes.was_public OR excluded.was_public;

-- name: HasChangeMarks :one
SELECT EXISTS (SELECT FROM change_marks);

-- name: ChangesAfter :many
SELECT * FROM changes WHERE position > @after AND (NOT @public_only::boolean OR was_public) ORDER BY position LIMIT @most;

-- name: LastChangePosition :one
SELECT coalesce(max(position), 0)::bigint FROM changes;

-- name: IssuesWithBugs :many
SELECT sqlc.embed(issues), sqlc.embed(bugs) FROM issues JOIN bugs ON bugs.id = bug_id WHERE issues.id = ANY (@ids::bigint[]);
