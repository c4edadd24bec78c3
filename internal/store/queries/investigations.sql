-- name: AddInvestigation :one
INSERT INTO investigations (kind, provider, repository_id, bug_id, parent_id, resource, pull_request, base, head, asked_by, state)
VALUES (@kind, @provider, @repository_id, @bug_id, @parent_id, @resource, @pull_request, @base, @head, @asked_by, @state)
RETURNING id;

-- name: FindSameInvestigation :one
-- One of the default branch that has begun may have missed the newest merge.
SELECT id FROM investigations
WHERE (kind, provider, resource, pull_request, base, head) = (@kind::text, @provider::text, @resource::text, @pull_request::integer, @base::text, @head::text)
    AND (repository_id, bug_id, parent_id) IS NOT DISTINCT FROM (sqlc.narg(repository_id)::bigint, sqlc.narg(bug_id)::bigint, sqlc.narg(parent_id)::bigint)
    AND (state = 'queued' OR state = 'running' AND kind <> 'default_branch');

-- name: GetInvestigation :one
SELECT * FROM investigations WHERE id = @id;

-- name: MoveInvestigation :execrows
UPDATE investigations SET state = @state, progress = @progress, asked_by = coalesce(nullif(@asked_by::text, ''), asked_by)
WHERE id = @id AND state = ANY (@from_states::text[]);

-- name: EndInvestigation :execrows
UPDATE investigations SET state = @state, progress = @progress, summary = @summary, outcome = @outcome
WHERE id = @id AND state IN ('queued', 'running');

-- name: InvestigationsOfProvider :many
-- With no resource, a release check stands for its probes.
SELECT * FROM investigations
WHERE provider = @provider AND bug_id IS NULL AND CASE @resource::text WHEN '' THEN parent_id IS NULL ELSE resource = @resource END
ORDER BY id DESC LIMIT @most;

-- name: ProbesOfReleaseCheck :many
SELECT * FROM investigations WHERE parent_id = @parent_id::bigint ORDER BY id;

-- name: InvestigationsOfBug :many
SELECT sqlc.embed(investigations), b.revision, b.outcome AS about_bug
FROM investigated_bugs b JOIN investigations ON investigations.id = b.investigation_id
WHERE b.bug_id = @bug_id ORDER BY investigations.id DESC LIMIT @most;

-- name: SetInvestigatedBug :exec
INSERT INTO investigated_bugs (investigation_id, bug_id, revision, named, outcome) VALUES (@investigation_id, @bug_id, @revision, @named, @outcome)
ON CONFLICT (investigation_id, bug_id) DO UPDATE SET revision = excluded.revision, outcome = excluded.outcome;

-- name: InvestigatedBugs :many
SELECT b.bug_id, b.revision, b.named, b.outcome, issues.id AS issue_id, issues.number, issues.restricted
FROM investigated_bugs b JOIN issues ON issues.bug_id = b.bug_id
WHERE investigation_id = @investigation_id ORDER BY b.named DESC, issues.number, issues.id;

-- name: SourceRepository :one
-- The repository that has a provider's source. Of several, such as forks, that of the provider's own namespace comes first.
SELECT * FROM repositories
WHERE provider = @provider AND github_id IS NOT NULL AND lower(split_part(name, '/', 2)) = 'terraform-provider-' || split_part(provider, '/', 2)
ORDER BY lower(split_part(name, '/', 1)) = split_part(provider, '/', 1) DESC, private, id LIMIT 1;

-- name: BugsToCompare :many
-- A repository's reproduced bugs that a pull request says it closes, or that are about one of the resources.
SELECT bugs.id, bugs.revision, coalesce(issues.number = ANY (p.closes || p.linked), false)::boolean AS named
FROM issues JOIN bugs ON bugs.id = issues.bug_id
LEFT JOIN pull_requests p ON p.repository_id = issues.repository_id AND p.number = @pull_request
WHERE issues.repository_id = @repository_id::bigint AND NOT issues.restricted AND bugs.provider = @provider
    AND bugs.outcome = 'reproduced' AND bugs.ruling = ''
    AND (issues.number = ANY (p.closes || p.linked) OR bugs.resources[1] = ANY (@resources::text[]))
ORDER BY named DESC, bugs.rank DESC, bugs.id LIMIT @most;

-- name: PullsToLookAt :many
-- Those of some pull requests that close a reproduced issue and are open, or that have an answer which may be outdated.
SELECT p.number FROM pull_requests p
WHERE p.repository_id = @repository_id AND p.number = ANY (@numbers::integer[]) AND (
    EXISTS (SELECT FROM investigations i WHERE i.repository_id = p.repository_id AND i.pull_request = p.number
        AND (p.state = 'open' OR i.state IN ('held', 'queued', 'running')))
    OR p.state = 'open' AND EXISTS (SELECT FROM issues JOIN bugs ON bugs.id = issues.bug_id
        WHERE issues.repository_id = p.repository_id AND issues.number = ANY (p.closes || p.linked) AND bugs.outcome = 'reproduced'));

-- name: LastPullInvestigation :one
SELECT * FROM investigations WHERE repository_id = @repository_id::bigint AND pull_request = @pull_request ORDER BY id DESC LIMIT 1;

-- name: BugsWithMergedFixes :many
-- A repository's bugs that no release is known to fix, and that a merged pull request is said or was seen to fix.
-- With numbers, only those pull requests count.
SELECT bugs.id FROM issues JOIN bugs ON bugs.id = issues.bug_id
WHERE issues.repository_id = @repository_id::bigint AND NOT issues.restricted AND bugs.provider = @provider
    AND bugs.outcome = 'reproduced' AND bugs.ruling = '' AND bugs.fix_status <> 'fix_verified'
    AND EXISTS (SELECT FROM pull_requests p WHERE p.repository_id = issues.repository_id AND p.state = 'merged'
        AND (coalesce(cardinality(@numbers::integer[]), 0) = 0 OR p.number = ANY (@numbers::integer[]))
        AND (p.closes @> ARRAY[issues.number] OR p.linked @> ARRAY[issues.number] OR p.number = ANY (ARRAY(
            SELECT (claim ->> 'pull_request')::integer FROM claims WHERE claims.issue_id = issues.id AND claim ->> 'kind' = 'pending'
            UNION SELECT i.pull_request FROM investigated_bugs b JOIN investigations i ON i.id = b.investigation_id
            WHERE b.bug_id = bugs.id AND b.outcome ->> 'change' = 'fixed'))))
ORDER BY bugs.id;

-- name: DeleteMeasuredClaims :exec
DELETE FROM claims USING issues WHERE issues.id = claims.issue_id AND issues.bug_id = @bug_id::bigint AND claim ->> 'source' = 'measured';

-- name: MarkPublicationBehind :exec
UPDATE publications SET changes = changes + 1 WHERE issue_id = @issue_id;

-- name: ReleaseChecksUnderWay :many
SELECT DISTINCT parent_id::bigint FROM investigations WHERE provider = @provider AND parent_id IS NOT NULL AND state IN ('queued', 'running');

-- name: AddToSummary :exec
UPDATE investigations SET summary = summary || ' ' || @sentence::text WHERE id = @id;
