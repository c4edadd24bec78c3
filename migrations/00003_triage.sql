-- What maintainers decide, note and save.

-- +goose Up

-- One act of triage, on one bug or on many, with what undoes it.
CREATE TABLE decisions (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    actor      text NOT NULL,
    text       text NOT NULL,
    undone_by  text NOT NULL DEFAULT '',
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE decided (
    decision_id bigint NOT NULL REFERENCES decisions ON DELETE CASCADE,
    bug_id      bigint NOT NULL REFERENCES bugs ON DELETE CASCADE,
    before      json NOT NULL,
    after       json NOT NULL,
    PRIMARY KEY (decision_id, bug_id)
);
CREATE INDEX decided_bug ON decided (bug_id);

-- For maintainers' eyes only.
CREATE TABLE notes (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bug_id     bigint NOT NULL REFERENCES bugs ON DELETE CASCADE,
    author     text NOT NULL,
    text       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX notes_bug ON notes (bug_id);

CREATE TABLE saved_views (
    name  text PRIMARY KEY,
    query text NOT NULL
);

CREATE TABLE visits (
    name        text PRIMARY KEY,
    last_at     timestamptz NOT NULL DEFAULT now(),
    previous_at timestamptz NOT NULL DEFAULT now() -- when the visit before this one ended
);
