-- name: SearchIssues :many
-- An empty filter matches all. The total, and in the first row the facets, are
-- counted only to summarize. Each search gets its own plan, in which the
-- empty filters are gone and the weight is one indexed column.
WITH worded AS MATERIALIZED (
    SELECT issues_with(@words::text) AS id
), matching AS NOT MATERIALIZED (
    SELECT l.issue_id AS id, l.symptom, l.fix_status, l.resource,
        CASE @sort::text WHEN 'newest' THEN l.opened_at WHEN 'changed' THEN l.changed_at WHEN 'reactions' THEN l.reactions ELSE l.rank END AS weight
    FROM listings l
    WHERE (@private::boolean OR NOT l.private)
        AND (@words::text = '' OR CASE WHEN @probe::boolean
            THEN (SELECT readings.words @@ nullif(@words::text, '')::tsquery FROM readings WHERE readings.issue_id = l.issue_id)
            ELSE l.issue_id IN (SELECT worded.id FROM worded) END)
        AND (@number::integer = 0 OR l.number = @number::integer)
        AND (@queue::text = '' OR l.queue = @queue::text)
        AND CASE @mark::text
            WHEN 'accepted' THEN l.accepted
            WHEN 'snoozed' THEN l.snoozed_until > now()
            WHEN 'duplicate' THEN l.duplicate
            WHEN 'changed' THEN l.changed_at > extract(epoch FROM @since::timestamptz)::float8
            ELSE @queue::text = '' OR NOT l.accepted AND (l.snoozed_until IS NULL OR l.snoozed_until <= now()) END
        AND (@assignee::text = '' OR l.assignee = @assignee::text)
        AND (@state::text = '' OR l.closed = (@state::text = 'closed'))
        AND (@work::text = '' OR l.work = @work::text)
        AND (@outcome::text = '' OR l.outcome = @outcome::text)
        AND (@status::text = '' OR l.fix_status = @status::text)
        AND (@symptom::text = '' OR l.symptom = @symptom::text)
        AND (@provider::text = '' OR @provider::text IN (l.provider, split_part(l.provider, '/', 2)))
        AND (@resource::text = '' OR @resource::text = ANY (l.resources))
        AND (@affects::text = '' OR l.bug_id IN (SELECT bugs.id FROM bugs WHERE bugs.affected @> ARRAY[@affects::text]))
        AND (@label::text = '' OR @label::text = ANY (l.labels))
        AND (@author::text = '' OR l.author = @author::text)
        AND (@repository::text = '' OR l.repository_id IN (SELECT r.id FROM repositories r WHERE lower(r.name) = @repository::text))
), page AS (
    SELECT id, weight FROM matching WHERE @after_id::bigint = 0 OR (weight, id) < (@after_weight::float8, @after_id::bigint)
    ORDER BY weight DESC, id DESC LIMIT @page_size OFFSET @skip
), kinds AS (
    SELECT symptom, fix_status, resource, count(*) AS issues FROM matching GROUP BY 1, 2, 3
), facets AS (
    SELECT CASE 0 WHEN grouping(symptom) THEN 'symptom' WHEN grouping(fix_status) THEN 'status' ELSE 'resource' END AS name,
        coalesce(symptom, fix_status, resource, '') AS value, sum(issues) AS count
    FROM kinds GROUP BY GROUPING SETS (symptom, fix_status, resource)
)
SELECT issues.id, issues.number, issues.title, issues.closed, issues.sample, issues.reactions,
    coalesce(repositories.name, '')::text AS repository,
    bugs.provider, bugs.symptom, bugs.resources, bugs.reported_version, bugs.outcome, bugs.work, bugs.stage, bugs.progress,
    bugs.sketch AS strip, bugs.arriving, bugs.fix_status, bugs.fixed_in, bugs.fixed_exactly, bugs.claimed_in, bugs.ruling, bugs.queue, bugs.rank_reasons, bugs.changed_at,
    bugs.accepted, bugs.assignee, bugs.snoozed_until,
    (CASE WHEN @summarize::boolean THEN (SELECT sum(issues) FROM kinds) ELSE 0 END)::bigint AS total, page.weight::float8 AS weight,
    (CASE WHEN @summarize::boolean AND row_number() OVER (ORDER BY page.weight DESC, page.id DESC) = 1
        THEN (SELECT json_agg(facets ORDER BY facets.count DESC, facets.value) FROM facets)::text ELSE '' END)::text AS facets
FROM page
JOIN issues ON issues.id = page.id
JOIN bugs ON bugs.id = issues.bug_id
LEFT JOIN repositories ON repositories.id = issues.repository_id
WHERE @private::boolean OR repositories.private IS NOT TRUE -- privacy does not rest on a copy
ORDER BY page.weight DESC, page.id DESC;

-- name: CountIssues :many
SELECT queue, provider, accepted, coalesce(snoozed_until > now(), false)::boolean AS snoozed,
    (assignee <> '' AND assignee = lower(@viewer::text))::boolean AS mine, count(*) AS issues
FROM listings WHERE @private::boolean OR NOT listings.private
GROUP BY 1, 2, 3, 4, 5;

-- name: CountWork :one
SELECT count(*) FILTER (WHERE work = 'running') AS running, count(*) FILTER (WHERE work = 'queued') AS queued,
    count(*) FILTER (WHERE work = 'failed') AS failed
FROM listings WHERE work <> 'idle' AND (@private::boolean OR NOT listings.private);

-- name: IssuesLike :many
-- Those about the same resource.
SELECT issues.id, issues.number, issues.title, issues.closed, bugs.outcome, bugs.fix_status, bugs.fixed_in, bugs.fixed_exactly,
    bugs.claimed_in, bugs.sketch AS strip, bugs.symptom, (readings.facts -> 'symptom')::text AS reported
FROM bugs JOIN issues ON bug_id = bugs.id JOIN readings ON issue_id = issues.id
WHERE bugs.provider = @provider AND bugs.resources[1] = @resource::text AND bugs.ruling <> 'duplicate' AND bugs.id <> @bug_id
    AND (@private::boolean OR NOT EXISTS (SELECT 1 FROM repositories r WHERE r.id = repository_id AND r.private))
ORDER BY issues.id DESC LIMIT 300;
