-- name: CommentsOfIssue :many
SELECT * FROM comments WHERE issue_id = @issue_id ORDER BY CASE WHEN github_id IS NOT NULL THEN posted_at END, github_id, id;

-- name: DeleteCommentsOfIssue :exec
DELETE FROM comments WHERE issue_id = @issue_id;

-- name: AddComments :copyfrom
INSERT INTO comments (issue_id, url, author, association, body, posted_at) VALUES ($1, $2, $3, $4, $5, $6);
