-- name: SearchIssues :many
-- An empty filter matches all. The facets stand in the first row alone.
WITH matching AS MATERIALIZED (
    SELECT i.id, b.symptom, b.fix_status, b.resources[1] AS resource,
        CASE @sort::text
            WHEN 'newest' THEN extract(epoch FROM coalesce(i.opened_at, i.created_at))::float8
            WHEN 'changed' THEN extract(epoch FROM b.changed_at)::float8
            WHEN 'reactions' THEN i.reactions
            ELSE b.rank END AS weight
    FROM issues i JOIN bugs b ON b.id = i.bug_id
    WHERE (@private::boolean OR NOT EXISTS (SELECT 1 FROM repositories r WHERE r.id = i.repository_id AND r.private))
        AND (@words::text = '' OR i.id IN (SELECT issue_id FROM readings WHERE words @@ nullif(@words::text, '')::tsquery))
        AND (@number::integer = 0 OR i.number = @number::integer)
        AND (@queue::text = '' OR b.queue = @queue::text)
        AND CASE @mark::text
            WHEN 'accepted' THEN b.accepted
            WHEN 'snoozed' THEN b.snoozed_until > now()
            WHEN 'duplicate' THEN b.ruling = 'duplicate'
            WHEN 'changed' THEN b.changed_at > @since::timestamptz
            ELSE @queue::text = '' OR NOT (b.accepted OR coalesce(b.snoozed_until > now(), false)) END
        AND (@assignee::text = '' OR lower(b.assignee) = @assignee::text)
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
), page AS (
    SELECT id, weight FROM matching WHERE @after_id::bigint = 0 OR (weight, id) < (@after_weight::float8, @after_id::bigint)
    ORDER BY weight DESC, id DESC LIMIT @page_size OFFSET @skip
), facets AS (
    SELECT CASE 0 WHEN grouping(symptom) THEN 'symptom' WHEN grouping(fix_status) THEN 'status' ELSE 'resource' END AS name,
        coalesce(symptom, fix_status, resource, '') AS value, count(*) AS count
    FROM matching GROUP BY GROUPING SETS (symptom, fix_status, resource)
)
SELECT issues.id, issues.number, issues.title, issues.closed, issues.sample, issues.reactions,
    coalesce(repositories.name, '')::text AS repository,
    bugs.provider, bugs.symptom, bugs.resources, bugs.reported_version, bugs.outcome, bugs.work, bugs.stage, bugs.progress,
    bugs.strip, bugs.arriving, bugs.fix_status, bugs.fixed_in, bugs.fixed_exactly, bugs.claimed_in, bugs.ruling, bugs.queue, bugs.rank_reasons, bugs.changed_at,
    bugs.accepted, bugs.assignee, bugs.snoozed_until,
    (SELECT count(*) FROM matching) AS total, page.weight::float8 AS weight,
    (CASE WHEN row_number() OVER (ORDER BY page.weight DESC, page.id DESC) = 1
        THEN (SELECT json_agg(facets ORDER BY facets.count DESC, facets.value) FROM facets)::text ELSE '' END)::text AS facets
FROM page
JOIN issues ON issues.id = page.id
JOIN bugs ON bugs.id = issues.bug_id
LEFT JOIN repositories ON repositories.id = issues.repository_id
ORDER BY page.weight DESC, page.id DESC;

-- name: CountIssues :many
SELECT bugs.queue, bugs.provider, bugs.accepted, coalesce(bugs.snoozed_until > now(), false)::boolean AS snoozed,
    (bugs.assignee <> '' AND lower(bugs.assignee) = lower(@viewer::text))::boolean AS mine, count(*) AS issues
FROM issues JOIN bugs ON bugs.id = bug_id
WHERE @private::boolean OR NOT EXISTS (SELECT 1 FROM repositories r WHERE r.id = repository_id AND r.private)
GROUP BY 1, 2, 3, 4, 5;

-- name: CountWork :one
SELECT count(*) FILTER (WHERE work = 'running') AS running, count(*) FILTER (WHERE work = 'queued') AS queued,
    count(*) FILTER (WHERE work = 'failed') AS failed
FROM bugs JOIN issues ON bug_id = bugs.id
WHERE work <> 'idle'
    AND (@private::boolean OR NOT EXISTS (SELECT 1 FROM repositories r WHERE r.id = repository_id AND r.private));

-- name: IssuesLike :many
-- Those about the same resource.
SELECT issues.id, issues.number, issues.title, issues.closed, bugs.outcome, bugs.fix_status, bugs.fixed_in, bugs.fixed_exactly,
    bugs.claimed_in, bugs.strip, bugs.symptom, (readings.facts -> 'symptom')::text AS reported
FROM bugs JOIN issues ON bug_id = bugs.id JOIN readings ON issue_id = issues.id
WHERE bugs.provider = @provider AND bugs.resources[1] = @resource::text AND bugs.ruling <> 'duplicate' AND bugs.id <> @bug_id
    AND (@private::boolean OR NOT EXISTS (SELECT 1 FROM repositories r WHERE r.id = repository_id AND r.private))
ORDER BY issues.id DESC LIMIT 300;
