-- name: InsightCounts :many
-- The newest reports that count, summed up. An inconclusive one has a row of its own, with its reason.
WITH newest AS (SELECT outcome, resource, bug_id FROM listings
        WHERE queue <> 'ruled' AND outcome <> 'not_a_bug_report' AND @provider::text IN ('', listings.provider) AND listings.audience <= @audience
        ORDER BY issue_id DESC LIMIT @most),
    kinds AS (SELECT outcome, resource, CASE WHEN outcome = 'inconclusive' THEN bug_id END AS bug_id, count(*) AS reports
        FROM newest GROUP BY 1, 2, 3)
SELECT outcome, resource, coalesce((SELECT left(reason, 400) FROM bugs WHERE id = kinds.bug_id), '')::text AS reason, reports::integer
FROM kinds;

-- name: SecondsToOutcome :many
SELECT extract(epoch FROM first.created_at - issues.created_at)::float8
FROM (SELECT issue_id, bug_id FROM listings
    WHERE queue <> 'ruled' AND outcome NOT IN ('', 'not_a_bug_report') AND @provider::text IN ('', provider) AND listings.audience <= @audience
    ORDER BY issue_id DESC LIMIT @most) newest
JOIN issues ON issues.id = newest.issue_id
JOIN LATERAL (SELECT created_at FROM events WHERE bug_id = newest.bug_id AND kind = 'outcome' ORDER BY id LIMIT 1) first
    ON first.created_at >= issues.created_at
ORDER BY 1;

-- name: SecondsToFix :many
SELECT extract(epoch FROM releases.published_at - issues.opened_at)::float8
FROM (SELECT issue_id, bug_id FROM listings
    WHERE queue <> 'ruled' AND outcome <> 'not_a_bug_report' AND @provider::text IN ('', provider) AND listings.audience <= @audience
        AND fix_status IN ('fix_verified', 'fix_claimed')
    ORDER BY issue_id DESC LIMIT @most) newest
JOIN issues ON issues.id = newest.issue_id
JOIN bugs ON bugs.id = newest.bug_id
JOIN releases ON releases.provider = bugs.provider AND releases.published_at >= issues.opened_at
    AND releases.version = CASE bugs.fix_status WHEN 'fix_verified' THEN bugs.fixed_in ELSE bugs.claimed_in END
ORDER BY 1;
