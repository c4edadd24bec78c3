-- name: SaveGithubRelease :execrows
INSERT INTO github_releases (github_id, repository_id, version) VALUES (@github_id, @repository_id, @version)
ON CONFLICT (github_id) DO UPDATE SET version = excluded.version WHERE github_releases.version <> excluded.version;

-- name: DeleteGithubRelease :many
DELETE FROM github_releases WHERE github_id = @github_id RETURNING version;

-- name: GithubReleaseIDs :many
SELECT github_id FROM github_releases WHERE repository_id = @repository_id;
