-- name: EnsureRepository :one
INSERT INTO repositories (name) VALUES (@name)
ON CONFLICT (lower(name)) DO UPDATE SET name = repositories.name
RETURNING *;

-- name: GetRepository :one
SELECT * FROM repositories WHERE id = @id;
