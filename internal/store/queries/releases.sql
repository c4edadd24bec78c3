-- name: ReleasesOfProvider :many
SELECT * FROM releases WHERE provider = @provider;

-- name: NoteReleases :many
-- Returns the versions that are new, or whose build is.
INSERT INTO releases (provider, version, has_build)
SELECT DISTINCT @provider::text, unnest(@versions::text[]), @has_build::boolean
ON CONFLICT (provider, version) DO UPDATE SET has_build = true WHERE excluded.has_build AND NOT releases.has_build
RETURNING version;

-- name: BuiltVersions :many
SELECT version FROM releases WHERE provider = @provider AND has_build;

-- name: SetReleaseDate :exec
UPDATE releases SET published_at = @published_at WHERE provider = @provider AND version = @version;

-- name: SetWithdrawn :exec
UPDATE releases SET withdrawn = NOT withdrawn WHERE provider = @provider AND withdrawn <> (version = ANY (coalesce(@versions::text[], '{}')));
