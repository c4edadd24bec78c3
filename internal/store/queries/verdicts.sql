-- name: SaveVerdict :exec
INSERT INTO verdicts (run_id, verdict) VALUES (@run_id, @verdict);

-- name: RejudgeRun :exec
UPDATE verdicts SET verdict = @verdict
WHERE run_id = (SELECT max(id) FROM runs WHERE bug_id = @bug_id AND key = @key AND evidence <> 'live' AND discarded_by IS NULL);
