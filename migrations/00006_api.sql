-- What bots send, and the feed that they follow.

-- +goose Up

-- The answers that a repeated POST gets again.
CREATE TABLE idempotency_keys (
    token_id   bigint NOT NULL REFERENCES tokens ON DELETE CASCADE,
    key        text NOT NULL,
    request    bytea NOT NULL, -- its SHA-256
    status     integer NOT NULL DEFAULT 0, -- 0 while the first request is under way
    body       bytea NOT NULL DEFAULT '',
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (token_id, key)
);

-- A scenario that a bot offers. Its runs are among the bug's, and count only once it is adopted.
CREATE TABLE proposals (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bug_id     bigint NOT NULL REFERENCES bugs ON DELETE CASCADE,
    author     text NOT NULL,
    note       text NOT NULL,
    content    bytea NOT NULL, -- canonical JSON
    state      text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'adopted', 'held', 'rejected', 'failed')),
    reason     text NOT NULL DEFAULT '',
    measured   json NOT NULL DEFAULT '[]',
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX proposals_bug ON proposals (bug_id, id);
CREATE INDEX proposals_pending ON proposals (author) WHERE state = 'pending';

-- What somebody's CI says that a commit does to a bug. It is no verdict.
CREATE TABLE checks (
    bug_id       bigint NOT NULL REFERENCES bugs ON DELETE CASCADE,
    commit       text NOT NULL,
    pull_request integer NOT NULL, -- 0 is none
    revision     integer NOT NULL,
    against      text NOT NULL,
    change       text NOT NULL CHECK (change IN ('new_failure', 'not_fixed', 'fixed', 'still_good', 'still_affected', 'not_compared')),
    reason       text NOT NULL,
    reported_by  text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (bug_id, commit)
);

-- The feed. A sequence is drawn before its transaction commits, so a reader could
-- pass a number that is still to appear. Writers therefore only leave a mark, and
-- the marks are given their positions after they are committed, by one at a time.
CREATE TABLE change_marks (
    issue_id   bigint NOT NULL,
    changed_at timestamptz NOT NULL DEFAULT now()
);

-- An issue's last change. It outlives the issue.
CREATE TABLE changes (
    issue_id   bigint PRIMARY KEY,
    position   bigint NOT NULL UNIQUE,
    was_public boolean NOT NULL,
    changed_at timestamptz NOT NULL
);

-- +goose StatementBegin
CREATE FUNCTION mark_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'issues' THEN INSERT INTO change_marks (issue_id) VALUES (OLD.id);
    WHEN 'bugs' THEN INSERT INTO change_marks (issue_id) SELECT id FROM issues WHERE bug_id = OLD.id;
    ELSE INSERT INTO change_marks (issue_id) SELECT id FROM issues WHERE repository_id = OLD.id;
    END CASE;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- A new issue shows when it gets its bug.
CREATE TRIGGER issues_changed AFTER UPDATE ON issues FOR EACH ROW WHEN (NEW.bug_id IS NOT NULL AND
    (OLD.bug_id, OLD.repository_id, OLD.number, OLD.url, OLD.title, OLD.body, OLD.author, OLD.closed, OLD.labels, OLD.reactions, OLD.comment_count)
    IS DISTINCT FROM
    (NEW.bug_id, NEW.repository_id, NEW.number, NEW.url, NEW.title, NEW.body, NEW.author, NEW.closed, NEW.labels, NEW.reactions, NEW.comment_count)
) EXECUTE FUNCTION mark_change();
CREATE TRIGGER issues_removed AFTER DELETE ON issues FOR EACH ROW WHEN (OLD.bug_id IS NOT NULL) EXECUTE FUNCTION mark_change();
CREATE TRIGGER repositories_changed AFTER UPDATE ON repositories FOR EACH ROW
    WHEN ((OLD.name, OLD.private) IS DISTINCT FROM (NEW.name, NEW.private)) EXECUTE FUNCTION mark_change();
CREATE TRIGGER bugs_changed AFTER UPDATE ON bugs FOR EACH ROW WHEN (
    (OLD.provider, OLD.symptom, OLD.resources, OLD.reported_version, OLD.work, OLD.outcome, OLD.reason, OLD.revision,
        OLD.strip::text, OLD.fix_status, OLD.fixed_in, OLD.claimed_in, OLD.queue, OLD.ruling, OLD.ruling_note,
        OLD.assignee, OLD.accepted, OLD.snoozed_until, OLD.duplicate_of)
    IS DISTINCT FROM
    (NEW.provider, NEW.symptom, NEW.resources, NEW.reported_version, NEW.work, NEW.outcome, NEW.reason, NEW.revision,
        NEW.strip::text, NEW.fix_status, NEW.fixed_in, NEW.claimed_in, NEW.queue, NEW.ruling, NEW.ruling_note,
        NEW.assignee, NEW.accepted, NEW.snoozed_until, NEW.duplicate_of)
) EXECUTE FUNCTION mark_change();
