-- The long jobs on a provider's builds and commits, and the bugs that they find.

-- +goose Up

CREATE TABLE investigations (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind          text NOT NULL CHECK (kind IN ('probe', 'release_check', 'blame', 'pull_request', 'default_branch')),
    provider      text NOT NULL,
    repository_id bigint REFERENCES repositories ON DELETE CASCADE, -- that has the provider's source
    bug_id        bigint REFERENCES bugs ON DELETE CASCADE, -- of a blame
    parent_id     bigint REFERENCES investigations ON DELETE CASCADE, -- the release check that asked for a probe
    resource      text NOT NULL,
    pull_request  integer NOT NULL, -- 0 is none
    -- What is compared: releases, branches or commits. For a blame, base is the good one and head the bad.
    base          text NOT NULL,
    head          text NOT NULL,
    asked_by      text NOT NULL, -- empty: Reprodesk
    state         text NOT NULL CHECK (state IN ('held', 'queued', 'running', 'done', 'failed', 'outdated')),
    progress      text NOT NULL DEFAULT '', -- for maintainers, as it may name this desk's files
    summary       text NOT NULL DEFAULT '',
    outcome       json NOT NULL DEFAULT '{}',
    created_at    timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX investigations_provider ON investigations (provider, id);
CREATE INDEX investigations_pull ON investigations (repository_id, pull_request);
CREATE INDEX investigations_bug ON investigations (bug_id);
CREATE INDEX investigations_parent ON investigations (parent_id);

-- What an investigation says of one bug. It may quote the report, so it goes when the bug does.
CREATE TABLE investigated_bugs (
    investigation_id bigint NOT NULL REFERENCES investigations ON DELETE CASCADE,
    bug_id           bigint NOT NULL REFERENCES bugs ON DELETE CASCADE,
    revision         integer NOT NULL,
    named            boolean NOT NULL, -- it was asked about this bug, and did not merely come across it
    outcome          json NOT NULL DEFAULT '{}',
    PRIMARY KEY (investigation_id, bug_id)
);
CREATE INDEX investigated_bugs_bug ON investigated_bugs (bug_id);

-- A finding belongs to a repository, and has a key in place of a number there.
CREATE UNIQUE INDEX issues_number ON issues (repository_id, number, coalesce(file_key, ''));
ALTER TABLE issues DROP CONSTRAINT issues_repository_id_number_key;

ALTER TABLE repositories ADD model_reads_private boolean NOT NULL DEFAULT false;
