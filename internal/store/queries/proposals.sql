-- name: AddProposal :one
INSERT INTO proposals (bug_id, author, note, content) VALUES (@bug_id, @author, @note, @content) RETURNING *;

-- name: GetProposal :one
SELECT * FROM proposals WHERE id = @id;

-- name: ProposalsOfBug :many
SELECT id, author, note, state, reason, measured, created_at FROM proposals
WHERE bug_id = @bug_id AND (@before::bigint = 0 OR id < @before::bigint) ORDER BY id DESC LIMIT @most;

-- name: CountPendingProposals :one
SELECT count(*) FROM proposals WHERE author = @author AND state = 'pending';

-- name: SetProposalRuns :exec
UPDATE proposals SET content = @content, measured = @measured WHERE id = @id;

-- name: SetProposalState :exec
UPDATE proposals SET state = @state, reason = @reason WHERE id = @id;

-- name: IsProposedRevision :one
-- False for one that a maintainer adopted, which is then theirs.
SELECT EXISTS (
    SELECT FROM scenarios JOIN proposals USING (bug_id, author, content) WHERE scenarios.bug_id = @bug_id AND revision = @revision
);

-- name: HeldProposals :many
SELECT * FROM proposals WHERE bug_id = @bug_id AND state = 'held' ORDER BY id DESC LIMIT 3;
