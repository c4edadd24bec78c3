-- name: UnappliedDeliveries :many
SELECT * FROM deliveries WHERE id = ANY (@ids::bigint[]) AND payload IS NOT NULL AND state <> 'applied' ORDER BY id;

-- name: SetDeliveryResult :exec
UPDATE deliveries SET state = @state, result = @result, payload = CASE WHEN EXISTS (
    SELECT FROM unnest(quotes) quote JOIN tombstones
        ON kind = split_part(quote, ' ', 1) AND github_id = split_part(quote, ' ', 2)::bigint
) THEN NULL ELSE payload END
WHERE id = @id;

-- name: RequeueDelivery :execrows
UPDATE deliveries SET state = 'queued', result = '' WHERE id = @id AND payload IS NOT NULL;

-- name: NoteOvertaken :execrows
-- It changes a delivery only if a later one of the same kind, about the same thing, has been applied.
UPDATE deliveries d SET result = @result
WHERE d.id = @id AND d.payload IS NOT NULL AND (d.state = 'applied' OR d.event IN ('release', 'label')) AND EXISTS (
    SELECT FROM deliveries later WHERE later.id > d.id AND (later.event, later.subject) = (d.event, d.subject) AND later.state = 'applied');

-- name: RecentDeliveries :many
SELECT id, guid, event, action, subject, state, result, received_at, (payload IS NOT NULL)::boolean AS replayable
FROM deliveries WHERE id < @before AND @state::text IN ('', state) ORDER BY id DESC LIMIT @most;

-- name: DeleteOldDeliveries :exec
DELETE FROM deliveries WHERE received_at < @before AND state <> 'queued';

-- name: DeleteDeliveriesQuoting :exec
DELETE FROM deliveries WHERE quotes @> ARRAY[@quote::text];
