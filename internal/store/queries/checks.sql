-- name: SetCheck :exec
INSERT INTO checks (bug_id, commit, pull_request, revision, against, change, reason, reported_by)
VALUES (@bug_id, @commit, @pull_request, @revision, @against, @change, @reason, @reported_by)
ON CONFLICT (bug_id, commit) DO UPDATE SET pull_request = excluded.pull_request, revision = excluded.revision, against = excluded.against,
    change = excluded.change, reason = excluded.reason, reported_by = excluded.reported_by, created_at = now();

-- name: ChecksOfBug :many
SELECT * FROM checks WHERE bug_id = @bug_id ORDER BY created_at DESC, commit LIMIT @most;

-- name: ScenariosToCheck :many
-- With neither numbers nor resources, all of the provider's.
SELECT issues.id AS issue_id, issues.number, issues.title, coalesce(r.name, '')::text AS repository, bugs.id AS bug_id, bugs.revision
FROM issues JOIN bugs ON bugs.id = bug_id LEFT JOIN repositories r ON r.id = repository_id
WHERE bugs.provider = @provider AND bugs.revision > 0 AND cardinality(bugs.affected) > 0 AND bugs.ruling = '' AND issues.id > @after
    AND issues.audience <= @audience
    AND (coalesce(cardinality(@numbers::integer[]), 0) + coalesce(cardinality(@resources::text[]), 0) = 0
        OR bugs.resources && @resources::text[]
        OR (issues.number = ANY (@numbers::integer[]) AND lower(r.name) = lower(@repository::text)))
ORDER BY issues.id LIMIT @most;
