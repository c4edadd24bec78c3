-- Makes the one reproduced report like an issue of a large provider: in a
-- repository, with five comments, and with 300 more releases on its strip.
INSERT INTO repositories (name, github_id, provider) VALUES ('acme/terraform-provider-random', 1, 'hashicorp/random');
UPDATE issues SET repository_id = (SELECT id FROM repositories), number = 1, file_key = NULL, labels = '{bug}';

DELETE FROM comments;
INSERT INTO comments (id, issue_id, author, body, posted_at) OVERRIDING SYSTEM VALUE
SELECT n, issues.id, 'user' || n, repeat('We see this too, on the version in the report, and the workaround above did not help. ', n), now()
FROM issues, generate_series(1, 5) n;

INSERT INTO releases (provider, version, has_build) SELECT 'hashicorp/random', '3.' || n || '.0', false FROM generate_series(100, 399) n;
UPDATE bugs SET measured = (measured::jsonb || '[{"version": "3.399.0", "verdict": "not_affected", "evidence": "local", "measured": true}]')::json;

-- Bisection may take fewer than the ten runs that each copy gets.
INSERT INTO runs (bug_id, scenario, version, attempt, key, evidence, record, base_id)
SELECT bug_id, scenario, version, attempt + 2, key || '+', evidence, record, base_id FROM runs ORDER BY id LIMIT greatest(10 - (SELECT count(*) FROM runs), 0);
INSERT INTO verdicts (run_id, verdict) SELECT copy.id, verdict FROM runs copy JOIN runs ON copy.key = runs.key || '+' JOIN verdicts ON run_id = runs.id;
