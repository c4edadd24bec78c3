-- name: SaveGithubRelease :execrows
INSERT INTO github_releases (github_id, repository_id, version, tag) VALUES (@github_id, @repository_id, @version, @tag)
ON CONFLICT (github_id) DO UPDATE SET version = excluded.version, tag = excluded.tag, wraps = NULL WHERE github_releases.version <> excluded.version;

-- name: DeleteGithubRelease :many
DELETE FROM github_releases WHERE github_id = @github_id RETURNING version;

-- name: GithubReleaseIDs :many
SELECT github_id FROM github_releases WHERE repository_id = @repository_id;

-- name: ReleasesNotUnwrapped :many
-- notes is what the release's notes say of an upgrade.
SELECT github_id, version, tag, ARRAY(
    SELECT text FROM changelog_lines l WHERE l.repository_id = r.repository_id AND l.version = r.version AND text ILIKE '%terraform-provider-%'
)::text[] AS notes
FROM github_releases r WHERE r.repository_id = @repository_id AND wraps IS NULL;

-- name: SetWrapped :exec
UPDATE github_releases SET wraps = @wraps::text WHERE github_id = @github_id;

-- name: WrappedVersions :many
SELECT version, wraps::text FROM github_releases WHERE repository_id = @repository_id AND wraps <> '';
