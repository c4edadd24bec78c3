-- name: CountTurns :one
-- The author's other issues that hold a place in the queue, or wait for one.
SELECT count(*) FROM turns JOIN issues ON issues.id = issue_id JOIN bugs ON bugs.id = bug_id
WHERE turns.author = @author AND issue_id <> @issue_id AND (waiting OR work IN ('queued', 'running'));

-- name: SaveTurn :exec
INSERT INTO turns (issue_id, author, waiting) VALUES (@issue_id, @author, @waiting)
ON CONFLICT (issue_id) DO UPDATE SET author = excluded.author, waiting = excluded.waiting;

-- name: EndTurns :exec
DELETE FROM turns USING issues, bugs
WHERE issues.id = issue_id AND bugs.id = bug_id AND CASE WHEN waiting
    THEN closed OR ruling <> '' OR outcome = 'not_a_bug_report' ELSE work NOT IN ('queued', 'running') END;

-- name: BeginTurns :many
WITH line AS (SELECT issue_id, row_number() OVER (PARTITION BY turns.author ORDER BY waiting, issue_id) AS place FROM turns)
UPDATE turns SET waiting = false FROM line, issues
WHERE line.issue_id = turns.issue_id AND issues.id = turns.issue_id AND waiting AND place <= @places::bigint
RETURNING bug_id::bigint;
