-- name: AddCommand :many
-- Returns the comment's issue, unless the comment is not stored or its command has been queued.
WITH added AS (
    INSERT INTO commands (comment_id) SELECT github_id FROM comments WHERE github_id = @comment_id::bigint
    ON CONFLICT DO NOTHING RETURNING comment_id
)
SELECT issue_id FROM comments JOIN added ON added.comment_id = comments.github_id;
