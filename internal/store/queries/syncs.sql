-- name: EnsureSync :one
INSERT INTO syncs (repository_id) VALUES (@repository_id)
ON CONFLICT (repository_id) DO UPDATE SET repository_id = excluded.repository_id
RETURNING *;

-- name: BeginFullSync :one
UPDATE syncs SET full_began_at = now(), place = '{}' WHERE repository_id = @repository_id RETURNING *;

-- name: SaveSyncPlace :execrows
UPDATE syncs SET place = @place, progress = @progress, problem = '' WHERE repository_id = @repository_id;

-- name: FinishSync :exec
UPDATE syncs SET progress = '', problem = '', synced_at = now(), full_began_at = NULL,
    full_synced_at = CASE WHEN full_began_at IS NULL THEN full_synced_at ELSE now() END
WHERE repository_id = @repository_id;

-- name: SetSyncDue :execrows
UPDATE syncs SET due_at = @due_at, problem = @problem, progress = '' WHERE repository_id = @repository_id;

-- name: TakeDueSyncs :many
-- Each is due again soon, in case its worker is killed.
UPDATE syncs SET due_at = now() + interval '2 minutes' WHERE due_at <= now() RETURNING repository_id;

-- name: MakeSyncDue :exec
UPDATE syncs SET due_at = now() WHERE repository_id = @repository_id;
