-- name: IssuesWith :one
SELECT issues_with(@words::text)::bigint[];

-- name: BugsAffecting :one
SELECT array_agg(bug_id)::bigint[] FROM affected_versions WHERE version = @version;

-- name: ListedIssues :many
-- Privacy does not rest on the copy in listings.
SELECT issues.id, issues.number, issues.title, issues.closed, issues.sample, issues.reactions,
    coalesce(repositories.name, '')::text AS repository,
    bugs.provider, bugs.symptom, bugs.resources, bugs.reported_version, bugs.outcome, bugs.work, bugs.stage, bugs.progress,
    bugs.sketch AS strip, bugs.arriving, bugs.fix_status, bugs.fixed_in, bugs.fixed_exactly, bugs.claimed_in, bugs.ruling, bugs.queue, bugs.rank_reasons, bugs.changed_at,
    bugs.accepted, bugs.assignee, bugs.snoozed_until
FROM issues JOIN bugs ON bugs.id = issues.bug_id LEFT JOIN repositories ON repositories.id = issues.repository_id
WHERE issues.id = ANY (@ids::bigint[]) AND issues.audience <= @audience;

-- name: CountIssues :many
SELECT queue, provider, accepted, coalesce(snoozed_until > now(), false)::boolean AS snoozed,
    (assignee <> '' AND assignee = lower(@viewer::text))::boolean AS mine, sum(issues) AS issues
FROM tallies WHERE audience <= @audience
GROUP BY 1, 2, 3, 4, 5 HAVING sum(issues) > 0;

-- name: TallyIssues :one
-- The total of a search that has only these filters.
SELECT coalesce(sum(issues), 0)::bigint FROM tallies t
WHERE t.audience <= @audience
    AND (@queue::text = '' OR t.queue = @queue::text AND NOT t.accepted AND (t.snoozed_until IS NULL OR t.snoozed_until <= now()))
    AND (@assignee::text = '' OR t.assignee = @assignee::text)
    AND (@state::text = '' OR t.closed = (@state::text = 'closed'))
    AND (@provider::text = '' OR @provider::text IN (t.provider, split_part(t.provider, '/', 2)));

-- name: CountWork :one
SELECT count(*) FILTER (WHERE work = 'running') AS running, count(*) FILTER (WHERE work = 'queued') AS queued,
    count(*) FILTER (WHERE work = 'failed') AS failed
FROM listings WHERE work <> 'idle' AND audience <= @audience;

-- name: IssuesLike :many
-- Those about the same resource.
SELECT issues.id, issues.title, bugs.fix_status, bugs.symptom, bugs.reported_symptom, bugs.reported_version
FROM bugs JOIN issues ON bug_id = bugs.id
WHERE bugs.provider = @provider AND bugs.resources[1] = @resource::text AND bugs.ruling <> 'duplicate' AND bugs.id <> @bug_id
    AND issues.audience <= @audience
ORDER BY issues.id DESC LIMIT 300;
