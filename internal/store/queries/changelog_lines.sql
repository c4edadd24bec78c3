-- name: ChangelogOfSource :many
SELECT * FROM changelog_lines WHERE repository_id = @repository_id AND source = @source;

-- name: DeleteChangelog :exec
DELETE FROM changelog_lines WHERE repository_id = @repository_id AND source = @source;

-- name: AddChangelogLines :copyfrom
INSERT INTO changelog_lines (repository_id, source, number, version, released, url, text) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: ChangelogFiles :many
SELECT DISTINCT source FROM changelog_lines WHERE repository_id = @repository_id AND source NOT LIKE 'release %';

-- name: ChangelogCiting :many
SELECT DISTINCT ON (number, version) * FROM changelog_lines
WHERE repository_id = @repository_id AND number = ANY (@numbers::integer[])
ORDER BY number, version, released DESC, source;
