-- name: GetIssue :one
SELECT * FROM issues WHERE id = @id;

-- name: LockIssue :one
SELECT * FROM issues WHERE id = @id FOR NO KEY UPDATE;

-- name: FindIssue :one
SELECT * FROM issues WHERE (repository_id = @repository_id AND number = @number) OR file_key = @file_key;

-- name: FindIssueByName :one
SELECT issues.id FROM issues JOIN repositories ON repositories.id = repository_id
WHERE lower(repositories.name) = lower(@repository) AND number = @number;

-- name: CreateIssue :one
INSERT INTO issues (repository_id, number, file_key, sample, title, body)
VALUES (@repository_id, @number, @file_key, @sample, '', '')
RETURNING *;

-- name: SetIssueText :exec
UPDATE issues SET url = @url, title = @title, body = @body, plain = @plain, author = @author,
    association = @association, closed = @closed, labels = coalesce(@labels::text[], '{}'), opened_at = @opened_at
WHERE id = @id;

-- name: SetIssueBug :exec
UPDATE issues SET bug_id = @bug_id WHERE id = @id;

-- name: FirstIssueOfBug :one
-- It is the one whose thread is reproduced.
SELECT * FROM issues WHERE bug_id = @bug_id::bigint ORDER BY id LIMIT 1;

-- name: InterestInBug :one
SELECT coalesce(bool_or(NOT closed), false)::boolean AS open, coalesce(sum(reactions), 0)::integer AS reactions
FROM issues WHERE bug_id = @bug_id::bigint;

-- name: DuplicatesOfIssue :many
-- It returns those that the audience may see, and those in the issue's own repository.
SELECT issues.id, number, title FROM issues JOIN bugs ON bugs.id = bug_id
WHERE duplicate_of = @issue_id::bigint AND (audience <= @audience OR NOT restricted AND repository_id = @repository_id::bigint) ORDER BY issues.id;

-- name: RestrictIssue :exec
UPDATE issues SET restricted = @restricted WHERE id = @id;

-- name: AllIsPublic :one
SELECT (NOT EXISTS (SELECT FROM repositories WHERE private)
    AND coalesce((SELECT sum(issues) FROM tallies WHERE audience > 0), 0) = 0)::boolean;
