-- name: BacklogBugs :many
-- The open bugs that nothing has run and nothing is about to.
SELECT issues.id AS issue_id, bugs.provider, bugs.reported_version FROM issues JOIN bugs ON bugs.id = bug_id
WHERE issues.repository_id = @repository_id::bigint AND NOT closed AND outcome = '' AND work = 'idle' AND ruling = '' AND bugs.provider <> ''
    AND NOT EXISTS (SELECT FROM turns WHERE turns.issue_id = issues.id AND waiting)
    AND NOT EXISTS (SELECT FROM backlog_items WHERE backlog_items.issue_id = issues.id AND backlog_items.ticket IS NULL)
ORDER BY bugs.rank DESC, issues.id;

-- name: DeleteBacklog :exec
DELETE FROM backlogs WHERE repository_id = @repository_id;

-- name: AddBacklog :exec
INSERT INTO backlogs (repository_id, accepted_by) VALUES (@repository_id, @accepted_by);

-- name: AddBacklogItems :exec
INSERT INTO backlog_items (issue_id, repository_id, position)
SELECT ids[position], @repository_id::bigint, position FROM (SELECT @issue_ids::bigint[] AS ids) given, generate_subscripts(ids, 1) position
ON CONFLICT (issue_id) DO UPDATE SET repository_id = excluded.repository_id, position = excluded.position, ticket = NULL;

-- name: NextBacklogItem :one
SELECT issue_id FROM backlog_items JOIN backlogs USING (repository_id)
WHERE backlogs.repository_id = @repository_id AND NOT paused AND ticket IS NULL ORDER BY position LIMIT 1;

-- name: SetBacklogTicket :exec
UPDATE backlog_items SET ticket = @ticket::integer WHERE issue_id = @issue_id;

-- name: SetBacklogPaused :execrows
UPDATE backlogs SET paused = @paused WHERE repository_id = @repository_id;

-- name: TakeBackBacklog :many
-- Those that still wait for the backlog's job, and for no later request.
UPDATE backlog_items SET ticket = NULL FROM issues, bugs
WHERE backlog_items.repository_id = @repository_id AND issues.id = issue_id AND bugs.id = bug_id
    AND bugs.ticket = backlog_items.ticket AND work = 'queued'
RETURNING bugs.id;

-- name: BacklogProgress :one
SELECT accepted_by, accepted_at, paused, count(issue_id) AS bugs,
    count(*) FILTER (WHERE backlog_items.ticket IS NOT NULL AND work NOT IN ('queued', 'running')) AS done,
    count(*) FILTER (WHERE outcome = 'reproduced') AS reproduced,
    count(*) FILTER (WHERE work = 'failed') AS failed
FROM backlogs LEFT JOIN backlog_items USING (repository_id)
LEFT JOIN issues ON issues.id = issue_id LEFT JOIN bugs ON bugs.id = bug_id
WHERE backlogs.repository_id = @repository_id
GROUP BY backlogs.repository_id;
