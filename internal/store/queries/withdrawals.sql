-- name: TakeWithdrawals :many
DELETE FROM withdrawals WHERE issue_id = @issue_id RETURNING text;

-- name: DropDeliveryPayloads :exec
UPDATE deliveries SET payload = NULL WHERE state <> 'queued' AND quotes @> ARRAY['issue ' || @github_id::bigint];

-- name: IsSaidInPublic :one
-- It reports whether the report of another public issue has this text. words narrows the search to a few issues.
SELECT EXISTS (
    SELECT FROM issues WHERE id = ANY (issues_with(@words::text)) AND id <> @issue_id AND audience = 0 AND strpos(body, @text::text) > 0
);

-- name: SentencesOfBug :many
SELECT text FROM events WHERE events.bug_id = @bug_id
UNION SELECT reason || search::text FROM bugs WHERE bugs.id = @bug_id
UNION SELECT assumptions::text || caveats::text || origin::text FROM scenarios WHERE scenarios.bug_id = @bug_id;

-- name: ReplaceInSentences :exec
WITH e AS (UPDATE events SET text = replace(text, @secret::text, @stand_in::text) WHERE events.bug_id = @bug_id),
    c AS (UPDATE checks SET reason = replace(reason, @secret, @stand_in) WHERE checks.bug_id = @bug_id),
    i AS (UPDATE investigated_bugs SET outcome = replace(outcome::text, @secret, @stand_in)::json WHERE investigated_bugs.bug_id = @bug_id),
    n AS (UPDATE investigations SET outcome = replace(outcome::text, @secret, @stand_in)::json WHERE investigations.bug_id = @bug_id),
    p AS (UPDATE proposals SET reason = replace(reason, @secret, @stand_in), note = replace(note, @secret, @stand_in),
        measured = replace(measured::text, @secret, @stand_in)::json WHERE proposals.bug_id = @bug_id),
    s AS (UPDATE scenarios SET note = replace(note, @secret, @stand_in),
        caveats = replace(caveats::text, @secret, @stand_in)::json, origin = replace(origin::text, @secret, @stand_in)::json,
        assumptions = replace(assumptions::text, @secret, @stand_in)::json WHERE scenarios.bug_id = @bug_id)
UPDATE bugs SET reason = replace(reason, @secret, @stand_in), assertion = replace(assertion, @secret, @stand_in),
    search = replace(search::text, @secret, @stand_in)::json WHERE bugs.id = @bug_id;

-- name: BorrowersOf :many
-- It returns the bugs that took a scenario from an issue of this number. The repository is not compared, as it may have been renamed.
SELECT DISTINCT bug_id FROM scenarios WHERE origin->>'by' = 'upstream' AND strpos(origin->>'from', '#' || @number::integer || ',') > 0;

-- name: ContentsOfBug :many
SELECT content FROM scenarios WHERE scenarios.bug_id = @bug_id
UNION SELECT unreduced FROM scenarios WHERE scenarios.bug_id = @bug_id AND unreduced IS NOT NULL
UNION SELECT content FROM proposals WHERE proposals.bug_id = @bug_id;

-- name: ReplaceContent :exec
WITH p AS (UPDATE proposals SET content = @after::bytea WHERE proposals.bug_id = @bug_id AND proposals.content = @before::bytea)
UPDATE scenarios SET content = CASE WHEN scenarios.content = @before THEN @after ELSE scenarios.content END,
    hash = CASE WHEN scenarios.content = @before THEN @hash::text ELSE hash END,
    unreduced = CASE WHEN unreduced = @before THEN @after ELSE unreduced END
WHERE scenarios.bug_id = @bug_id;

-- name: DeleteRunsOfScenario :exec
DELETE FROM runs WHERE bug_id = @bug_id AND scenario = @scenario;
