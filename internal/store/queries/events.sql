-- name: AddEvent :exec
INSERT INTO events (bug_id, kind, actor, version, value, text) VALUES (@bug_id, @kind, @actor, @version, @value, @text);

-- name: EventsOfBug :many
SELECT * FROM events WHERE bug_id = @bug_id ORDER BY id DESC LIMIT 500;
