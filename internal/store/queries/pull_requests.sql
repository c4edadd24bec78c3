-- name: SavePullRequests :batchmany
-- Returns the number of each pull request that changed. Within one second, a merge is the last word.
INSERT INTO pull_requests (repository_id, number, url, title, author, association, state, closes, reverts, milestone_id, opened_at, updated_at)
VALUES (@repository_id, @number, @url, @title, @author, @association, @state, @closes, @reverts, @milestone_id, @opened_at, @updated_at)
ON CONFLICT (repository_id, number) DO UPDATE SET url = excluded.url, title = excluded.title, state = excluded.state,
    closes = excluded.closes, reverts = excluded.reverts, milestone_id = excluded.milestone_id, updated_at = excluded.updated_at
WHERE pull_requests.updated_at < excluded.updated_at OR (pull_requests.updated_at = excluded.updated_at
    AND (pull_requests.state <> 'merged' OR excluded.state = 'merged')
    AND (pull_requests.state, pull_requests.closes, pull_requests.reverts, pull_requests.milestone_id)
        IS DISTINCT FROM (excluded.state, excluded.closes, excluded.reverts, excluded.milestone_id))
RETURNING number;

-- name: PullRequestsFor :many
-- Those that say they close an issue, and those that its thread names.
SELECT * FROM pull_requests
WHERE repository_id = @repository_id AND state <> 'closed'
    AND (closes @> ARRAY[@issue::integer] OR linked @> ARRAY[@issue::integer] OR number = ANY (@named::integer[]))
ORDER BY number;

-- name: SetLinkedIssues :execrows
UPDATE pull_requests SET linked = @linked WHERE repository_id = @repository_id AND number = @number AND linked <> @linked;

-- name: MergedReverts :many
SELECT number, reverts FROM pull_requests WHERE repository_id = @repository_id AND reverts <> '{}' AND state = 'merged' ORDER BY number DESC;
