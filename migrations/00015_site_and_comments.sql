-- Where the server that started last answers, so that `reprodesk sign-in` can print a link to it.

-- +goose Up
CREATE TABLE site (
    single boolean PRIMARY KEY DEFAULT true CHECK (single),
    url    text NOT NULL
);

-- What was written on the issues of a repository that has been removed: ids, digests and labels, and no text.
-- If it is added again, the same comments are kept up to date.
CREATE TABLE former_publications (
    github_id bigint PRIMARY KEY, -- the issue's
    written   json NOT NULL
);
