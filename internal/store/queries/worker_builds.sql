-- name: SetWorkerBuilds :exec
INSERT INTO worker_builds (worker, builds, seen_at) VALUES (@worker, coalesce(@builds::text[], '{}'), now())
ON CONFLICT (worker) DO UPDATE SET builds = excluded.builds, seen_at = excluded.seen_at;

-- name: ForgetWorkerBuilds :exec
-- Those of workers that were killed go too.
DELETE FROM worker_builds WHERE worker = @worker OR seen_at < now() - interval '1 hour';

-- name: AnotherWorkerHas :one
SELECT EXISTS (SELECT FROM worker_builds WHERE worker <> @worker AND builds @> @builds::text[] AND seen_at > now() - interval '1 minute');
