-- name: AddRunBase :one
INSERT INTO run_bases (bug_id, scenario, content) VALUES (@bug_id, @scenario, @content) RETURNING id;

-- name: RunBases :many
SELECT id, content FROM run_bases WHERE bug_id = @bug_id AND scenario = @scenario ORDER BY id DESC LIMIT 3;

-- name: DropUnusedRunBases :exec
DELETE FROM run_bases b WHERE bug_id = ANY (@bug_ids::bigint[]) AND NOT EXISTS (SELECT FROM runs WHERE base_id = b.id);
