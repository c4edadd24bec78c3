-- The copy of GitHub beside its issues, and how it is kept true.

-- +goose Up

-- A repository with no row here is followed by its deliveries alone.
CREATE TABLE syncs (
    repository_id  bigint PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
    created_at     timestamptz NOT NULL DEFAULT now(), -- what was written before is backlog
    place          json NOT NULL DEFAULT '{}', -- where to resume
    progress       text NOT NULL DEFAULT '', -- empty between two syncs
    problem        text NOT NULL DEFAULT '',
    due_at         timestamptz NOT NULL DEFAULT now(),
    synced_at      timestamptz,
    full_began_at  timestamptz, -- set while everything is being fetched
    full_synced_at timestamptz
);

-- What GitHub has deleted, so that a late delivery does not bring it back.
CREATE TABLE tombstones (
    kind      text NOT NULL CHECK (kind IN ('repository', 'issue', 'comment', 'milestone', 'release')),
    github_id bigint NOT NULL,
    PRIMARY KEY (kind, github_id)
);

CREATE TABLE pull_requests (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    number        integer NOT NULL,
    url           text NOT NULL,
    title         text NOT NULL,
    author        text NOT NULL,
    association   text NOT NULL,
    state         text NOT NULL CHECK (state IN ('open', 'closed', 'merged')),
    closes        integer[] NOT NULL, -- numbers of issues
    milestone_id  bigint,
    opened_at     timestamptz NOT NULL,
    updated_at    timestamptz NOT NULL,
    PRIMARY KEY (repository_id, number)
);
CREATE INDEX pull_requests_closes ON pull_requests USING gin (closes) WITH (fastupdate = off);

CREATE TABLE milestones (
    github_id     bigint PRIMARY KEY,
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    url           text NOT NULL,
    title         text NOT NULL,
    version       text NOT NULL, -- empty where the title is none
    closed        boolean NOT NULL,
    updated_at    timestamptz NOT NULL
);

CREATE TABLE github_releases (
    github_id     bigint PRIMARY KEY,
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    version       text NOT NULL,
    tag           text NOT NULL,
    wraps         text -- the Terraform provider's version in a Pulumi release; null is not asked yet, empty unknown
);
CREATE INDEX github_releases_version ON github_releases (repository_id, version);

CREATE TABLE changelog_lines (
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    source        text NOT NULL, -- a file's path, or "release" and its id
    number        integer NOT NULL, -- mostly a pull request's
    version       text NOT NULL,
    released      boolean NOT NULL,
    url           text NOT NULL,
    text          text NOT NULL,
    PRIMARY KEY (repository_id, source, number, version)
);
CREATE INDEX changelog_lines_number ON changelog_lines (repository_id, number);

-- The Gists and attachments that a thread links.
CREATE TABLE linked_files (
    issue_id bigint NOT NULL REFERENCES issues ON DELETE CASCADE,
    url      text NOT NULL,
    text     text NOT NULL, -- Markdown
    PRIMARY KEY (issue_id, url)
);

CREATE TABLE deliveries (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    guid        text NOT NULL UNIQUE, -- a redelivery has the same
    event       text NOT NULL,
    action      text NOT NULL,
    subject     text NOT NULL, -- owner/name, and #number
    payload     bytea, -- null where it is of no use, or quotes what was deleted
    quotes      text[] NOT NULL, -- such as "issue 123", by GitHub's id
    state       text NOT NULL CHECK (state IN ('queued', 'applied', 'ignored', 'failed')),
    result      text NOT NULL,
    received_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX deliveries_quotes ON deliveries USING gin (quotes);
CREATE INDEX deliveries_received ON deliveries (received_at);

-- Who set off the work on an issue, so that nobody holds more than a few places in the queue.
CREATE TABLE turns (
    issue_id bigint PRIMARY KEY REFERENCES issues ON DELETE CASCADE,
    author   text NOT NULL,
    waiting  boolean NOT NULL
);
CREATE INDEX turns_author ON turns (author);

CREATE TABLE backlogs (
    repository_id bigint PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
    accepted_by   text NOT NULL,
    accepted_at   timestamptz NOT NULL DEFAULT now(),
    paused        boolean NOT NULL DEFAULT false
);

CREATE TABLE backlog_items (
    issue_id      bigint PRIMARY KEY REFERENCES issues ON DELETE CASCADE,
    repository_id bigint NOT NULL REFERENCES backlogs ON DELETE CASCADE,
    position      integer NOT NULL,
    ticket        integer -- the bug's when it was queued; null until then, and 0 if it needed no run
);
CREATE INDEX backlog_items_order ON backlog_items (repository_id, position);
