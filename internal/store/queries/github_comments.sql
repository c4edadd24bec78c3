-- name: SaveComments :batchexec
-- A comment on a pull request has no issue here, and is left out.
WITH changed AS (
    INSERT INTO comments (issue_id, github_id, url, author, association, body, posted_at, updated_at)
    SELECT issues.id, @github_id::bigint, @url::text, @author::text, @association::text, @body::text, @posted_at::timestamptz, @updated_at::timestamptz
    FROM issues
    WHERE issues.repository_id = @repository_id::bigint AND issues.number = @number::integer AND issues.github_id IS NOT NULL
        AND NOT EXISTS (SELECT FROM tombstones WHERE kind = 'comment' AND tombstones.github_id = @github_id::bigint)
    ON CONFLICT (github_id) DO UPDATE SET issue_id = excluded.issue_id, url = excluded.url, author = excluded.author,
        association = excluded.association, body = excluded.body, updated_at = excluded.updated_at
    WHERE comments.updated_at < excluded.updated_at OR (comments.updated_at = excluded.updated_at AND @wins_tie::boolean
        AND (comments.issue_id, comments.body) <> (excluded.issue_id, excluded.body))
    RETURNING issue_id
)
UPDATE issues SET unread = true, prompted_by = coalesce(nullif(@written_by::text, ''), prompted_by)
WHERE issues.id IN (SELECT issue_id FROM changed) AND (NOT unread OR @written_by::text <> '');

-- name: CommentIDs :many
SELECT github_id::bigint FROM comments WHERE issue_id = @issue_id AND github_id IS NOT NULL;

-- name: DeleteCommentsByGithubID :execrows
WITH deleted AS (DELETE FROM comments WHERE comments.github_id = ANY (@github_ids::bigint[]) RETURNING issue_id)
UPDATE issues SET unread = true WHERE issues.id IN (SELECT issue_id FROM deleted);

-- name: SetCommentCount :exec
UPDATE issues SET comment_count = @comment_count WHERE id = @id;

-- name: MiscountedIssues :many
SELECT issues.id, issues.number FROM issues LEFT JOIN comments ON comments.issue_id = issues.id
WHERE repository_id = @repository_id::bigint AND issues.github_id IS NOT NULL AND NOT restricted
GROUP BY issues.id HAVING count(comments.id) <> issues.comment_count
ORDER BY issues.updated_at DESC LIMIT @most;
