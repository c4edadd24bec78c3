-- Scenarios, their runs and verdicts, and the releases that they run on.

-- +goose Up

CREATE TABLE scenarios (
    bug_id      bigint NOT NULL REFERENCES bugs ON DELETE CASCADE,
    revision    integer NOT NULL,
    hash        text NOT NULL,
    content     bytea NOT NULL, -- canonical JSON
    unreduced   bytea,
    minimal     boolean NOT NULL,
    assumptions json NOT NULL,
    author      text NOT NULL, -- empty: drafted from the thread
    note        text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (bug_id, revision)
);

-- The runs of one scenario differ in little but ids and times. Each is compressed
-- against a base, which is the first of them, so that what they share is kept once.
CREATE TABLE run_bases (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bug_id   bigint NOT NULL REFERENCES bugs ON DELETE CASCADE,
    scenario text NOT NULL, -- its hash
    content  bytea NOT NULL -- JSON in zstd
);
CREATE INDEX run_bases_bug ON run_bases (bug_id, scenario);

-- Append-only: a discarded run stays, and counts no more.
CREATE TABLE runs (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bug_id       bigint NOT NULL REFERENCES bugs ON DELETE CASCADE,
    scenario     text NOT NULL, -- its hash
    version      text NOT NULL,
    attempt      integer NOT NULL,
    key          text NOT NULL, -- digest of scenario, builds and attempt
    evidence     text NOT NULL CHECK (evidence IN ('', 'local', 'simulated', 'live')),
    record       bytea NOT NULL, -- JSON in zstd, with its base, if it has one, as the dictionary
    base_id      bigint REFERENCES run_bases,
    recorded_by  text NOT NULL DEFAULT '', -- who made a live record
    discarded_by text,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX runs_bug ON runs (bug_id, scenario, version);
CREATE INDEX runs_key ON runs (key);
CREATE INDEX runs_base ON runs (base_id);

CREATE TABLE verdicts (
    run_id  bigint PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    verdict json NOT NULL
);

CREATE TABLE events (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bug_id     bigint NOT NULL REFERENCES bugs ON DELETE CASCADE,
    kind       text NOT NULL CHECK (kind IN ('outcome', 'verdict', 'status', 'scenario', 'ruling', 'discard', 'release', 'triage')),
    actor      text NOT NULL, -- empty: Reprodesk
    version    text NOT NULL,
    value      text NOT NULL, -- the new outcome, verdict, fix status or ruling
    text       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX events_bug ON events (bug_id, id);

CREATE TABLE releases (
    provider     text NOT NULL,
    version      text NOT NULL,
    has_build    boolean NOT NULL,
    seen_at      timestamptz NOT NULL DEFAULT now(),
    published_at timestamptz, -- where the repository tells
    PRIMARY KEY (provider, version)
);

-- What each worker with a sandbox last said that it has on disk.
CREATE TABLE worker_builds (
    worker  text PRIMARY KEY,
    builds  text[] NOT NULL, -- such as "hashicorp/random 3.5.0"
    seen_at timestamptz NOT NULL
);
