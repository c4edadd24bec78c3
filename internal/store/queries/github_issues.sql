-- name: SaveIssues :batchexec
-- It also takes over the saved copy of an issue, whose comments then give way to GitHub's.
WITH adopted AS (
    DELETE FROM comments USING issues
    WHERE issues.id = comments.issue_id AND issues.repository_id = @repository_id::bigint AND issues.number = @number::integer
        AND issues.github_id IS NULL
)
INSERT INTO issues (repository_id, number, github_id, url, title, body, author, association, closed, not_planned, labels, issue_type,
    milestone_id, reactions, comment_count, opened_at, updated_at, seen_at, unread, prompted_by)
SELECT @repository_id::bigint, @number::integer, @github_id::bigint, @url::text, @title::text, @body::text, @author::text,
    @association::text, @closed::boolean, @not_planned::boolean, @labels::text[], @issue_type::text, sqlc.narg(milestone_id)::bigint,
    coalesce(sqlc.narg(reactions)::integer, 0), @comment_count::integer, @opened_at::timestamptz, @updated_at::timestamptz,
    now(), true, @opened_by::text
WHERE NOT EXISTS (SELECT FROM tombstones WHERE kind = 'issue' AND tombstones.github_id = @github_id::bigint)
    AND NOT EXISTS (SELECT FROM issues moved WHERE moved.github_id = @github_id::bigint
        AND (moved.repository_id, moved.number) <> (@repository_id::bigint, @number::integer))
ON CONFLICT (repository_id, number, coalesce(file_key, '')) DO UPDATE SET
    github_id = excluded.github_id, url = excluded.url, title = excluded.title, body = excluded.body, plain = false, restricted = false,
    author = excluded.author, association = excluded.association, closed = excluded.closed, not_planned = excluded.not_planned,
    labels = excluded.labels, issue_type = excluded.issue_type, milestone_id = excluded.milestone_id, reactions = coalesce(sqlc.narg(reactions)::integer, issues.reactions),
    comment_count = excluded.comment_count, opened_at = excluded.opened_at, updated_at = excluded.updated_at, seen_at = now(),
    unread = issues.unread OR issues.issue_type <> excluded.issue_type OR
        (issues.title, issues.body, issues.closed, issues.not_planned, issues.labels, issues.milestone_id, issues.reactions, issues.github_id)
        IS DISTINCT FROM (excluded.title, excluded.body, excluded.closed, excluded.not_planned, excluded.labels, excluded.milestone_id,
            coalesce(sqlc.narg(reactions)::integer, issues.reactions), excluded.github_id),
    prompted_by = CASE WHEN @edited_by::text <> '' AND (issues.title, issues.body) <> (excluded.title, excluded.body)
        THEN @edited_by::text ELSE issues.prompted_by END
WHERE issues.updated_at IS NULL OR issues.updated_at <= excluded.updated_at;

-- name: GetIssueByGithubID :one
SELECT * FROM issues WHERE github_id = @github_id::bigint;

-- name: PromptNewIssue :exec
-- An issue that another delivery brought first has been read and held: its facts are new after all.
WITH held AS (
    UPDATE issues SET unread = true, prompted_by = @author
    WHERE issues.id = @id AND NOT EXISTS (SELECT FROM bugs WHERE bugs.id = issues.bug_id AND ticket > 0)
    RETURNING issues.id
)
UPDATE readings SET digest = '' WHERE issue_id IN (SELECT held.id FROM held);

-- name: MoveIssue :exec
-- Its comments get new ids, so the count that cannot be right has them fetched again.
UPDATE issues SET repository_id = @repository_id, number = @number, github_id = @github_id, url = @url, milestone_id = NULL,
    comment_count = -1, seen_at = now(), unread = true, restricted = false
WHERE id = @id;

-- name: DeleteIssueByGithubID :execrows
DELETE FROM issues WHERE github_id = @github_id::bigint;

-- name: RenameLabel :many
-- An empty new name removes it. An issue that changed after the delivery came knows better.
UPDATE issues SET labels = array_remove(array_replace(labels, @old_name::text, @new_name::text), ''), unread = true
WHERE repository_id = @repository_id::bigint AND @old_name::text = ANY (labels) AND least(seen_at, updated_at) <= @received_at::timestamptz
RETURNING id;

-- name: MarkRepositoryUnread :many
UPDATE issues SET unread = true WHERE repository_id = @repository_id::bigint RETURNING id;

-- name: MarkFixesUnread :many
-- Those whose claims these numbers of issues and pull requests, or these milestones, bear on.
WITH pulls AS (
    SELECT pull_requests.number, closes || linked AS closes FROM pull_requests
    WHERE pull_requests.repository_id = @repository_id::bigint
        AND (pull_requests.number = ANY (@numbers::integer[]) OR pull_requests.milestone_id = ANY (@milestones::bigint[]))
), numbers AS (
    SELECT unnest(@numbers::integer[]) AS number UNION SELECT pulls.number FROM pulls UNION SELECT unnest(closes) FROM pulls
)
UPDATE issues SET unread = true
WHERE issues.repository_id = @repository_id::bigint AND (
    issues.number IN (SELECT numbers.number FROM numbers)
    OR issues.milestone_id = ANY (@milestones::bigint[])
    OR issues.id IN (SELECT issue_id FROM claims WHERE (claim ->> 'pull_request')::integer IN (SELECT numbers.number FROM numbers)))
RETURNING issues.id;

-- name: UnreadIssues :many
SELECT id FROM issues WHERE repository_id = @repository_id::bigint AND unread ORDER BY prompted_by = '', closed, number DESC;

-- name: SetIssueUnread :exec
UPDATE issues SET unread = @unread, prompted_by = @prompted_by WHERE id = @id;

-- name: UnseenIssues :many
SELECT id, number, github_id::bigint AS github_id FROM issues
WHERE repository_id = @repository_id::bigint AND github_id IS NOT NULL AND seen_at < @since::timestamptz;

-- name: DeleteUntouchedIssue :execrows
-- It deletes an issue only if nobody at the desk has worked on it.
DELETE FROM issues WHERE issues.id = @id
    AND NOT EXISTS (SELECT FROM events WHERE events.bug_id = issues.bug_id AND actor <> '')
    AND NOT EXISTS (SELECT FROM notes WHERE notes.bug_id = issues.bug_id);

-- name: PublicIssuesNamed :many
-- Each name is like owner/repository#12.
SELECT named.name::text AS name, issues.id, bugs.id AS bug_id, bugs.queue
FROM unnest(@names::text[]) AS named(name)
JOIN repositories r ON lower(r.name) = lower(split_part(named.name, '#', 1))
JOIN issues ON issues.repository_id = r.id AND issues.audience = 0 AND issues.number = substring(named.name FROM '#(\d{1,9})$')::integer
JOIN bugs ON bugs.id = issues.bug_id
ORDER BY issues.id;
