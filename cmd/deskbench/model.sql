-- Makes the one reproduced report like an issue of a large provider: in a
-- repository, with five comments, and with 300 more releases on its strip.
INSERT INTO repositories (name, github_id, provider) VALUES ('acme/terraform-provider-random', 1, 'hashicorp/random');
UPDATE issues SET repository_id = (SELECT id FROM repositories), number = 1, file_key = NULL, labels = '{bug}';

DELETE FROM comments;
INSERT INTO comments (id, issue_id, author, body, posted_at) OVERRIDING SYSTEM VALUE
SELECT n, issues.id, 'user' || n, repeat('We see this too, on the version in the report, and the workaround above did not help. ', n), now()
FROM issues, generate_series(1, 5) n;

INSERT INTO releases (provider, version, has_build) SELECT 'hashicorp/random', '3.' || n || '.0', false FROM generate_series(100, 399) n;
UPDATE bugs SET strip = (strip::jsonb || (
    SELECT jsonb_agg(jsonb_build_object('version', '3.' || n || '.0', 'verdict', 'not_affected', 'evidence', 'local', 'measured', false,
        'reason', 'Not run: 3.9.0 and 3.400.0 on either side are both not affected.') ORDER BY n)
    FROM generate_series(100, 399) n))::json;
