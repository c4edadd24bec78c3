-- name: AddScenario :one
INSERT INTO scenarios (bug_id, revision, hash, content, unreduced, minimal, assumptions, author, note, origin, caveats)
VALUES (@bug_id, (SELECT coalesce(max(revision), 0) + 1 FROM scenarios WHERE bug_id = @bug_id),
    @hash, @content, @unreduced, @minimal, @assumptions, @author, @note, @origin, @caveats)
RETURNING revision;

-- name: GetScenario :one
SELECT * FROM scenarios WHERE bug_id = @bug_id AND revision = @revision;

-- name: ScenariosOfBug :many
SELECT revision, hash, author, note, created_at FROM scenarios WHERE bug_id = @bug_id ORDER BY revision DESC;
