-- name: SearchIssues :many
-- An empty filter matches all.
SELECT issues.id, issues.number, issues.title, issues.closed, issues.sample, issues.reactions,
    coalesce(repositories.name, '')::text AS repository,
    bugs.provider, bugs.symptom, bugs.resources, bugs.reported_version, bugs.outcome, bugs.work, bugs.stage, bugs.progress,
    bugs.strip, bugs.arriving, bugs.fix_status, bugs.fixed_in, bugs.fixed_exactly, bugs.claimed_in, bugs.ruling, bugs.queue, bugs.rank_reasons, bugs.changed_at,
    page.total
FROM (
    SELECT i.id, count(*) OVER () AS total, row_number() OVER (ORDER BY
        CASE @sort::text
            WHEN 'newest' THEN extract(epoch FROM coalesce(i.opened_at, i.created_at))::float8
            WHEN 'changed' THEN extract(epoch FROM b.changed_at)::float8
            WHEN 'reactions' THEN i.reactions
            ELSE b.rank END DESC, i.id DESC) AS position
    FROM issues i JOIN bugs b ON b.id = i.bug_id
    WHERE (@private::boolean OR NOT EXISTS (SELECT 1 FROM repositories r WHERE r.id = i.repository_id AND r.private))
        AND (@words::text = '' OR i.id IN (SELECT issue_id FROM readings WHERE words @@ nullif(@words::text, '')::tsquery))
        AND (@number::integer = 0 OR i.number = @number::integer)
        AND (@queue::text = '' OR b.queue = @queue::text)
        AND (@state::text = '' OR i.closed = (@state::text = 'closed'))
        AND (@work::text = '' OR b.work = @work::text)
        AND (@outcome::text = '' OR b.outcome = @outcome::text)
        AND (@status::text = '' OR b.fix_status = @status::text)
        AND (@symptom::text = '' OR b.symptom = @symptom::text)
        AND (@provider::text = '' OR @provider::text IN (b.provider, split_part(b.provider, '/', 2)))
        AND (@resource::text = '' OR @resource::text = ANY (b.resources))
        AND (@affects::text = '' OR @affects::text = ANY (b.affected))
        AND (@label::text = '' OR EXISTS (SELECT 1 FROM unnest(i.labels) l WHERE lower(l) = @label::text))
        AND (@author::text = '' OR lower(i.author) = @author::text)
        AND (@repository::text = '' OR i.repository_id IN (SELECT r.id FROM repositories r WHERE lower(r.name) = @repository::text))
    ORDER BY position LIMIT @page_size OFFSET @skip
) page
JOIN issues ON issues.id = page.id
JOIN bugs ON bugs.id = issues.bug_id
LEFT JOIN repositories ON repositories.id = issues.repository_id
ORDER BY page.position;

-- name: CountIssues :many
SELECT bugs.queue, bugs.provider, count(*) AS issues
FROM issues JOIN bugs ON bugs.id = bug_id
WHERE @private::boolean OR NOT EXISTS (SELECT 1 FROM repositories r WHERE r.id = repository_id AND r.private)
GROUP BY 1, 2;

-- name: CountWork :one
SELECT count(*) FILTER (WHERE work = 'running') AS running, count(*) FILTER (WHERE work = 'queued') AS queued,
    count(*) FILTER (WHERE work = 'failed') AS failed
FROM bugs JOIN issues ON bug_id = bugs.id
WHERE work <> 'idle'
    AND (@private::boolean OR NOT EXISTS (SELECT 1 FROM repositories r WHERE r.id = repository_id AND r.private));

-- name: IssuesLike :many
-- Those with the same kind of symptom in the same resource.
SELECT issues.id, issues.number, issues.title, issues.closed, bugs.outcome, bugs.fix_status, bugs.fixed_in, bugs.fixed_exactly,
    bugs.claimed_in, bugs.strip, (readings.facts -> 'symptom')::text AS reported
FROM bugs JOIN issues ON bug_id = bugs.id JOIN readings ON issue_id = issues.id
WHERE bugs.provider = @provider AND bugs.resources[1] = @resource::text AND bugs.symptom = @symptom AND bugs.id <> @bug_id
    AND (@private::boolean OR NOT EXISTS (SELECT 1 FROM repositories r WHERE r.id = repository_id AND r.private))
ORDER BY issues.id DESC LIMIT 300;
