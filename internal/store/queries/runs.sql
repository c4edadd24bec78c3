-- name: AddRun :one
INSERT INTO runs (bug_id, scenario, version, attempt, key, evidence, record, base_id, recorded_by)
VALUES (@bug_id, @scenario, @version, @attempt, @key, @evidence, @record, @base_id, @recorded_by)
RETURNING id;

-- name: FindRun :one
SELECT id FROM runs
WHERE bug_id = @bug_id AND key = @key AND evidence <> 'live' AND discarded_by IS NULL
ORDER BY id DESC LIMIT 1;

-- name: GetRunRecord :one
SELECT record, run_bases.content AS base FROM runs LEFT JOIN run_bases ON run_bases.id = base_id
WHERE runs.bug_id = @bug_id AND runs.id = @id;

-- name: RunsOfScenario :many
SELECT id, version, attempt, evidence, recorded_by, created_at, verdict
FROM runs JOIN verdicts ON run_id = id
WHERE bug_id = @bug_id AND scenario = @scenario AND discarded_by IS NULL
ORDER BY id;

-- name: LiveVerdicts :many
SELECT version, verdict
FROM bugs
JOIN scenarios ON scenarios.bug_id = bugs.id AND scenarios.revision = bugs.revision
JOIN runs ON runs.bug_id = bugs.id AND runs.scenario = scenarios.hash
JOIN verdicts ON run_id = runs.id
WHERE bugs.id = @bug_id AND evidence = 'live' AND discarded_by IS NULL
ORDER BY runs.id;

-- name: DiscardRuns :execrows
-- An empty version stands for all.
UPDATE runs SET discarded_by = @discarded_by::text
WHERE bug_id = @bug_id AND discarded_by IS NULL
    AND (version = @version OR @version = '') AND (evidence = 'live') = @live::boolean;

-- name: LockIdleBugs :many
-- A job may be about to count on any run of its bug, so a busy bug is passed over.
SELECT id FROM bugs WHERE id > @after AND work NOT IN ('queued', 'running')
ORDER BY id LIMIT 500 FOR NO KEY UPDATE SKIP LOCKED;

-- name: DropOldRuns :execrows
-- What stays is each newest run of the current scenario or of an open proposal, and every live record that was not discarded.
DELETE FROM runs r
WHERE r.bug_id = ANY (@bug_ids::bigint[]) AND r.created_at < @before AND (r.discarded_by IS NOT NULL OR r.evidence <> 'live' AND (
    NOT EXISTS (SELECT FROM bugs JOIN scenarios s ON s.bug_id = bugs.id AND s.revision = bugs.revision WHERE bugs.id = r.bug_id AND s.hash = r.scenario)
    AND NOT EXISTS (SELECT FROM proposals p WHERE p.bug_id = r.bug_id AND p.state IN ('pending', 'held') AND encode(sha256(p.content), 'hex') = r.scenario)
    OR EXISTS (SELECT FROM runs newer WHERE newer.bug_id = r.bug_id AND newer.key = r.key AND newer.id > r.id
        AND newer.evidence <> 'live' AND newer.discarded_by IS NULL)));
