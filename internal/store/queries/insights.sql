-- name: InsightRows :many
-- The newest bugs that count, with the times that the charts measure between.
SELECT bugs.outcome, bugs.fix_status, coalesce(bugs.resources[1], '')::text AS resource,
    CASE WHEN bugs.outcome = 'inconclusive' THEN left(bugs.reason, 400) ELSE '' END::text AS reason,
    coalesce(extract(epoch FROM (SELECT min(e.created_at) FROM events e WHERE e.bug_id = bugs.id AND e.kind = 'outcome') - issues.created_at), -1)::float8 AS seconds_to_verdict,
    coalesce(extract(epoch FROM releases.published_at - issues.opened_at), -1)::float8 AS seconds_to_fix
FROM issues JOIN bugs ON bugs.id = issues.bug_id
LEFT JOIN releases ON releases.provider = bugs.provider AND releases.version = CASE bugs.fix_status
    WHEN 'fix_verified' THEN bugs.fixed_in WHEN 'fix_claimed' THEN bugs.claimed_in END
WHERE bugs.ruling = '' AND bugs.outcome <> 'not_a_bug_report' AND @provider::text IN ('', bugs.provider)
    AND issues.audience <= @audience
ORDER BY issues.id DESC LIMIT @most;
