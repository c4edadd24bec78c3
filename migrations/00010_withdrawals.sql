-- Text that its author took back, and more of what GitHub says about issues, pull requests and people.

-- +goose Up
-- The earlier text of a post or linked file that was edited or deleted. A row lasts only until the issue
-- is read again, which erases what the thread no longer says from everything that was made from it.
CREATE TABLE withdrawals (
    issue_id bigint NOT NULL REFERENCES issues ON DELETE CASCADE,
    text     text NOT NULL
);
CREATE INDEX withdrawals_issue ON withdrawals (issue_id);

-- +goose StatementBegin
CREATE FUNCTION note_withdrawal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'issues' THEN INSERT INTO withdrawals SELECT OLD.id, OLD.title || E'\n' || OLD.body WHERE OLD.bug_id IS NOT NULL;
    WHEN 'comments' THEN INSERT INTO withdrawals SELECT id, OLD.body FROM issues WHERE id = OLD.issue_id AND OLD.body NOT LIKE '<!-- reprodesk %';
    ELSE INSERT INTO withdrawals SELECT id, OLD.text FROM issues WHERE id = OLD.issue_id;
    END CASE;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER issues_edited AFTER UPDATE OF title, body ON issues FOR EACH ROW
    WHEN ((OLD.title, OLD.body) <> (NEW.title, NEW.body)) EXECUTE FUNCTION note_withdrawal();
CREATE TRIGGER comments_edited AFTER UPDATE OF body ON comments FOR EACH ROW WHEN (OLD.body <> NEW.body) EXECUTE FUNCTION note_withdrawal();
CREATE TRIGGER comments_deleted AFTER DELETE ON comments FOR EACH ROW EXECUTE FUNCTION note_withdrawal();
CREATE TRIGGER linked_files_edited AFTER UPDATE ON linked_files FOR EACH ROW WHEN (OLD.text <> NEW.text) EXECUTE FUNCTION note_withdrawal();
CREATE TRIGGER linked_files_deleted AFTER DELETE ON linked_files FOR EACH ROW EXECUTE FUNCTION note_withdrawal();

ALTER TABLE linked_files ADD fetched_at timestamptz NOT NULL DEFAULT 'epoch';
ALTER TABLE issues ADD issue_type text NOT NULL DEFAULT ''; -- such as Bug or Feature
ALTER TABLE repositories ADD maintainers text[] NOT NULL DEFAULT '{}'; -- the logins that have triage access or more
ALTER TABLE pull_requests
    ADD linked  integer[] NOT NULL DEFAULT '{}', -- the issues that GitHub says it closes, which includes links made in the side bar
    ADD reverts integer[] NOT NULL DEFAULT '{}'; -- numbers of pull requests
CREATE INDEX pull_requests_linked ON pull_requests USING gin (linked) WITH (fastupdate = off);
CREATE INDEX pull_requests_reverting ON pull_requests (repository_id) WHERE reverts <> '{}';

-- The next sync fetches everything again, which fills the new columns and redacts the stored text.
UPDATE syncs SET full_synced_at = NULL;
