-- Issues, what was read from them, and their bugs.
--
-- In every table, a document is json and not jsonb, which refuses the \u0000 that a provider can print.
-- An updated_at is GitHub's: deliveries come late and out of order, so the newer one wins.

-- +goose Up

CREATE TABLE repositories (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name          text NOT NULL, -- owner/name
    github_id     bigint UNIQUE,
    provider      text NOT NULL DEFAULT '', -- empty: each thread says
    engine        text NOT NULL DEFAULT 'tofu' CHECK (engine IN ('tofu', 'terraform')),
    version_floor text NOT NULL DEFAULT '',
    private       boolean NOT NULL DEFAULT false,
    updated_at    timestamptz,
    created_at    timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX repositories_name ON repositories (lower(name));

CREATE TABLE bugs (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    provider         text NOT NULL DEFAULT '',
    symptom          text NOT NULL DEFAULT '' CHECK (symptom IN ('', 'error', 'crash', 'inconsistent_result',
        'forced_replacement', 'perpetual_diff', 'ignored_change', 'unexpected_update', 'wrong_value')),
    resources        text[] NOT NULL DEFAULT '{}',
    reported_version text NOT NULL DEFAULT '',
    reported_symptom json NOT NULL DEFAULT '{}', -- as the facts have it, for the search for duplicates

    -- What people asked for.
    assertion        text NOT NULL DEFAULT '',
    pinned           text[] NOT NULL DEFAULT '{}', -- run these versions, and do not bisect
    wanted           text[] NOT NULL DEFAULT '{}', -- run these too, once they have a build
    ruling           text NOT NULL DEFAULT '' CHECK (ruling IN ('', 'by_design', 'user_error', 'upstream', 'wont_fix', 'duplicate')),
    ruling_note      text NOT NULL DEFAULT '',
    ruled_by         text NOT NULL DEFAULT '',
    duplicate_of     bigint, -- an issue
    corrections      json NOT NULL DEFAULT '{}',
    assignee         text NOT NULL DEFAULT '',
    -- Either of these takes a bug out of its queue, until it moves to another.
    accepted         boolean NOT NULL DEFAULT false,
    snoozed_until    timestamptz,

    -- The work. Only the job that holds the newest ticket may write.
    ticket           integer NOT NULL DEFAULT 0,
    redraft          boolean NOT NULL DEFAULT true, -- the facts are newer than the scenario
    bisect           boolean NOT NULL DEFAULT false, -- and not just run the ends, or the wanted versions
    work             text NOT NULL DEFAULT 'idle' CHECK (work IN ('idle', 'queued', 'running', 'failed')),
    stage            text NOT NULL DEFAULT '',
    progress         text NOT NULL DEFAULT '',
    arriving         json NOT NULL DEFAULT '[]', -- the cells that the running job has so far

    -- What the last job found.
    outcome          text NOT NULL DEFAULT '' CHECK (outcome IN ('', 'reproduced', 'not_reproduced', 'inconclusive',
        'needs_info', 'needs_assertion', 'not_a_bug_report')),
    reason           text NOT NULL DEFAULT '',
    revision         integer NOT NULL DEFAULT 0, -- of its scenario; 0 is none
    measured         json NOT NULL DEFAULT '[]',

    -- Derived from all of the above, and never typed in.
    strip            json NOT NULL DEFAULT '[]', -- measured, live and inferred cells
    sketch           json NOT NULL DEFAULT '[]', -- the strip as a list draws it: no reasons, and few inferred cells
    affected         text[] NOT NULL DEFAULT '{}',
    fix_status       text NOT NULL DEFAULT 'unknown' CHECK (fix_status IN ('regressed', 'fix_contradicted',
        'fix_verified', 'fix_claimed', 'fix_pending', 'affected', 'unknown')),
    fixed_in         text NOT NULL DEFAULT '',
    fixed_exactly    boolean NOT NULL DEFAULT false, -- no release lies between it and the last bad one
    claimed_in       text NOT NULL DEFAULT '',
    queue            text NOT NULL DEFAULT 'new' CHECK (queue IN ('new', 'regressed', 'still_failing', 'reproduced',
        'ready_to_close', 'needs_info', 'needs_assertion', 'inconclusive', 'not_reproduced', 'not_a_bug', 'ruled', 'closed')),
    rank             integer NOT NULL DEFAULT 0,
    rank_reasons     text[] NOT NULL DEFAULT '{}',
    changed_at       timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX bugs_provider ON bugs (provider, (resources[1]));
CREATE INDEX bugs_busy ON bugs (id) WHERE work <> 'idle';
CREATE INDEX bugs_duplicates ON bugs (duplicate_of) WHERE duplicate_of IS NOT NULL;

CREATE TABLE issues (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    repository_id bigint REFERENCES repositories ON DELETE CASCADE,
    number        integer NOT NULL DEFAULT 0,
    github_id     bigint UNIQUE,
    file_key      text UNIQUE, -- identifies a saved thread that names no repository
    bug_id        bigint REFERENCES bugs, -- its primary bug, from its first reading on
    sample        boolean NOT NULL DEFAULT false,
    url           text NOT NULL DEFAULT '',
    title         text NOT NULL,
    body          text NOT NULL,
    plain         boolean NOT NULL DEFAULT false,
    author        text NOT NULL DEFAULT '',
    association   text NOT NULL DEFAULT '',
    closed        boolean NOT NULL DEFAULT false,
    labels        text[] NOT NULL DEFAULT '{}',
    reactions     integer NOT NULL DEFAULT 0,
    opened_at     timestamptz,
    created_at    timestamptz NOT NULL DEFAULT now(),

    -- Only for an issue on GitHub.
    updated_at    timestamptz,
    seen_at       timestamptz, -- when GitHub last showed it
    milestone_id  bigint,
    not_planned   boolean NOT NULL DEFAULT false,
    comment_count integer NOT NULL DEFAULT 0, -- GitHub's; a difference shows a missed or a deleted comment
    unread        boolean NOT NULL DEFAULT false, -- changed since its facts and claims were read
    prompted_by   text NOT NULL DEFAULT '', -- whose writing may set off a run; empty leaves it to the backlog
    UNIQUE (repository_id, number)
);
CREATE INDEX issues_bug ON issues (bug_id);
CREATE INDEX issues_unread ON issues (repository_id) WHERE unread;

-- The two tables name each other.
ALTER TABLE bugs ADD FOREIGN KEY (duplicate_of) REFERENCES issues ON DELETE SET NULL;

-- A bug, with its scenarios and runs, quotes its issues: it goes with the last of them.
-- +goose StatementBegin
CREATE FUNCTION delete_orphaned_bug() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM bugs WHERE id = OLD.bug_id AND NOT EXISTS (SELECT FROM issues WHERE bug_id = OLD.bug_id);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER issues_deleted AFTER DELETE ON issues FOR EACH ROW EXECUTE FUNCTION delete_orphaned_bug();

CREATE TABLE comments (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    issue_id    bigint NOT NULL REFERENCES issues ON DELETE CASCADE,
    github_id   bigint UNIQUE,
    url         text NOT NULL DEFAULT '',
    author      text NOT NULL DEFAULT '',
    association text NOT NULL DEFAULT '',
    body        text NOT NULL,
    posted_at   timestamptz,
    updated_at  timestamptz
);
CREATE INDEX comments_issue ON comments (issue_id);

-- What was last read from an issue's thread.
CREATE TABLE readings (
    issue_id bigint PRIMARY KEY REFERENCES issues ON DELETE CASCADE,
    facts    json NOT NULL,
    digest   text NOT NULL, -- of the facts, without their places
    words    tsvector NOT NULL
) WITH (toast_tuple_target = 128); -- small rows, since a search may visit them all
CREATE INDEX readings_words ON readings USING gin (words);

CREATE TABLE claims (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    issue_id bigint NOT NULL REFERENCES issues ON DELETE CASCADE,
    origin   text NOT NULL, -- the claims of one origin are replaced together
    claim    json NOT NULL
);
CREATE INDEX claims_issue ON claims (issue_id);
