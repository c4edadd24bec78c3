-- name: SurveyBugs :many
-- The bugs of a provider of which some version is known, each under its first visible issue.
SELECT bugs.id, bugs.symptom, bugs.resources, bugs.reported_version, bugs.sketch AS strip, bugs.fix_status, bugs.queue, bugs.fixed_in,
    (bugs.work IN ('queued', 'running'))::boolean AS busy,
    issue.id AS issue_id, issue.number, issue.title, issue.closed,
    coalesce((SELECT json_agg(claim ORDER BY claims.id) FROM claims JOIN issues ON issues.id = issue_id WHERE bug_id = bugs.id), '[]')::json AS claims
FROM bugs
JOIN LATERAL (
    SELECT issues.id, number, title, closed FROM issues
    WHERE bug_id = bugs.id AND issues.audience <= @audience
    ORDER BY closed, issues.id LIMIT 1
) issue ON true
WHERE bugs.provider = @provider AND bugs.ruling = '' AND bugs.outcome <> 'not_a_bug_report'
    AND (bugs.fix_status <> 'unknown' OR cardinality(bugs.affected) > 0 OR EXISTS (
        -- As text: the json operators refuse a quote that holds \u0000.
        SELECT FROM claims JOIN issues ON issues.id = issue_id WHERE bug_id = bugs.id AND claim::text LIKE '%"version":%'))
    AND (coalesce(cardinality(@resources::text[]), 0) = 0 OR bugs.id = ANY (ARRAY(
        SELECT bug_id FROM listings WHERE listings.resources && @resources::text[])))
ORDER BY cardinality(bugs.affected) = 0, bugs.rank DESC, bugs.id
LIMIT nullif(@most::integer, 0) OFFSET @skip::integer;

-- name: SurveyAffected :many
-- How many bugs each version has, measured or inferred.
SELECT version, count(*) AS bugs FROM affected_versions
WHERE bug_id IN (SELECT bug_id FROM listings WHERE provider = @provider AND queue <> 'ruled' AND audience <= @audience)
GROUP BY 1;
