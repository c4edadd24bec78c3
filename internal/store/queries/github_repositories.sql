-- name: FindRepositories :many
-- The one with the id comes first.
SELECT * FROM repositories WHERE github_id = @github_id::bigint OR lower(name) = lower(@name)
ORDER BY github_id IS NOT DISTINCT FROM @github_id::bigint DESC;

-- name: SetRepositoryIdentity :one
UPDATE repositories SET name = @name, github_id = @github_id, private = @private, updated_at = @updated_at, provider = @provider
WHERE id = @id
RETURNING *;

-- name: SetRepositoryAside :exec
-- Frees a name that GitHub has given to another repository, and loses nothing.
UPDATE repositories SET name = name || '~' || id WHERE id = @id;

-- name: SetRepositorySettings :exec
UPDATE repositories SET provider = @provider, engine = @engine, version_floor = @version_floor, model_reads_private = @model_reads_private
WHERE id = @id;

-- name: DeleteRepository :exec
DELETE FROM repositories WHERE id = @id;

-- name: ListRepositories :many
SELECT sqlc.embed(repositories),
    (syncs.repository_id IS NOT NULL)::boolean AS synced, syncs.synced_at, syncs.due_at,
    coalesce(syncs.progress, '')::text AS progress, coalesce(syncs.problem, '')::text AS problem,
    counts.issues::bigint AS issues, counts.open::bigint AS open
FROM repositories
LEFT JOIN syncs ON syncs.repository_id = repositories.id
CROSS JOIN LATERAL (
    SELECT count(*) AS issues, count(*) FILTER (WHERE NOT closed) AS open FROM issues
    WHERE issues.repository_id = repositories.id AND issues.audience <= @audience
) counts
WHERE @only_id::bigint IN (0, repositories.id)
ORDER BY lower(repositories.name);

-- name: SetRepositoryPrivacy :exec
-- It stores what GitHub has just said.
UPDATE repositories SET private = @private, checked_at = now(), public_until = now() + interval '1 day' WHERE id = @id;

-- name: MakeRepositoryPrivate :exec
UPDATE repositories SET private = true WHERE id = @id;

-- name: TakeDueChecks :many
UPDATE repositories SET checked_at = now()
WHERE checked_at < now() - interval '15 minutes' OR checked_at IS NULL AND github_id IS NOT NULL
RETURNING id;

-- name: HideUnconfirmedRepositories :exec
UPDATE repositories SET private = true WHERE NOT private AND public_until < now();

-- name: SetMaintainers :exec
-- The issues on which a new or a former maintainer wrote are read again.
WITH changed AS (
    SELECT unnest(maintainers) AS login FROM repositories WHERE id = @id EXCEPT SELECT unnest(@maintainers::text[])
    UNION (SELECT unnest(@maintainers::text[]) EXCEPT SELECT unnest(maintainers) FROM repositories WHERE id = @id)
), marked AS (
    UPDATE issues SET unread = true WHERE repository_id = @id AND NOT unread AND EXISTS (SELECT FROM changed)
        AND (issues.author IN (SELECT login FROM changed)
            OR issues.id IN (SELECT issue_id FROM comments WHERE comments.author IN (SELECT login FROM changed)))
)
UPDATE repositories SET maintainers = @maintainers WHERE repositories.id = @id;
