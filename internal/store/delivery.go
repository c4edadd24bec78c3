package store

import "context"

// One statement is one exchange with Postgres, where a transaction through River's client
// takes five, each of which waits for a busy core. The price is that no worker is
// woken: one finds the job at its next poll, within a second.
const addDeliverySQL = `WITH added AS (
		INSERT INTO deliveries (guid, event, action, subject, payload, quotes, state, result)
		VALUES ($1, $2, $3, $4, $5, coalesce($6::text[], '{}'), $7, $8)
		ON CONFLICT (guid) DO UPDATE SET state = excluded.state, result = excluded.result, payload = excluded.payload
		WHERE deliveries.state = 'failed'
		RETURNING id, state
	), queued AS (
		INSERT INTO river_job (kind, args, max_attempts) SELECT $9, jsonb_build_object('delivery_id', id), $10 FROM added WHERE state = 'queued'
	)
	SELECT EXISTS (SELECT FROM added)`

// AddDelivery stores a delivery and, if its state is queued, its job: both or
// neither. A redelivery is not added, unless the first one failed.
func (q *Queries) AddDelivery(ctx context.Context, d Delivery) (added bool, err error) {
	err = q.db.QueryRow(ctx, addDeliverySQL, d.Guid, d.Event, d.Action, d.Subject, d.Payload, d.Quotes, d.State, d.Result,
		DeliveryArgs{}.Kind(), MaxAttempts).Scan(&added)
	return added, err
}
