-- name: SaveView :exec
INSERT INTO saved_views (name, query) VALUES (@name, @query) ON CONFLICT (name) DO UPDATE SET query = excluded.query;

-- name: SavedViews :many
SELECT * FROM saved_views ORDER BY lower(name);

-- name: DeleteView :execrows
DELETE FROM saved_views WHERE name = @name;
