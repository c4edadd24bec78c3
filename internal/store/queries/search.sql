-- name: SearchIssues :many
-- An empty filter matches all. Each search gets its own plan, in which the empty
-- filters and the other ways to the page are gone, and the weight is one indexed column.
-- It either gathers all matches, to count and sort them, or walks an index from one end.
WITH matching AS NOT MATERIALIZED (
    SELECT l.issue_id AS id, l.symptom, l.fix_status, l.resource,
        CASE @sort::text WHEN 'newest' THEN l.opened_at WHEN 'changed' THEN l.changed_at WHEN 'reactions' THEN l.reactions ELSE l.rank END AS weight
    FROM listings l
    WHERE (@private::boolean OR NOT l.private)
        AND (@words::text = '' OR l.issue_id IN (SELECT issues_with(@words::text)))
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
        AND (@resource::text = '' OR l.resources @> ARRAY[@resource::text])
        AND (@affects::text = '' OR l.bug_id IN (SELECT bugs.id FROM bugs WHERE bugs.affected @> ARRAY[@affects::text]))
        AND (@label::text = '' OR @label::text = ANY (l.labels))
        AND (@author::text = '' OR l.author = @author::text)
        AND (@repository::text = '' OR l.repository_id IN (SELECT r.id FROM repositories r WHERE lower(r.name) = @repository::text))
), gathered AS MATERIALIZED (
    SELECT * FROM matching
), total AS (
    SELECT count(*) AS issues FROM gathered WHERE @way::text = 'gather'
), page AS (
    (SELECT id, weight FROM gathered WHERE @way::text = 'gather' AND (@after_id::bigint = 0 OR (weight, id) < (@after_weight::float8, @after_id::bigint))
        ORDER BY weight DESC, id DESC LIMIT @page_size::integer OFFSET @skip::integer)
    UNION ALL
    (SELECT id, weight FROM matching WHERE @way::text = 'from_top' AND (@after_id::bigint = 0 OR (weight, id) < (@after_weight::float8, @after_id::bigint))
        ORDER BY weight DESC, id DESC LIMIT @page_size::integer OFFSET @skip::integer)
    UNION ALL
    (SELECT id, weight FROM matching WHERE @way::text = 'from_bottom' ORDER BY weight, id LIMIT @page_size::integer OFFSET @skip::integer)
), kinds AS (
    SELECT symptom, fix_status, resource, count(*) AS issues FROM gathered GROUP BY 1, 2, 3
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
    (SELECT issues FROM total)::bigint AS total, page.weight::float8 AS weight,
    (CASE WHEN @way::text = 'gather' AND (SELECT issues FROM total) <= @facets_up_to::bigint AND row_number() OVER (ORDER BY page.weight DESC, page.id DESC) = 1
        THEN (SELECT json_agg(facets ORDER BY facets.count DESC, facets.value) FROM facets)::text ELSE '' END)::text AS facets
FROM page
JOIN issues ON issues.id = page.id
JOIN bugs ON bugs.id = issues.bug_id
LEFT JOIN repositories ON repositories.id = issues.repository_id
WHERE @private::boolean OR repositories.private IS NOT TRUE -- privacy does not rest on a copy
ORDER BY page.weight DESC, page.id DESC;

-- name: CountIssues :many
SELECT queue, provider, accepted, coalesce(snoozed_until > now(), false)::boolean AS snoozed,
    (assignee <> '' AND assignee = lower(@viewer::text))::boolean AS mine, sum(issues) AS issues
FROM tallies WHERE @private::boolean OR NOT tallies.private
GROUP BY 1, 2, 3, 4, 5 HAVING sum(issues) > 0;

-- name: TallyIssues :one
-- The total of a search that has only these filters.
SELECT coalesce(sum(issues), 0)::bigint FROM tallies t
WHERE (@private::boolean OR NOT t.private)
    AND (@queue::text = '' OR t.queue = @queue::text AND NOT t.accepted AND (t.snoozed_until IS NULL OR t.snoozed_until <= now()))
    AND (@assignee::text = '' OR t.assignee = @assignee::text)
    AND (@state::text = '' OR t.closed = (@state::text = 'closed'))
    AND (@provider::text = '' OR @provider::text IN (t.provider, split_part(t.provider, '/', 2)));

-- name: CountWork :one
SELECT count(*) FILTER (WHERE work = 'running') AS running, count(*) FILTER (WHERE work = 'queued') AS queued,
    count(*) FILTER (WHERE work = 'failed') AS failed
FROM listings WHERE work <> 'idle' AND (@private::boolean OR NOT listings.private);

-- name: IssuesLike :many
-- Those about the same resource.
SELECT issues.id, issues.number, issues.title, issues.closed, bugs.outcome, bugs.fix_status, bugs.fixed_in, bugs.fixed_exactly,
    bugs.claimed_in, bugs.sketch AS strip, bugs.symptom, bugs.reported_symptom::text AS reported
FROM bugs JOIN issues ON bug_id = bugs.id
WHERE bugs.provider = @provider AND bugs.resources[1] = @resource::text AND bugs.ruling <> 'duplicate' AND bugs.id <> @bug_id
    AND (@private::boolean OR NOT EXISTS (SELECT 1 FROM repositories r WHERE r.id = repository_id AND r.private))
ORDER BY issues.id DESC LIMIT 300;
