-- name: ClaimsOfBug :many
SELECT claim FROM claims JOIN issues ON issues.id = issue_id WHERE bug_id = @bug_id::bigint ORDER BY claims.id;

-- name: DeleteClaims :exec
DELETE FROM claims WHERE issue_id = @issue_id AND origin = @origin;

-- name: AddClaim :exec
INSERT INTO claims (issue_id, origin, claim) VALUES (@issue_id, @origin, @claim);
