-- name: Bury :exec
-- The stored deliveries that quote what was deleted lose their text too.
WITH buried AS (
    INSERT INTO tombstones (kind, github_id) SELECT @kind::text, unnest(@github_ids::bigint[]) ON CONFLICT DO NOTHING
)
UPDATE deliveries SET payload = NULL
WHERE state <> 'queued' AND quotes && ARRAY(SELECT @kind::text || ' ' || unnest(@github_ids::bigint[]));

-- name: IsBuried :one
SELECT EXISTS (SELECT FROM tombstones WHERE kind = @kind AND github_id = @github_id);
