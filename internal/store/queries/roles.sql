-- name: RolesOf :many
-- A role that is empty has to be asked for.
SELECT id, name, private, (repositories.github_id IS NOT NULL)::boolean AS on_github, coalesce(role, '')::text AS role FROM repositories
LEFT JOIN roles ON roles.repository_id = repositories.id AND roles.github_id = @github_id AND expires_at > now();

-- name: SaveRole :exec
INSERT INTO roles (github_id, repository_id, role, expires_at)
SELECT @github_id::bigint, id, @role::text, @expires_at::timestamptz FROM repositories WHERE id = @repository_id
ON CONFLICT (github_id, repository_id) DO UPDATE SET role = excluded.role, expires_at = excluded.expires_at;
