-- name: AddDecision :one
INSERT INTO decisions (actor, text) VALUES (@actor, @text) RETURNING id;

-- name: AddDecided :exec
INSERT INTO decided (decision_id, bug_id, before, after) VALUES (@decision_id, @bug_id, @before, @after);

-- name: GetDecision :one
SELECT * FROM decisions WHERE id = @id;

-- name: DecidedBy :many
SELECT decided.*, issues.id AS issue_id FROM decided JOIN issues ON issues.bug_id = decided.bug_id
WHERE decision_id = @decision_id ORDER BY decided.bug_id;

-- name: MarkUndone :execrows
UPDATE decisions SET undone_by = @undone_by WHERE id = @id AND undone_by = '';

-- name: RecentDecisions :many
-- The limit counts only decisions with an issue that the reader may see, so a short page is the last.
WITH visible AS NOT MATERIALIZED (
    SELECT decided.decision_id, issues.id AS issue_id, issues.number, issues.title
    FROM decided JOIN issues USING (bug_id) WHERE issues.audience <= @audience
)
SELECT sqlc.embed(decisions), visible.issue_id, visible.number, visible.title
FROM decisions JOIN visible ON visible.decision_id = decisions.id
WHERE decisions.id IN (
    SELECT d.id FROM decisions d WHERE d.id < @before AND EXISTS (SELECT FROM visible v WHERE v.decision_id = d.id)
    ORDER BY d.id DESC LIMIT @most)
ORDER BY decisions.id DESC, visible.issue_id;
