-- What is written to GitHub, and the commands that come from there.

-- +goose Up

-- A repository with no row here gets nothing written. One with no on_since is in preview.
CREATE TABLE write_backs (
    repository_id bigint PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
    site          text NOT NULL, -- the desk's public URL, for links
    labels        json NOT NULL, -- a label by state
    on_since      timestamptz, -- older issues get no comment
    changed_by    text NOT NULL
);

-- What has been written on an issue, and whether that is behind.
CREATE TABLE publications (
    issue_id   bigint PRIMARY KEY REFERENCES issues ON DELETE CASCADE,
    changes    integer NOT NULL DEFAULT 1,
    published  integer NOT NULL DEFAULT 0, -- the changes that GitHub has
    not_before timestamptz NOT NULL DEFAULT now(),
    written    json NOT NULL DEFAULT '{}',
    problem    text NOT NULL DEFAULT ''
);
CREATE INDEX publications_due ON publications (not_before) WHERE published < changes;

-- A trigger sees every change, whichever page, bot or job made it.
-- +goose StatementBegin
CREATE FUNCTION mark_publication() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO publications (issue_id)
    SELECT id FROM issues JOIN write_backs USING (repository_id) WHERE bug_id = NEW.id AND github_id IS NOT NULL AND on_since IS NOT NULL
    ON CONFLICT (issue_id) DO UPDATE SET changes = publications.changes + 1;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER bugs_published AFTER UPDATE ON bugs FOR EACH ROW WHEN (
    (OLD.work = 'idle', OLD.outcome, OLD.reason, OLD.revision, OLD.strip::text, OLD.fix_status, OLD.claimed_in, OLD.queue, OLD.ruling, OLD.assignee, OLD.duplicate_of)
    IS DISTINCT FROM
    (NEW.work = 'idle', NEW.outcome, NEW.reason, NEW.revision, NEW.strip::text, NEW.fix_status, NEW.claimed_in, NEW.queue, NEW.ruling, NEW.assignee, NEW.duplicate_of)
) EXECUTE FUNCTION mark_publication();

-- The comments whose command has been queued, so that none is obeyed twice.
CREATE TABLE commands (
    comment_id bigint PRIMARY KEY REFERENCES comments (github_id) ON DELETE CASCADE
);
