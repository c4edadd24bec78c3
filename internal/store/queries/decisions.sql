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
SELECT decisions.*, issues.id AS issue_id, issues.number, issues.title
FROM (SELECT * FROM decisions d WHERE d.id < @before AND EXISTS (SELECT 1 FROM decided x JOIN issues i USING (bug_id) WHERE x.decision_id = d.id)
    ORDER BY d.id DESC LIMIT @page_size) decisions
JOIN decided ON decision_id = decisions.id
JOIN issues ON issues.bug_id = decided.bug_id
WHERE @private::boolean OR NOT EXISTS (SELECT 1 FROM repositories r WHERE r.id = repository_id AND r.private)
ORDER BY decisions.id DESC, issues.id;
