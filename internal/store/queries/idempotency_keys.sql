-- name: TakeIdempotencyKey :execrows
-- A key is free again after a day, or soon where its request died with its server.
INSERT INTO idempotency_keys (token_id, key, request) VALUES (@token_id, @key, @request)
ON CONFLICT (token_id, key) DO UPDATE SET request = excluded.request, status = 0, body = '', created_at = now()
WHERE idempotency_keys.created_at < now() - CASE idempotency_keys.status WHEN 0 THEN interval '5 minutes' ELSE interval '1 day' END;

-- name: GetIdempotencyKey :one
SELECT * FROM idempotency_keys WHERE token_id = @token_id AND key = @key;

-- name: SetIdempotentAnswer :exec
UPDATE idempotency_keys SET status = @status, body = coalesce(@body::bytea, '') WHERE token_id = @token_id AND key = @key;

-- name: FreeIdempotencyKey :exec
DELETE FROM idempotency_keys WHERE token_id = @token_id AND key = @key;

-- name: DeleteOldIdempotencyKeys :exec
DELETE FROM idempotency_keys WHERE created_at < now() - interval '1 day';
