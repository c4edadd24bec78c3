-- Who may do what. Each secret is kept as its SHA-256.

-- +goose Up

CREATE TABLE sign_in_links (
    token      bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

CREATE TABLE sessions (
    token      bytea PRIMARY KEY,
    name       text NOT NULL,
    github_id  bigint, -- null for one from a link, which is an admin's
    expires_at timestamptz NOT NULL
);

-- GitHub's last word on somebody's role.
CREATE TABLE roles (
    github_id     bigint NOT NULL,
    repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
    role          text NOT NULL CHECK (role IN ('none', 'reader', 'maintainer', 'admin')),
    expires_at    timestamptz NOT NULL,
    PRIMARY KEY (github_id, repository_id)
);

CREATE TABLE tokens (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest     bytea NOT NULL UNIQUE,
    name       text NOT NULL,
    scopes     text[] NOT NULL CHECK (scopes <@ ARRAY['private', 'propose', 'check', 'triage', 'admin']),
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    used_at    timestamptz, -- to the minute
    revoked_at timestamptz
);
