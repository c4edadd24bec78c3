-- name: AddRun :one
INSERT INTO runs (bug_id, scenario, version, attempt, key, evidence, record, recorded_by)
VALUES (@bug_id, @scenario, @version, @attempt, @key, @evidence, @record, @recorded_by)
RETURNING id;

-- name: FindRun :one
SELECT id, record FROM runs
WHERE bug_id = @bug_id AND key = @key AND evidence <> 'live' AND discarded_by IS NULL
ORDER BY id DESC LIMIT 1;

-- name: GetRunRecord :one
SELECT record FROM runs WHERE bug_id = @bug_id AND id = @id;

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
