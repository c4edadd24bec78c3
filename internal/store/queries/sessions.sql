-- name: AddSignInLink :exec
INSERT INTO sign_in_links (token, expires_at) VALUES (@token, @expires_at);

-- name: UseSignInLink :execrows
DELETE FROM sign_in_links WHERE token = @token AND expires_at > now();

-- name: AddSession :exec
INSERT INTO sessions (token, name, github_id, expires_at) VALUES (@token, @name, @github_id, @expires_at);

-- name: GetSession :one
SELECT name, github_id FROM sessions WHERE token = @token AND expires_at > now();

-- name: DeleteSession :exec
DELETE FROM sessions WHERE token = @token OR expires_at < now();

-- name: SetSite :exec
INSERT INTO site (url) VALUES (@url) ON CONFLICT (single) DO UPDATE SET url = excluded.url;

-- name: GetSite :one
SELECT coalesce((SELECT url FROM site), '')::text;
