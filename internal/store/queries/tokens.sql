-- name: AddToken :one
INSERT INTO tokens (digest, name, scopes, created_by, expires_at) VALUES (@digest, @name, @scopes, @created_by, @expires_at)
RETURNING *;

-- name: FindToken :one
SELECT * FROM tokens WHERE digest = @digest;

-- name: ListTokens :many
SELECT * FROM tokens ORDER BY revoked_at IS NOT NULL OR expires_at < now(), id DESC;

-- name: NoteTokenUse :exec
UPDATE tokens SET used_at = now() WHERE id = @id;

-- name: RevokeToken :execrows
UPDATE tokens SET revoked_at = coalesce(revoked_at, now()) WHERE id = @id;
