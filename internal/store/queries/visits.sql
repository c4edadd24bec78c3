-- name: NoteVisit :one
-- A pause of half an hour ends a visit.
INSERT INTO visits (name) VALUES (@name)
ON CONFLICT (name) DO UPDATE SET last_at = now(),
    previous_at = CASE WHEN visits.last_at < now() - interval '30 minutes' THEN visits.last_at ELSE visits.previous_at END
RETURNING previous_at;
