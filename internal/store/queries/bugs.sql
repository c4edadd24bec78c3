-- name: CreateBug :one
INSERT INTO bugs DEFAULT VALUES RETURNING *;

-- name: GetBug :one
SELECT * FROM bugs WHERE id = @id;

-- name: LockBug :one
SELECT * FROM bugs WHERE id = @id FOR NO KEY UPDATE;

-- name: SetBugFacts :exec
UPDATE bugs SET provider = @provider, symptom = @symptom, resources = coalesce(@resources::text[], '{}'),
    reported_version = @reported_version, reported_symptom = @reported_symptom, assertion = @assertion, pinned = coalesce(@pinned::text[], '{}'), redraft = true
WHERE id = @id;

-- name: SetBugAssertion :exec
UPDATE bugs SET assertion = @assertion WHERE id = @id;

-- name: NextTicket :one
UPDATE bugs SET ticket = ticket + 1, work = 'queued', stage = '', progress = '', arriving = '[]',
    redraft = redraft OR @redraft::boolean, bisect = bisect OR @bisect::boolean,
    wanted = ARRAY(SELECT DISTINCT unnest(wanted || @wanted::text[]))
WHERE id = @id
RETURNING ticket;

-- name: CancelWork :exec
UPDATE bugs SET ticket = ticket + 1, work = 'idle', stage = '', progress = '' WHERE id = @id;

-- name: SetWork :execrows
UPDATE bugs SET work = @work, stage = @stage, progress = @progress, arriving = @arriving WHERE id = @id AND ticket = @ticket;

-- name: SetBugResult :exec
UPDATE bugs SET symptom = @symptom, revision = @revision, measured = @measured, search = @search WHERE id = @id;

-- name: FinishWork :exec
UPDATE bugs SET work = 'idle', stage = '', progress = '', arriving = '[]', redraft = false, bisect = false,
    wanted = coalesce(@wanted::text[], '{}')
WHERE id = @id;

-- name: SetBugDerived :one
UPDATE bugs SET strip = @strip, sketch = @sketch, affected = coalesce(@affected::text[], '{}'), fix_status = @fix_status, fixed_in = @fixed_in,
    outcome = @outcome, reason = @reason, fixed_exactly = @fixed_exactly,
    claimed_in = @claimed_in, queue = @queue, rank = @rank, rank_reasons = coalesce(@rank_reasons::text[], '{}'),
    -- A re-run passes through 'new', which is no news.
    accepted = accepted AND (@queue IN (queue, 'new', 'ruled') OR queue IN ('new', 'ruled')),
    snoozed_until = CASE WHEN @queue IN (queue, 'new', 'ruled') OR queue IN ('new', 'ruled') THEN snoozed_until END,
    changed_at = CASE WHEN fix_status = @fix_status AND outcome = @outcome THEN changed_at ELSE now() END
WHERE id = @id
RETURNING *;

-- name: BugsToTrack :many
-- Those of which a release can tell something new.
SELECT id FROM bugs
WHERE provider = @provider AND pinned = '{}' AND (revision > 0 OR fix_status <> 'unknown')
ORDER BY id;

-- name: ProvidersToTrack :many
SELECT DISTINCT bugs.provider, coalesce(repositories.engine, 'tofu')::text AS engine
FROM bugs JOIN issues ON bug_id = bugs.id LEFT JOIN repositories ON repositories.id = repository_id
WHERE bugs.provider <> '' AND @provider::text IN ('', bugs.provider) AND pinned = '{}' AND revision > 0 AND ruling = ''
UNION SELECT provider, engine FROM repositories -- for their release checks
WHERE github_id IS NOT NULL AND provider <> '' AND @provider::text IN ('', provider) AND name ILIKE '%/terraform-provider-%';

-- name: SetBugProvider :exec
UPDATE bugs SET provider = @provider WHERE id = @id;

-- name: SetMarks :exec
UPDATE bugs SET accepted = @accepted, assignee = @assignee, snoozed_until = @snoozed_until, duplicate_of = @duplicate_of,
    ruled_by = CASE WHEN ruling = @ruling AND ruling_note = @ruling_note THEN ruled_by ELSE @actor::text END,
    ruling = @ruling, ruling_note = @ruling_note
WHERE id = @id;

-- name: SetCorrections :exec
UPDATE bugs SET corrections = @corrections WHERE id = @id;

-- name: SimulatedBugs :many
-- The idle ones whose scenario has run under simulation.
SELECT bugs.id, bugs.measured, s.hash FROM bugs JOIN scenarios s ON s.bug_id = bugs.id AND s.revision = bugs.revision
WHERE bugs.work = 'idle' AND bugs.ruling = '' AND EXISTS (
    SELECT FROM runs WHERE runs.bug_id = bugs.id AND runs.scenario = s.hash AND evidence = 'simulated' AND discarded_by IS NULL)
ORDER BY bugs.rank DESC, bugs.id;

-- name: TakeOutdatedBug :one
UPDATE bugs SET outdated = false WHERE id = (SELECT id FROM bugs WHERE outdated ORDER BY id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
RETURNING *;
