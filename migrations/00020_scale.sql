-- +goose Up

-- The runs of one scenario differ in little but ids and times. Each is compressed
-- against a base, which is the first of them, so that what they share is kept once.
CREATE TABLE run_bases (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bug_id   bigint NOT NULL REFERENCES bugs ON DELETE CASCADE,
    scenario text NOT NULL, -- its hash
    content  bytea NOT NULL -- JSON in zstd
);
CREATE INDEX run_bases_bug ON run_bases (bug_id, scenario);

-- runs.record is JSON in zstd, with its base, if it has one, as the dictionary.
ALTER TABLE runs ADD base_id bigint REFERENCES run_bases;
CREATE INDEX runs_base ON runs (base_id);

-- What each worker with a sandbox last said that it has on disk.
CREATE TABLE worker_builds (
    worker  text PRIMARY KEY,
    builds  text[] NOT NULL, -- such as "hashicorp/random 3.5.0"
    seen_at timestamptz NOT NULL
);
