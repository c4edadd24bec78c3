-- The index of words takes a third of a microsecond for each match, which is too long for a word that most issues have.

-- +goose Up
-- Which issues had a term when the table was last made, a bit for each, as has_bit takes them.
CREATE TABLE common_words (
    term   text PRIMARY KEY,
    issues bytea NOT NULL
);

-- The issues whose words have changed since then. It has no key: writers only add rows, and so never wait.
CREATE TABLE reworded (issue_id bigint NOT NULL);
INSERT INTO reworded SELECT issue_id FROM readings;

-- +goose StatementBegin
CREATE FUNCTION note_rewording() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO reworded VALUES (coalesce(NEW.issue_id, OLD.issue_id));
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER readings_counted AFTER INSERT OR DELETE ON readings FOR EACH ROW EXECUTE FUNCTION note_rewording();
CREATE TRIGGER readings_reworded AFTER UPDATE OF words ON readings FOR EACH ROW
    WHEN (OLD.words <> NEW.words) EXECUTE FUNCTION note_rewording();
