-- A bug's outcome is drawn from its stored case alone, so all that bears on it is kept.

-- +goose Up

ALTER TABLE scenarios
    ADD origin  json NOT NULL DEFAULT '{"by": "reporter"}',
    ADD caveats json NOT NULL DEFAULT '[{"kind": "unrecorded", "text": "An earlier release made this scenario, and did not record its doubts."}]';
UPDATE scenarios SET origin = '{"by": "maintainer"}' WHERE author <> '';
ALTER TABLE scenarios ALTER origin DROP DEFAULT, ALTER caveats SET DEFAULT '[]';

ALTER TABLE bugs
    ADD search   json NOT NULL DEFAULT '{}', -- what the last job left behind besides the scenario and its verdicts
    ADD outdated boolean NOT NULL DEFAULT false; -- an earlier release read its thread and drew its conclusion
CREATE INDEX bugs_outdated ON bugs (id) WHERE outdated;

UPDATE bugs SET outdated = true, search = json_strip_nulls(json_build_object(
    'ended', outcome <> '',
    'question', CASE WHEN outcome = 'needs_info' THEN coalesce(substring(reason FROM '^[^?]*\?'), reason) END,
    'unasserted', CASE WHEN outcome = 'needs_assertion' THEN reason END,
    'obstacle', CASE WHEN outcome = 'inconclusive' AND measured::text = '[]' THEN reason END));

ALTER TABLE releases ADD withdrawn boolean NOT NULL DEFAULT false;
